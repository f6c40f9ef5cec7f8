#include "corpora/manifest.h"

#include "corpora/fields.h"
#include "corpora/generators/generator.h"
#include "corpora/workload.h"
#include "results/stats/reading.h"
#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/ini.h"
#include "results/support/text.h"
#include "results/support/typed.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

#define TOP_SECTION "workload"

// `like` comes first so that a case's section can leave it out.
static const Field case_fields[] = {{"like", FIELD_OTHER},
                                    {"why", FIELD_TEXT, offsetof(Case, why)},
                                    {"set", FIELD_CHOICE, offsetof(Case, set), "quick|full"},
                                    {"generator", FIELD_TEXT, offsetof(Case, generator)},
                                    {"size", FIELD_COUNT, offsetof(Case, size)},
                                    {"llvm-source", FIELD_COUNT, offsetof(Case, llvm_source)},
                                    {"needs", FIELD_MORE_WORDS, offsetof(Case, needs)},
                                    {"get", FIELD_TEXT, offsetof(Case, get)},
                                    {"sources", FIELD_WORDS, offsetof(Case, sources)},
                                    {"triple", FIELD_TEXT, offsetof(Case, triple)},
                                    {"llvm-targets", FIELD_WORDS, offsetof(Case, llvm_targets)},
                                    {"lto", FIELD_CHOICE, offsetof(Case, lto), "thin|full|none"},
                                    {"compile", FIELD_MORE_WORDS, offsetof(Case, compile)},
                                    {"min-clang", FIELD_COUNT, offsetof(Case, min_clang)},
                                    {"step", FIELD_CHOICE, offsetof(Case, step), "link|compile"},
                                    {"linker", FIELD_TEXT, offsetof(Case, linker)},
                                    {"link", FIELD_MORE_WORDS, offsetof(Case, link)},
                                    {"files", FIELD_WORDS, offsetof(Case, files)},
                                    {"inspect", FIELD_WORDS, offsetof(Case, inspect)},
                                    {"timed", FIELD_FLAG, offsetof(Case, is_timed)},
                                    {0}};

static const Field counter_fields[] = {{"cases", FIELD_OTHER},
                                       {"per-size", FIELD_OTHER},
                                       {"why", FIELD_TEXT, offsetof(Counter, why)},
                                       {"pattern", FIELD_TEXT, offsetof(Counter, pattern)},
                                       {"witness", FIELD_TEXT, offsetof(Counter, witness)},
                                       {"section", FIELD_TEXT, offsetof(Counter, section)},
                                       {"symbol", FIELD_TEXT, offsetof(Counter, symbol)},
                                       {"in-output", FIELD_FLAG, offsetof(Counter, reads_output)},
                                       {"min", FIELD_NUMBER, offsetof(Counter, min)},
                                       {"max", FIELD_NUMBER, offsetof(Counter, max)},
                                       {0}};

static const Field budget_fields[] = {
    {"cases", FIELD_OTHER},
    {"why", FIELD_TEXT, offsetof(Budget, why)},
    {"versus", FIELD_TEXT, offsetof(Budget, old_case)},
    {"metric", FIELD_CHOICE, offsetof(Budget, metric), "cpu|wall|memory|instructions"},
    {"limit", FIELD_NUMBER, offsetof(Budget, limit)},
    {0}};

static const Field prepare_fields[] = {{"cases", FIELD_OTHER}, {"command", FIELD_WORDS, 0}, {0}};

// A section such as [rule no-early-unrolling].
typedef struct {
  const Manifest *manifest;
  const char *title;
  const char *name;
} Section;

static char *section_value(const Section *section, const char *key) {
  return ini_text(section->manifest->ini, section->title, key);
}

static gboolean section_read(const Section *section, const Field *fields, gpointer into,
                             GError **error) {
  return fields_read(section->manifest->ini, section->title, fields, into, error);
}

static gboolean section_fail(const Section *section, GError **error) {
  g_prefix_error(error, "[%s]: ", section->title);
  return FALSE;
}

static gboolean check_counter_name(const Case *a_case, const char *name, GError **error) {
  gboolean is_taken = g_strv_contains(metric_names, name);
  for (guint i = 0; i + 1 < a_case->counters->len; i++)
    is_taken |= g_str_equal(g_array_index(a_case->counters, CaseCounter, i).counter->name, name);
  return !is_taken || FAIL(error, ERROR_INPUT, "%s already has a metric '%s'", a_case->name, name);
}

static gboolean add_counter(Case *a_case, const Section *section, GError **error) {
  Counter *counter = g_new(Counter, 1);
  *counter = (Counter){.name = g_strdup(section->name),
                       .role = g_str_has_prefix(section->title, "rule")    ? COUNTER_RULE
                               : g_str_has_prefix(section->title, "proof") ? COUNTER_PROOF
                                                                           : COUNTER_METRIC,
                       .min = -INFINITY,
                       .max = INFINITY};
  CaseCounter entry = {counter};
  g_autofree char *per_size = section_value(section, "per-size");
  gboolean is_read = !per_size || typed_flag(per_size, &entry.is_per_size, error);
  g_array_append_val(a_case->counters, entry);
  if (!is_read)
    return section_fail(section, error);
  if (!section_read(section, counter_fields, counter, error))
    return FALSE;
  counter->reads_output |= counter->section || counter->symbol;
  return (check_counter_name(a_case, counter->name, error) && counter_check(counter, error)) ||
         section_fail(section, error);
}

static gboolean add_budget(Case *a_case, const Section *section, GError **error) {
  // A limit is chosen for one input, and says nothing of the workloads that are like it.
  if (!g_str_equal(section->manifest->name, a_case->workload))
    return TRUE;
  Budget *budget = g_new(Budget, 1);
  *budget = (Budget){.name = g_strdup(section->name),
                     .new_case = g_strdup(a_case->name),
                     .metric = g_strdup("cpu")};
  g_ptr_array_add(a_case->budgets, budget);
  if (!section_read(section, budget_fields, budget, error))
    return FALSE;
  if (!budget->old_case || budget->limit <= 0)
    return FAIL(error, ERROR_INPUT, "[%s] needs 'versus', and a 'limit' above 0", section->title);
  if (!strchr(budget->old_case, '/')) {
    g_autofree char *mode = budget->old_case;
    budget->old_case = g_strjoin("/", a_case->workload, mode, NULL);
  }
  return TRUE;
}

static gboolean add_preparation(Case *a_case, const Section *section, GError **error) {
  g_auto(GStrv) command = NULL;
  if (!section_read(section, prepare_fields, &command, error))
    return FALSE;
  if (!command || !*command)
    return FAIL(error, ERROR_INPUT, "[%s] needs a 'command'", section->title);
  g_ptr_array_add(a_case->prepare, g_steal_pointer(&command));
  return TRUE;
}

static const char *case_mode(const Case *a_case) {
  return a_case->name + strlen(a_case->workload) + 1;
}

static gboolean refine_case(Case *a_case, const Section *section, GError **error) {
  return !g_str_equal(section->name, case_mode(a_case)) ||
         section_read(section, case_fields + 1, a_case, error);
}

static const char *const section_kinds[] = {"case",   "counter", "rule", "proof",
                                            "budget", "prepare", NULL};
static gboolean (*const section_readers[])(Case *, const Section *, GError **) = {
    refine_case, add_counter, add_counter, add_counter, add_budget, add_preparation};

static const char *title_name(const char *title) {
  title += strcspn(title, " ");
  return title + strspn(title, " ");
}

// The index into section_kinds, or -1.
static int title_kind(const char *title, GError **error) {
  g_autofree char *word = g_strndup(title, strcspn(title, " "));
  int kind = strv_index(section_kinds, word);
  if (kind >= 0)
    return kind;
  g_autofree char *hint = text_suggest(word, section_kinds);
  error_set(error, ERROR_INPUT, "unknown kind of section [%s]%s", title, hint);
  return -1;
}

// Whether the section's `cases` key, if it has one, names this mode.
static gboolean section_covers(const Section *section, const char *const *modes, const char *mode,
                               gboolean *covers, GError **error) {
  g_autofree char *text = section_value(section, "cases");
  g_auto(GStrv) named = g_strsplit_set(text ? text : mode, " ,", -1);
  for (char **name = named; *name; name++)
    if (**name && !g_strv_contains(modes, *name)) {
      g_autofree char *hint = text_suggest(*name, modes);
      return FAIL(error, ERROR_INPUT, "[%s]: there is no case '%s'%s", section->title, *name, hint);
    }
  *covers = g_strv_contains(CONST_STRV(named), mode);
  return TRUE;
}

static gboolean apply_section(Case *a_case, const Section *section, const char *const *modes,
                              GError **error) {
  int kind = title_kind(section->title, error);
  if (kind < 0)
    return FALSE;
  if (!workload_name_check(section->name, error))
    return section_fail(section, error);
  gboolean covers = TRUE;
  if (section_readers[kind] != refine_case &&
      !section_covers(section, modes, case_mode(a_case), &covers, error))
    return FALSE;
  return !covers || section_readers[kind](a_case, section, error);
}

static gboolean apply_manifest(Case *a_case, const Manifest *manifest, const char *const *modes,
                               GError **error) {
  if (!fields_read(manifest->ini, TOP_SECTION, case_fields, a_case, error))
    return FALSE;
  g_auto(GStrv) titles = g_key_file_get_groups(manifest->ini, NULL);
  for (char **title = titles; *title; title++) {
    Section section = {manifest, *title, title_name(*title)};
    if (!g_str_equal(*title, TOP_SECTION) && !apply_section(a_case, &section, modes, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean check_case(const Case *a_case, GError **error) {
  if (!a_case->why)
    return FAIL(error, ERROR_INPUT, "say why the workload exists, with 'why = ...'");
  if (!a_case->triple || !a_case->linker)
    return FAIL(error, ERROR_INPUT, "'triple' and 'linker' cannot be empty");
  if (!*a_case->sources && (case_is_compile(a_case) || !*a_case->link))
    return FAIL(error, ERROR_INPUT, "%s has no 'sources'", a_case->name);
  if (!a_case->generator != !a_case->size)
    return FAIL(error, ERROR_INPUT, "'generator' and 'size' go together");
  if (!a_case->is_timed && a_case->counters->len == 0)
    return FAIL(error, ERROR_INPUT, "%s is not timed and has no counter or rule", a_case->name);
  return !a_case->generator || generator_find(a_case->generator, error);
}

static Case *read_case(const GPtrArray *lineage, const char *const *modes, const char *mode,
                       GError **error) {
  const Manifest *own = lineage->pdata[lineage->len - 1];
  g_autoptr(Case) a_case = case_new(own->name, mode);
  a_case->folders = g_renew(char *, a_case->folders, lineage->len + 1);
  for (guint i = 0; i < lineage->len; i++) {
    const Manifest *manifest = lineage->pdata[i];
    a_case->folders[i] = g_strdup(manifest->folder);
    a_case->folders[i + 1] = NULL;
    a_case->is_imported |= manifest_is_imported(manifest->folder);
    if (!apply_manifest(a_case, manifest, modes, error) ||
        (manifest == own && !check_case(a_case, error))) {
      g_prefix_error(error, "%s: ", manifest->path);
      return NULL;
    }
  }
  return g_steal_pointer(&a_case);
}

static GPtrArray *list_modes(const GPtrArray *lineage) {
  GPtrArray *modes = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  for (guint i = 0; i < lineage->len; i++) {
    const Manifest *manifest = lineage->pdata[i];
    g_auto(GStrv) titles = g_key_file_get_groups(manifest->ini, NULL);
    for (char **title = titles; *title; title++)
      if (g_str_has_prefix(*title, "case ") &&
          !g_strv_contains(CONST_STRV(modes->pdata), title_name(*title)))
        g_ptr_array_add(modes, g_strdup(title_name(*title)));
    if (modes->len == 0) {
      g_ptr_array_add(modes, g_strdup("full"));
      g_ptr_array_add(modes, g_strdup("thin"));
    }
  }
  return modes;
}

gboolean manifest_add_cases(const GPtrArray *lineage, GPtrArray *cases, GError **error) {
  g_autoptr(GPtrArray) modes = list_modes(lineage);
  for (guint i = 0; i < modes->len; i++) {
    Case *a_case = read_case(lineage, CONST_STRV(modes->pdata), modes->pdata[i], error);
    if (!a_case)
      return FALSE;
    g_ptr_array_add(cases, a_case);
  }
  return TRUE;
}

bool manifest_is_imported(const char *directory) {
  g_autofree char *removals_path = g_build_filename(directory, IMPORT_REMOVALS_FILE, nullptr);
  g_autofree char *removals = file_read(removals_path, 256 << 20, nullptr, nullptr);
  if (removals && g_str_has_prefix(removals, IMPORT_REMOVALS_HEADING))
    return true;
  g_autoptr(Manifest) manifest = manifest_read(directory, nullptr);
  g_autofree char *why = manifest ? ini_text(manifest->ini, TOP_SECTION, "why") : nullptr;
  return why && g_str_has_prefix(why, IMPORT_WHY_PREFIX);
}

Manifest *manifest_read(const char *folder, GError **error) {
  g_autoptr(Manifest) manifest = g_new0(Manifest, 1);
  manifest->name = g_path_get_basename(folder);
  manifest->folder = g_strdup(folder);
  manifest->path = g_build_filename(folder, MANIFEST_FILE, NULL);
  if (!workload_name_check(manifest->name, error)) {
    g_prefix_error(error, "%s: ", folder);
    return NULL;
  }
  manifest->ini = ini_read(manifest->path, TOP_SECTION, error);
  if (!manifest->ini)
    return NULL;
  manifest->like = ini_text(manifest->ini, TOP_SECTION, "like");
  return g_steal_pointer(&manifest);
}

void manifest_free(Manifest *manifest) {
  if (!manifest)
    return;
  g_free(manifest->name);
  g_free(manifest->folder);
  g_free(manifest->path);
  g_free(manifest->like);
  g_clear_pointer(&manifest->ini, g_key_file_unref);
  g_free(manifest);
}
