// Which pairs a comparison takes next, and when it has enough. It reads no clock and starts
// nothing, so recorded noise can drive it as real runs do.
#pragma once

#include "results/stats/reading.h"

// The most pairs of one method that a sequential test takes.
enum { MAX_PAIRS = 1000 };

typedef struct {
  guint lanes;            // shared pairs that can run at once; 0 where one does not fit in memory
  double hint_ratio;      // of CPU time, from one run a side on cores of their own; or NAN
  double hint_seconds;    // the wall time of those two runs, added up; or 0
  double elapsed_seconds; // since the comparison began, with all that is no pair
} Situation;

typedef struct {
  Method method;
  guint pairs; // 0: done
} NextPairs;

// Within the question's time budget, except for the least that a verdict needs: two pairs, two more
// for `wall`, and a solo pair for the cross-check, or two if the first disagrees.
NextPairs schedule_next(const Question *question, const Situation *situation, const GArray *pairs);
// An upper estimate of the time that a sequential test still takes.
double schedule_get_remaining_seconds(const Question *question, const Situation *situation,
                                      const GArray *pairs);
// The wall time that the pairs took.
double schedule_spent_seconds(const Situation *situation, const GArray *pairs);
// The nice value that makes both sides of a shared pair end together: for the old side when
// positive, and its opposite for the new side when negative. `guess` (or NAN) serves until there
// are pairs.
int schedule_balance(const GArray *pairs, double guess);
