#include "suite/drivers/nightly/budgets.h"

#include "suite/drivers/comparison_validity.h"
#include "suite/drivers/nightly/records.h"
#include "suite/inputs/budgets.h"

static const Input *prepare(Context *context, const char *name, guint major, GPtrArray *inputs,
                            GError **error) {
  g_autoptr(GPtrArray) cases = cases_select(context, STRV(name), error);
  GPtrArray *prepared = cases ? inputs_prepare(context, cases, major, 0, error) : NULL;
  if (!prepared)
    return NULL;
  const Input *input = prepared->pdata[0];
  g_ptr_array_extend_and_steal(inputs, prepared);
  return input;
}

GPtrArray *budgets_request(Night *night, const Toolchain *toolchain, GArray *requests,
                           GError **error) {
  Context *context = night->context;
  g_autoptr(GPtrArray) budgets = budgets_of(context, night->cases, error);
  if (!budgets)
    return NULL;
  const char *only_metric = settings_text(context->settings, "metric");
  g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func((GDestroyNotify)input_free);
  for (guint i = 0; i < budgets->len; i++) {
    const Budget *budget = budgets->pdata[i];
    if (only_metric && !g_str_equal(only_metric, budget->metric))
      continue;
    const Input *old = prepare(context, budget->old_case, toolchain->major, inputs, error);
    const Input *new =
        old ? prepare(context, budget->new_case, toolchain->major, inputs, error) : NULL;
    if (!new)
      return NULL;
    MeasureRequest request = {{toolchain, old},
                              {toolchain, new},
                              .metric = g_intern_string(budget->metric),
                              .limit = budget->limit};
    g_array_append_val(requests, request);
  }
  return g_steal_pointer(&inputs);
}

Regression *budgets_find_breach(const Night *night, const Finding *finding) {
  for (guint i = 0; i < night->records->len; i++) {
    Regression *record = night->records->pdata[i];
    if (record->kind == REGRESSION_BUDGET && record->state != STATE_FIXED &&
        g_str_equal(record->case_name, finding->comparison->new.case_name) &&
        g_str_equal(record->versus, finding->comparison->old.case_name) &&
        g_str_equal(record->metric, finding->change->metric))
      return record;
  }
  return NULL;
}

static gboolean judge(Night *night, const Finding *finding, const Landmark *toolchain,
                      GError **error) {
  g_array_append_val(night->budgets, *finding);
  if (!is_comparison_valid(finding->comparison))
    return TRUE;
  Regression *record = budgets_find_breach(night, finding);
  if (!record && finding->change->verdict == VERDICT_REGRESSED)
    return record_save(night, record_open(night, REGRESSION_BUDGET, finding, NULL, toolchain),
                       error);
  if (!record || finding->change->verdict != VERDICT_UNCHANGED)
    return TRUE;
  landmark_copy(&record->gone, toolchain);
  record_enter(record, STATE_FIXED);
  return record_save(night, record, error);
}

gboolean budgets_judge(Night *night, Comparison *const *comparisons, guint count,
                       const Landmark *toolchain, GError **error) {
  for (guint i = 0; i < count; i++)
    for (guint j = 0; j < comparisons[i]->changes->len; j++) {
      const Change *change = comparisons[i]->changes->pdata[j];
      if (change->is_budget && !judge(night, &(Finding){comparisons[i], change}, toolchain, error))
        return FALSE;
    }
  return TRUE;
}
