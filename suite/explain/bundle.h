// What a maintainer needs to see a step without ltowatch: the inputs, the hot function alone, and
// a script that runs both toolchains.
#pragma once

#include "results/explanation.h"
#include "suite/measure/measure.h"

// Fills `folder`, and returns a few sentences on what it holds. `explanation` may be NULL.
// Inputs larger than `max_bytes` or 1 GB are not copied.
char *bundle_write(const char *folder, Side before, Side after, const char *metric,
                   const Explanation *explanation, double max_bytes, GError **error);
