// Whether a comparison must judge `wall` because of off-CPU time, which `cpu` does not count: time
// in which no thread of the command was runnable. Unlike wall time, it does not grow with the load.
#pragma once

#include "results/comparison.h"

// Both take the majority of `survey` and of the `pairs` (Pair) that have off-CPU times. An amount
// counts from half of `wall_threshold`, as a fraction of the run's CPU and off-CPU time.
bool off_cpu_has_changed(const Pair *survey, const GArray *pairs, double wall_threshold);
bool off_cpu_is_present(const Pair *survey, const GArray *pairs, double wall_threshold);
