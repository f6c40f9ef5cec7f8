#include "suite/inputs/cases.h"

#include "corpora/workload.h"
#include "results/stats/reading.h"
#include "results/support/error.h"
#include "results/support/ini.h"
#include "results/support/text.h"
#include "suite/inputs/input.h"
#include "suite/inputs/own_command.h"
#include "suite/process/process.h"

#include <fnmatch.h>
#include <string.h>

GPtrArray *workloads_find(Context *context, GError **error) {
  g_autoptr(GPtrArray) roots = g_ptr_array_new_null_terminated(3, g_free, TRUE);
  g_ptr_array_add(roots, process_installed_path("share/ltowatch/corpus"));
  for (const char *const *path = settings_list(context->settings, "workload-path"); *path; path++)
    g_ptr_array_add(roots, g_strdup(*path));
  for (guint i = 0; i < roots->len; i++)
    if (!g_file_test(roots->pdata[i], G_FILE_TEST_IS_DIR))
      return FAIL_NULL(error, ERROR_INPUT, "there is no folder of workloads at %s",
                       (char *)roots->pdata[i]);
  g_ptr_array_add(roots, g_build_filename(context->home, "workloads", NULL));
  return workloads_read(CONST_STRV(roots->pdata), error);
}

char *case_unavailable(Context *context, const Case *a_case) {
  return case_obstacle(a_case, settings_text(context->settings, "llvm-source"));
}

static GPtrArray *cases_new(void) {
  return g_ptr_array_new_with_free_func((GDestroyNotify)case_unref);
}

// The part of a case's name that `glob` is about.
static const char *name_for(const Case *a_case, const char *glob) {
  return strchr(glob, '/') ? a_case->name : a_case->workload;
}

static gboolean fail_unknown(const GPtrArray *all, const char *glob, GError **error) {
  g_autofree const char **names = g_new0(const char *, all->len + 1);
  for (guint i = 0; i < all->len; i++)
    names[i] = name_for(all->pdata[i], glob);
  g_autofree char *hint = text_suggest(glob, names);
  return FAIL(error, ERROR_INPUT, "unknown case '%s'%s; see ltowatch list", glob, hint);
}

static gboolean add_matches(const GPtrArray *all, const char *glob, int flags, GPtrArray *cases) {
  gboolean found = FALSE;
  for (guint i = 0; i < all->len; i++) {
    if (fnmatch(glob, name_for(all->pdata[i], glob), flags) != 0)
      continue;
    found = TRUE;
    if (!g_ptr_array_find(cases, all->pdata[i], NULL))
      g_ptr_array_add(cases, case_ref(all->pdata[i]));
  }
  return found;
}

GPtrArray *cases_matching(const GPtrArray *all, const char *const *globs, GError **error) {
  g_autoptr(GPtrArray) cases = cases_new();
  for (; *globs; globs++)
    if (!add_matches(all, *globs, 0, cases) && !add_matches(all, *globs, FNM_CASEFOLD, cases) &&
        !fail_unknown(all, *globs, error))
      return NULL;
  return g_steal_pointer(&cases);
}

// What was asked for by name must be there. A glob or a set makes do with the rest, and says so.
static GPtrArray *keep_available(Context *context, const GPtrArray *wanted,
                                 const char *const *globs, GError **error) {
  g_autoptr(GPtrArray) cases = cases_new();
  for (guint i = 0; i < wanted->len; i++) {
    Case *a_case = wanted->pdata[i];
    g_autofree char *obstacle = case_unavailable(context, a_case);
    gboolean is_named =
        g_strv_contains(globs, a_case->name) || g_strv_contains(globs, a_case->workload);
    if (obstacle && (is_named || (i + 1 == wanted->len && cases->len == 0)))
      return FAIL_NULL(error, ERROR_INPUT, "%s is unavailable: %s", a_case->name, obstacle);
    if (obstacle)
      progress_note(context->progress, "Leaving out %s: %s", a_case->name, obstacle);
    else
      g_ptr_array_add(cases, case_ref(a_case));
  }
  return g_steal_pointer(&cases);
}

static GPtrArray *cases_in_set(const GPtrArray *all, const char *set) {
  GPtrArray *cases = cases_new();
  for (guint i = 0; i < all->len; i++) {
    Case *a_case = all->pdata[i];
    if (g_str_equal(set, "full") || g_str_equal(set, a_case->set))
      g_ptr_array_add(cases, case_ref(a_case));
  }
  return cases;
}

// A key that is like no known name may be for a workload that only another command line adds.
static gboolean check_thresholds(const Context *context, const GPtrArray *all, GError **error) {
  g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  for (const char *const *metric = metric_names; *metric; metric++)
    g_ptr_array_add(known, g_strdup(*metric));
  for (guint i = 0; i < all->len; i++) {
    const GArray *counters = ((const Case *)all->pdata[i])->counters;
    for (guint j = 0; j < counters->len; j++)
      g_ptr_array_add(known, ini_key_for(g_array_index(counters, CaseCounter, j).counter->name));
  }
  g_autofree const char **names = settings_threshold_names(context->settings);
  for (const char **name = names; *name; name++) {
    if (g_strv_contains(CONST_STRV(known->pdata), *name))
      continue;
    g_autofree char *hint = text_suggest(*name, CONST_STRV(known->pdata));
    if (*hint)
      return FAIL(error, ERROR_INPUT, "unknown metric '%s' in the config's [thresholds]%s", *name,
                  hint);
    progress_note(context->progress, "No case has the metric '%s' of the config's [thresholds].",
                  *name);
  }
  return TRUE;
}

GPtrArray *cases_select(Context *context, const char *const *globs, GError **error) {
  gboolean is_own_command = !globs && context->command;
  // That needs no workload, so a faulty manifest does not stop it.
  g_autoptr(GPtrArray) all = workloads_find(context, is_own_command ? NULL : error);
  if (all && !globs && !check_thresholds(context, all, error))
    return NULL;
  if (is_own_command) {
    GPtrArray *cases = cases_new();
    g_ptr_array_add(cases, case_new_for_command(CONST_STRV(context->command)));
    return cases;
  }
  if (!all)
    return NULL;
  globs = globs ? globs : settings_list(context->settings, "workload");
  g_autoptr(GPtrArray) wanted = *globs ? cases_matching(all, globs, error)
                                       : cases_in_set(all, settings_text(context->settings, "set"));
  return wanted ? keep_available(context, wanted, globs, error) : NULL;
}

const char *case_name(const Case *a_case) {
  return a_case->name;
}

Needs *cases_needs(const GPtrArray *cases) {
  Needs *needs = needs_new();
  for (guint i = 0; i < cases->len; i++) {
    const Case *a_case = cases->pdata[i];
    if (a_case->command)
      own_command_add_needs(CONST_STRV(a_case->command), needs);
    else
      needs_add_tool(needs, case_is_compile(a_case) ? "clang" : a_case->linker);
    for (char **target = a_case->llvm_targets; *target; target++)
      needs_add_target(needs, *target);
  }
  return needs;
}
