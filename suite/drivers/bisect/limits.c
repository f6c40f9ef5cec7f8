#include "suite/drivers/bisect/limits.h"

#include "suite/measure/conditions.h"

#include <math.h>

// With the other side any nearer to the limit, noise could have decided which of them met it.
static const double least_ratio = 2;

// The limit that `over` met, as a multiple of what `under` took; NAN where it met none.
static double bound_of(const Settings *settings, const Sample *over, const Sample *under) {
  if (over->outcome == OUTCOME_TIMED_OUT)
    return settings_number(settings, "timeout") / under->wall_seconds;
  if (over->outcome == OUTCOME_OUT_OF_MEMORY)
    return conditions_room_bytes(settings_number(settings, "memory-cap")) / under->memory_bytes;
  return NAN;
}

void limits_take_as_bounds(const Settings *settings, Comparison *comparison) {
  if (comparison->pairs->len == 0)
    return;
  const Pair *pair = &g_array_index(comparison->pairs, Pair, comparison->pairs->len - 1);
  gboolean is_new = pair->old.outcome == OUTCOME_FINISHED;
  ComparisonSide *side = is_new ? &comparison->new : &comparison->old;
  double bound = is_new ? bound_of(settings, &pair->new, &pair->old)
                        : bound_of(settings, &pair->old, &pair->new);
  Unit unit = side->outcome == OUTCOME_TIMED_OUT ? UNIT_SECONDS : UNIT_BYTES;
  for (guint i = 0; bound >= least_ratio && i < comparison->changes->len; i++) {
    Change *change = comparison->changes->pdata[i];
    if (change->unit != unit)
      continue;
    change->verdict = is_new ? VERDICT_REGRESSED : VERDICT_IMPROVED;
    change->ratio = change->low = change->high = is_new ? bound : 1 / bound;
    change->is_at_least = TRUE;
    side->outcome = OUTCOME_CUT_OFF;
    g_clear_pointer(&side->failure, g_free);
  }
}
