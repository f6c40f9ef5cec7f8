// Whether a comparison's values may be used as evidence.
#pragma once

#include "results/comparison.h"

// False if the command failed, or exited with 0 without doing the work.
static inline bool is_side_valid(const ComparisonSide *side) {
  return !side->failure && !side->skipped_work;
}

// False for nullptr.
static inline bool is_comparison_valid(const Comparison *comparison) {
  return comparison && is_side_valid(&comparison->old) && is_side_valid(&comparison->new);
}

// True if the new side is invalid although the old side is valid, which rules out the host and the
// workload as the cause.
static inline bool has_new_failure(const Comparison *comparison) {
  return comparison->old.toolchain && is_side_valid(&comparison->old) &&
         !is_side_valid(&comparison->new);
}

// True if the new side ran and did the work; a case that was not checked proves nothing.
static inline bool has_new_side_passed(const Comparison *comparison) {
  return is_comparison_valid(comparison) && comparison->new.outcome != OUTCOME_NOT_RUN;
}

// Why `side` of `comparison` is invalid.
static inline const char *get_failure_message(const Comparison *comparison,
                                              const ComparisonSide *side) {
  for (guint i = 0; !side->failure && i < comparison->changes->len; i++) {
    const Change *change = comparison->changes->pdata[i];
    if (change->verdict == VERDICT_BROKEN && change->note)
      return change->note;
  }
  return side->failure ? side->failure : "the command did not do the work being measured";
}
