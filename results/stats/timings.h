// Turns a comparison's pairs into its changes, one for each timed metric that was asked.
#pragma once

#include "results/stats/reading.h"

// The sides' outcomes and failures must be set. Instructions that the machine did
// not count are left out, unless nothing else was asked.
void timings_judge(const Question *question, Comparison *comparison);
