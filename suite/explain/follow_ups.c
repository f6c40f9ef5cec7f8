#include "suite/explain/follow_ups.h"

#include "results/support/error.h"
#include "suite/explain/explain.h"
#include "suite/source/source.h"

#include <math.h>

enum { SHRINK = 4 };

// A shorter time gives no usable exponent.
static const double SHORTEST_SECONDS = 0.001;

// NAN where it cannot be told.
static double pass_seconds(Context *context, Side side, const char *pass) {
  g_autoptr(Explanation) alone = explain_sides(context, &(ExplainRequest){.new = side}, NULL);
  const GPtrArray *passes = alone ? alone->costs[COSTS_PASSES] : NULL;
  for (guint i = 0; passes && i < passes->len; i++) {
    const Cost *cost = passes->pdata[i];
    if (g_str_equal(cost->name, pass) && cost->seconds >= SHORTEST_SECONDS)
      return cost->seconds;
  }
  return NAN;
}

char *follow_up_growth(Context *context, Side before, Side after, const Explanation *explanation) {
  const Cost *pass = explanation_top(explanation, COSTS_PASSES);
  guint size = after.input->size, small_size = size / SHRINK;
  if (!pass || small_size < 2)
    return NULL;
  g_autoptr(GPtrArray) cases = cases_select(context, STRV(after.input->name), NULL);
  guint oldest_major = MIN(before.toolchain->major, after.toolchain->major);
  g_autoptr(GPtrArray) inputs =
      cases ? inputs_prepare(context, cases, oldest_major, small_size, NULL) : NULL;
  const Input *small = inputs ? inputs->pdata[0] : NULL;
  double seconds = small ? pass_seconds(context, (Side){after.toolchain, small}, pass->name) : NAN;
  if (isnan(seconds))
    return g_strdup_printf("not known, since at size %u the pass gave no time.", small_size);
  double old_seconds = pass_seconds(context, (Side){before.toolchain, small}, pass->name);
  double scale = log((double)size / small_size);
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%s takes %s at size %u and %s at size %u: about size^%.1f", pass->name,
                  text_seconds(seconds).text, small_size, text_seconds(pass->seconds).text, size,
                  log(pass->seconds / seconds) / scale);
  if (isfinite(old_seconds) && pass->old_seconds > 0)
    g_string_append_printf(text, ", and before the step size^%.1f",
                           log(pass->old_seconds / old_seconds) / scale);
  return g_string_free(g_string_append_c(text, '.'), FALSE);
}

char *follow_up_later_tip(Context *context, const Bisection *bisection) {
  const char *end = bisection->new->name;
  History *history = bisection->new->subject ? source_history(context, NULL) : NULL;
  for (const char *const *name = STRV("@{upstream}", "HEAD", "origin/HEAD", "main");
       history && *name; name++) {
    g_autofree char *tip = history_resolve(history, *name, NULL);
    g_autofree char *base = tip ? history_merge_base(history, tip, end, NULL) : NULL;
    if (base && g_str_equal(base, end))
      return g_str_equal(tip, end) ? NULL : g_steal_pointer(&tip);
  }
  return NULL;
}

// `ratio` is to just before the step.
static char *judge(const char *place, double ratio, const Step *step) {
  double left = log(ratio) / log(step->ratio);
  if (isnan(left))
    return g_strdup_printf("not known: %s could not be measured.", place);
  const char *verdict = left >= 0.7 ? "still there" : left > 0.3 ? "partly there" : "gone";
  return g_strdup_printf("%s: %s is at %s against just before the step.", verdict, place,
                         text_ratio(ratio).text);
}

// Against the old end: as it was probed, or else from the steps that came earlier.
static double level_at(const Bisection *bisection, guint position) {
  for (guint i = 0; position > 0 && i < bisection->probes->len; i++) {
    const Probe *probe = bisection->probes->pdata[i];
    if (probe->kind == PROBE_COMMIT && probe->position == position && isfinite(probe->ratio))
      return probe->ratio;
  }
  double level = 1;
  for (guint i = 0; i < bisection->steps->len; i++) {
    const Step *step = bisection->steps->pdata[i];
    level *= step->position <= position ? step->ratio : 1;
  }
  return level;
}

char *follow_up_new_end(const Bisection *bisection, const Step *step) {
  guint before = step->position - MIN(step->position, 1);
  const char *place =
      bisection->new->subject ? "the new end, the latest commit known," : "the last toolchain";
  double ratio = bisection->ratio / level_at(bisection, before);
  return judge(place, step->position == bisection->length ? step->ratio : ratio, step);
}

char *follow_up_tip(Context *context, const Bisection *bisection, const Step *step, Side before,
                    const Needs *needs, const char *tip) {
  g_autoptr(GError) failure = NULL;
  g_autoptr(Toolchain) toolchain = toolchain_get(context, tip, needs, &failure);
  if (error_is(failure, ERROR_UNBUILDABLE))
    return g_strdup_printf("not known: the tip, %.12s, does not build.", tip);
  MeasureRequest request = {before,
                            {toolchain, before.input},
                            .metric = bisection->metric,
                            .expected_ratio = step->ratio,
                            .reuse = "tip"};
  g_autoptr(Comparison) comparison = toolchain ? measure_one(context, &request, &failure) : NULL;
  if (failure)
    progress_note(context->progress, "The tip was not measured: %s", failure->message);
  const Change *change = comparison ? comparison_change(comparison, bisection->metric) : NULL;
  g_autofree char *place = g_strdup_printf("the tip, %.12s,", tip);
  // Two runs that were both cut off say nothing of each other's size.
  gboolean hangs_too = change && change->is_at_least && change->ratio > 1 && step->ratio > 1;
  return hangs_too ? g_strdup_printf("still there: %s had to be stopped too.", place)
                   : judge(place, change ? change->ratio : NAN, step);
}
