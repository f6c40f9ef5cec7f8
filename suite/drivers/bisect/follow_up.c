// From a step between two prebuilt toolchains to the commits between them. Both ends are built
// here, since a packaged binary and a local build of one commit differ by more than most steps.
#include "results/support/error.h"
#include "results/support/text.h"
#include "suite/drivers/bisect.h"
#include "suite/source/source.h"

// The commit that a toolchain was built from: its own, the one in its --version line, or its
// release's tag. `*commit` is NULL where the clone has none of them.
static gboolean find_source(Context *context, const char *name, char **commit, GError **error) {
  History *history = source_history(context, error);
  g_autoptr(Toolchain) toolchain = history ? toolchain_get(context, name, NULL, error) : NULL;
  if (!toolchain)
    return FALSE;
  *commit = g_strdup(toolchain->revision);
  const char *const forms[][2] = {{"\\b([0-9a-f]{40})\\b", ""},
                                  {"\\b(\\d+\\.\\d+\\.\\d+)\\b", "llvmorg-"}};
  for (guint i = 0; !*commit && i < G_N_ELEMENTS(forms); i++) {
    g_autofree char *word = text_find(toolchain->configuration, forms[i][0]);
    if (!word)
      continue;
    g_autofree char *revision = g_strconcat(forms[i][1], word, NULL);
    *commit = history_resolve(history, revision, NULL);
  }
  return TRUE;
}

static gboolean follow(Context *context, const BisectRequest *request, Bisection *coarse,
                       GPtrArray *found, GError **error) {
  const Step *step = bisection_largest_step(coarse);
  g_autofree char *old = NULL, *new = NULL;
  if (!find_source(context, step->before, &old, error) ||
      !find_source(context, step->after, &new, error))
    return FALSE;
  if (!old || !new || g_str_equal(old, new)) {
    bisection_note(coarse,
                   "The clone has no commit or tag for %s apart from %s, so no commits were "
                   "searched (git fetch --tags).",
                   old ? step->after : step->before, old ? step->before : step->after);
    return TRUE;
  }
  g_autoptr(GPtrArray) cases = g_ptr_array_new();
  for (guint i = 0; i < request->cases->len; i++)
    if (g_str_equal(case_name(request->cases->pdata[i]), coarse->case_name))
      g_ptr_array_add(cases, request->cases->pdata[i]);
  progress_note(context->progress, "%s %s steps at %s. Searching the commits since %s.",
                coarse->case_name, coarse->metric, step->after, step->before);
  GPtrArray *fine = bisect_range(
      context, old, new, &(BisectRequest){cases, coarse->metric, request->is_for_fix}, error);
  if (!fine)
    return FALSE;
  if (bisections_verdict(fine) == BISECTION_NONE)
    bisection_note(coarse, "Local builds of the two do not show the largest step: it may come from "
                           "how they were packaged.");
  g_ptr_array_extend_and_steal(found, fine);
  return TRUE;
}

gboolean bisect_follow_up(Context *context, const BisectRequest *request, GPtrArray *bisections,
                          GError **error) {
  guint count = bisections->len;
  for (guint i = 0; i < count; i++) {
    Bisection *coarse = bisections->pdata[i];
    g_autoptr(GError) failure = NULL;
    if (coarse->steps->len == 0 || follow(context, request, coarse, bisections, &failure))
      continue;
    if (!error_is(failure, ERROR_UNBUILDABLE)) {
      g_propagate_error(error, g_steal_pointer(&failure));
      return FALSE;
    }
    bisection_note(coarse, "No commits were searched: %s", failure->message);
  }
  return TRUE;
}
