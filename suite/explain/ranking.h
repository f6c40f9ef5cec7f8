// From profiles to an explanation: means over the runs, what stands clear of the noise, and why.
#pragma once

#include "suite/explain/profile.h"

// The profiles of one side, or of pairs: old[i] ran beside new[i].
typedef struct {
  Profile *const *old; // NULL for one side
  Profile *const *new;
  guint count;
} Profiles;

// Each side's figures and timeline are those of its first profile.
Explanation *ranking_explain(const Profiles *profiles);
// Largest first, as Explanation's rows are.
void ranking_sort(GPtrArray *costs);
// Replaces `side` by a copy of `source`.
void ranking_copy_side(ExplainedSide *side, const ExplainedSide *source);
