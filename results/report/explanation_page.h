// An explanation, for people.
#pragma once

#include "results/explanation.h"
#include "results/report/page.h"

// The finding in one sentence, such as "DSEPass became slower on f(): 410 ms to 2.10 s."
void explanation_write_headline(const Explanation *explanation, Page *page);
// The tables and the notes that follow it.
void explanation_write_details(const Explanation *explanation, Page *page);
// Both, on standard output.
void explanation_print(const Explanation *explanation);
