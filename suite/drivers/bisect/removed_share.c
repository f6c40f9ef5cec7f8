#include "suite/drivers/bisect/removed_share.h"

#include "suite/drivers/toolchain_series.h"

#include <math.h>

void step_set_removed_share(Step *step, const char *baseline, double peak_ratio,
                            double before_ratio, const Change *after) {
  step->baseline = g_strdup(baseline);
  step->removed_share = CLAMP((before_ratio - fmax(after->ratio, 1)) / (peak_ratio - 1), 0, 1);
  step->remaining_ratio = after->ratio;
  step->is_fixed = is_regression_recovered(after, peak_ratio);
}

// Sets `*baseline` to the old end of the latest stored regression that is a built ancestor of the
// old end of `bisection`, or to nullptr.
static bool find_baseline(Inquiry *inquiry, History *history, const Bisection *bisection,
                          char **baseline, GError **error) {
  g_autoptr(GPtrArray) commits =
      bisections_list_baselines(inquiry->store, bisection->case_name, bisection->metric, error);
  for (guint i = 0; commits && !*baseline && i < commits->len; i++) {
    const char *commit = commits->pdata[i];
    g_autofree char *ancestor = history_merge_base(history, commit, bisection->old->name, nullptr);
    if (g_strcmp0(ancestor, commit) != 0 || g_str_equal(commit, bisection->old->name))
      continue;
    g_auto(ToolchainPeek) peek = {};
    if (!toolchain_peek(inquiry->context, commit, inquiry->needs, &peek, error))
      return false;
    *baseline = peek.is_ready ? g_strdup(commit) : nullptr;
  }
  return commits != nullptr;
}

// Compares toolchain `name` with the old side of `request`, and copies the result to `*change`
// without its strings.
static bool compare_with_baseline(Inquiry *inquiry, MeasureRequest request, const char *name,
                                  Change *change, GError **error) {
  request.new.toolchain = inquiry_toolchain(inquiry, name, error);
  g_autoptr(Comparison) comparison =
      request.new.toolchain ? inquiry_compare_one(inquiry, &request, error) : nullptr;
  const Change *found = comparison ? comparison_change(comparison, request.metric) : nullptr;
  *change = (Change){.verdict = VERDICT_FAILED, .ratio = NAN};
  if (found && change_has_result(found) && !found->is_at_least)
    *change =
        (Change){.verdict = found->verdict, .ratio = found->ratio, .threshold = found->threshold};
  return comparison != nullptr;
}

bool measure_removed_shares(Inquiry *inquiry, History *history, const Input *input,
                            Bisection *bisection, GError **error) {
  g_autofree char *baseline = nullptr;
  if (!bisection->is_for_fix || bisection->steps->len == 0)
    return true;
  if (!find_baseline(inquiry, history, bisection, &baseline, error))
    return false;
  if (!baseline)
    return true;
  MeasureRequest request = {
      {inquiry_toolchain(inquiry, baseline, error), input}, {nullptr, input}, bisection->metric};
  Change regression;
  if (!request.old.toolchain ||
      !compare_with_baseline(inquiry, request, bisection->old->name, &regression, error))
    return false;
  for (guint i = 0; regression.verdict == VERDICT_REGRESSED && i < bisection->steps->len; i++) {
    Step *step = bisection->steps->pdata[i];
    Change after;
    if (!compare_with_baseline(inquiry, request, step->after, &after, error))
      return false;
    if (step->ratio < 1 && !isnan(after.ratio))
      step_set_removed_share(step, baseline, regression.ratio, after.ratio / step->ratio, &after);
  }
  return true;
}
