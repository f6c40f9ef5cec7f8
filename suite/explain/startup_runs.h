// Measures the start-up cost of two sides, by running their tool with --version.
#pragma once

#include "results/startup_cost.h"
#include "suite/measure/measure.h"

// `estimate` is of the whole command: its metric, old_value, ratio and threshold decide which
// difference is worth confirming. The cost stays unmeasured for a metric other than cpu, wall and
// memory, for a command that runs no tool of the toolchain, and where --version fails.
[[nodiscard]] bool startup_measure(Side old, Side new, const Change *estimate, StartupCost *cost,
                                   GError **error);
