#include "suite/drivers/subjects.h"

#include "corpora/case.h"
#include "results/support/error.h"

void subjects_clear(Subjects *subjects) {
  g_clear_pointer(&subjects->cases, g_ptr_array_unref);
  g_clear_pointer(&subjects->inputs, g_ptr_array_unref);
  toolchain_free(subjects->old);
  toolchain_free(subjects->new);
}

static GPtrArray *select_one(Context *context, const char *const *globs, const char *option,
                             GError **error) {
  g_autoptr(GPtrArray) cases = cases_select(context, globs, error);
  if (cases && cases->len != 1)
    return FAIL_NULL(error, ERROR_INPUT, "with --versus, %s must name one case, not %u", option,
                     cases->len);
  return g_steal_pointer(&cases);
}

gboolean subjects_select_cases(Context *context, const char *versus, Subjects *subjects,
                               GError **error) {
  subjects->cases =
      versus ? select_one(context, NULL, "-w", error) : cases_select(context, NULL, error);
  if (!subjects->cases || !versus)
    return subjects->cases != NULL;
  g_autoptr(GPtrArray) new = select_one(context, STRV(versus), "it", error);
  if (new)
    g_ptr_array_add(subjects->cases, case_ref(new->pdata[0]));
  return new != NULL;
}

gboolean subjects_prepare_inputs(Context *context, Subjects *subjects, GError **error) {
  guint oldest_major;
  return toolchain_oldest_major(context, CONST_STRV(context->arguments), &oldest_major, error) &&
         (subjects->inputs = inputs_prepare(context, subjects->cases, oldest_major, 0, error));
}

gboolean subjects_get_toolchains(Context *context, Subjects *subjects, GError **error) {
  char **names = context->arguments;
  g_autoptr(Needs) needs = cases_needs(subjects->cases);
  return (subjects->old = toolchain_get(context, names[0], needs, error)) &&
         (!names[1] || (subjects->new = toolchain_get(context, names[1], needs, error)));
}
