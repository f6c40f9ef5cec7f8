#include "suite/inputs/budgets.h"

#include "results/support/text.h"
#include "suite/inputs/cases.h"

static gboolean add_budget(Context *context, const GPtrArray *all, Budget *budget,
                           GPtrArray *budgets, GError **error) {
  g_autoptr(GPtrArray) old = cases_matching(all, STRV(budget->old_case), error);
  if (!old) {
    g_prefix_error(error, "[budget %s] of %s: ", budget->name, budget->new_case);
    return FALSE;
  }
  g_autofree char *obstacle = case_unavailable(context, old->pdata[0]);
  if (obstacle)
    progress_note(context->progress, "The budget of %s over %s is not checked: %s",
                  budget->new_case, budget->old_case, obstacle);
  else
    g_ptr_array_add(budgets, budget);
  return TRUE;
}

GPtrArray *budgets_of(Context *context, const GPtrArray *cases, GError **error) {
  g_autoptr(GPtrArray) all = workloads_find(context, error);
  if (!all)
    return NULL;
  g_autoptr(GPtrArray) budgets = g_ptr_array_new();
  for (guint i = 0; i < cases->len; i++) {
    const Case *a_case = cases->pdata[i];
    for (guint j = 0; j < a_case->budgets->len; j++)
      if (!add_budget(context, all, a_case->budgets->pdata[j], budgets, error))
        return NULL;
  }
  return g_steal_pointer(&budgets);
}
