#include "suite/explain/causes.h"

#include "results/support/order.h"
#include "suite/explain/demangle.h"

#include <math.h>

enum { FEWEST_WITNESSES = 5 };

// Shorter times are mostly the trace's own overhead and rounding.
static const double SHORTEST_WITNESS_SECONDS = 3e-4;
// Releases, and runs on a busy machine, differ by less than this across the board.
static const double MORE_CODE_RATIO = 1.2;

// A pass's tally, or with `function` its tally on that function; or NULL.
static const Tally *find(const Profile *profile, const char *pass, const char *function) {
  const Tally *tally = tallies_find(profile->tallies[COSTS_PASSES], pass);
  return tally && function ? tallies_find(tally->functions, function) : tally;
}

static double mean_seconds(Profile *const *side, guint count, const char *pass,
                           const char *function) {
  double sum = 0;
  for (guint i = 0; side && i < count; i++) {
    const Tally *tally = find(side[i], pass, function);
    sum += tally ? tally->seconds : 0;
  }
  return sum / count;
}

double causes_typical_ratio(const Profiles *profiles, const char *function, const char *except) {
  g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));
  g_autofree gpointer *passes =
      g_hash_table_get_keys_as_array(profiles->new[0]->tallies[COSTS_PASSES], NULL);
  for (gpointer *pass = passes; *pass; pass++) {
    double old = mean_seconds(profiles->old, profiles->count, *pass, function);
    double new = mean_seconds(profiles->new, profiles->count, *pass, function);
    // A function may be new, or have been too small for any span.
    double ratio = new / old;
    if (g_strcmp0(*pass, except) != 0 && (function || MIN(old, new) > 0) &&
        MAX(old, new) >= SHORTEST_WITNESS_SECONDS)
      g_array_append_val(ratios, ratio);
  }
  return ratios->len < FEWEST_WITNESSES ? NAN : sort_to_median(ratios);
}

double causes_find_function(const Profiles *profiles, Cost *pass) {
  gboolean has_shrunk = profiles->old && pass->delta_seconds < 0;
  double sign = has_shrunk ? -1 : 1, most = 0;
  const Tally *tally = find(has_shrunk ? profiles->old[0] : profiles->new[0], pass->name, NULL);
  if (!tally || !tally->functions)
    return 0;
  const char *best = NULL;
  g_autofree gpointer *functions = g_hash_table_get_keys_as_array(tally->functions, NULL);
  for (gpointer *function = functions; *function; function++) {
    double seconds = sign * (mean_seconds(profiles->new, profiles->count, pass->name, *function) -
                             mean_seconds(profiles->old, profiles->count, pass->name, *function));
    if (seconds > most) {
      most = seconds;
      best = *function;
    }
  }
  // Time that is spread over many functions belongs to none.
  if (!best || most < 0.1 * (profiles->old ? fabs(pass->delta_seconds) : pass->seconds))
    return 0;
  pass->raw_function = g_strdup(best);
  pass->function = demangle(best);
  return most;
}

static double exact_runs(const Profile *profile, const char *pass) {
  const Tally *tally = find(profile, pass, NULL);
  return tally && tally->has_exact_runs ? tally->runs : NAN;
}

static double longest_run(const Profile *profile, const char *pass) {
  const Tally *tally = find(profile, pass, NULL);
  return tally ? tally->longest_seconds : 0;
}

// Spans miss the shortest runs, so their count is believed only where the old runs were long.
static double runs_ratio(const Profiles *profiles, const Cost *pass, const char *function) {
  // However many runs there are, they are not the cause where one alone holds the growth.
  if (longest_run(profiles->new[0], pass->name) - longest_run(profiles->old[0], pass->name) >
      pass->delta_seconds / 2)
    return NAN;
  if (isfinite(pass->runs / pass->old_runs))
    return pass->runs / pass->old_runs;
  const Tally *old = find(profiles->old[0], pass->name, function);
  const Tally *new = find(profiles->new[0], pass->name, function);
  return function && old && new && old->seconds / old->runs > 1e-3 ? new->runs / old->runs : NAN;
}

// Most passes take time in proportion to the code they get, so their median says how that changed.
// Hardly a pass is worse than cubic in it.
static Cause find_cause(const Profiles *profiles, const Cost *pass, const char *function) {
  double growth = mean_seconds(profiles->new, profiles->count, pass->name, function) /
                  mean_seconds(profiles->old, profiles->count, pass->name, function);
  double code = causes_typical_ratio(profiles, function, pass->name);
  double runs = runs_ratio(profiles, pass, function);
  gboolean has_more_code = code >= MORE_CODE_RATIO && pow(code, 3) >= growth;
  // More functions mean more runs of every pass; that is more code, not a changed pipeline.
  if (pow(runs, 2) >= growth && !(has_more_code && runs < code * MORE_CODE_RATIO))
    return CAUSE_MORE_RUNS;
  return has_more_code ? CAUSE_MORE_CODE : CAUSE_SLOWER;
}

void causes_find(const Profiles *profiles, Explanation *explanation) {
  const GPtrArray *passes = explanation->costs[COSTS_PASSES];
  for (guint i = 0; i < passes->len; i++) {
    Cost *pass = passes->pdata[i];
    double on_function = causes_find_function(profiles, pass);
    pass->runs = exact_runs(profiles->new[0], pass->name);
    if (!profiles->old)
      continue;
    pass->old_runs = exact_runs(profiles->old[0], pass->name);
    if (!pass->is_clear || pass->delta_seconds < 0 || profiles->new[0]->is_excerpt)
      continue;
    gboolean is_on_one = on_function > pass->delta_seconds / 2;
    pass->cause =
        g_ptr_array_find_with_equal_func(explanation->added_passes, pass->name, g_str_equal, NULL)
            ? CAUSE_ADDED
            : find_cause(profiles, pass, is_on_one ? pass->raw_function : NULL);
  }
}
