// Which commits look guilty, given the passes and symbols that moved. A rank is only a hint.
#pragma once

#include "bisect/changes.h"
#include "results/explanation.h"

// Sets each Changeset's `weight` and `reason`. Weights are at least 1, and those above 1 hold most,
// but never all, of the total. `new` is the range's new end. With `is_fix`, what shrank counts, in
// place of what grew. A NULL explanation leaves all weights at 1.
gboolean suspects_rank(History *history, GPtrArray *changes, const Reads *reads, const char *new,
                       const Explanation *explanation, gboolean is_fix, GError **error);
