// What to call a measured command's end.
#pragma once

#include "results/comparison.h"
#include "suite/process/process.h"

// Waits for the end. Unless it finished or was cut off, `*reason` says why for g_free(), in words
// that follow the program's name: "crashed (Segmentation fault): LAST WORDS".
Outcome outcome_of_process(Process *process, char **reason);
