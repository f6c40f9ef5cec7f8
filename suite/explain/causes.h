// Says of each pass where its time went, and in a difference why it grew.
#pragma once

#include "suite/explain/ranking.h"

// Fills in each pass's function, runs and cause.
void causes_find(const Profiles *profiles, Explanation *explanation);
// Fills in the function alone: the one on which the pass spent, grew or shrank most. Returns by how
// much, or 0 where no function stands out.
double causes_find_function(const Profiles *profiles, Cost *pass);
// The median of new / old over the passes other than `except` (or NULL): on one function, or with
// NULL on all. NAN where too few passes take long enough to say.
double causes_typical_ratio(const Profiles *profiles, const char *function, const char *except);
