// Judges a case's counters, rules and proofs of work, from one untimed run a side.
#pragma once

#include "suite/measure/run.h"

// The input's counter of that name in any letter case, or NULL.
const Counter *counters_find(const Input *input, const char *name);
// {NAME: value} from a run that finished, less the counters that the tool does not report.
cJSON *counters_read(const Input *input, const Run *run);
bool counters_has_proofs(const Input *input);
// The first proof of work that a finished run fails, or nullptr. Where the input has `inspect`
// arguments, only a run with them is checked.
const Counter *counters_find_failed_proof(const Input *input, const Run *run);
// Adds a change for each of the plan's counters, and for each broken proof where it lists them.
// `values` holds each side's counters_read(), or NULL.
void counters_judge(const Plan *plan, cJSON *const values[2], Comparison *comparison);
