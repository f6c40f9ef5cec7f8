#include "corpora/case.h"

#include "results/support/files.h"
#include "results/support/text.h"

#include <string.h>

static void case_counter_clear(CaseCounter *entry) {
  counter_free(entry->counter);
}

static void budget_free(Budget *budget) {
  g_free(budget->name);
  g_free(budget->old_case);
  g_free(budget->new_case);
  g_free(budget->metric);
  g_free(budget->why);
  g_free(budget);
}

Case *case_new(const char *workload, const char *mode) {
  Case *a_case = g_rc_box_new(Case);
  *a_case =
      (Case){.name = g_strjoin("/", workload, mode, NULL),
             .workload = g_strdup(workload),
             .set = g_strdup("full"),
             .folders = g_new0(char *, 1),
             .needs = g_new0(char *, 1),
             .prepare = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
             .sources = g_new0(char *, 1),
             .triple = g_strdup("aarch64-linux-gnu"),
             .llvm_targets = g_new0(char *, 1),
             .lto = g_strdup(mode && g_strv_contains(STRV("thin", "full"), mode) ? mode : "none"),
             .compile = g_new0(char *, 1),
             .step = g_strdup("link"),
             .linker = g_strdup("ld.lld"),
             .link = g_new0(char *, 1),
             .inspect = g_new0(char *, 1),
             .is_timed = TRUE,
             .counters = g_array_new(FALSE, FALSE, sizeof(CaseCounter)),
             .budgets = g_ptr_array_new_with_free_func((GDestroyNotify)budget_free)};
  g_array_set_clear_func(a_case->counters, (GDestroyNotify)case_counter_clear);
  return a_case;
}

Case *case_new_for_command(const char *const *command) {
  Case *a_case = case_new("command", NULL);
  a_case->command = g_strdupv((char **)command);
  return a_case;
}

Case *case_ref(Case *a_case) {
  return g_rc_box_acquire(a_case);
}

static void case_clear(Case *a_case) {
  char *texts[] = {a_case->name, a_case->workload, a_case->why, a_case->set,  a_case->generator,
                   a_case->get,  a_case->triple,   a_case->lto, a_case->step, a_case->linker};
  for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
    g_free(texts[i]);
  char **vectors[] = {a_case->folders,      a_case->needs,   a_case->sources,
                      a_case->llvm_targets, a_case->compile, a_case->link,
                      a_case->files,        a_case->inspect, a_case->command};
  for (guint i = 0; i < G_N_ELEMENTS(vectors); i++)
    g_strfreev(vectors[i]);
  g_ptr_array_unref(a_case->prepare);
  g_array_unref(a_case->counters);
  g_ptr_array_unref(a_case->budgets);
}

void case_unref(Case *a_case) {
  if (a_case)
    g_rc_box_release_full(a_case, (GDestroyNotify)case_clear);
}

gboolean case_is_compile(const Case *a_case) {
  return g_str_equal(a_case->step, "compile");
}

static gboolean is_llvm_tree(const char *folder, guint major) {
  g_autofree char *line = g_strdup_printf("set(LLVM_VERSION_MAJOR %u)", major);
  // The version moved to the second file in LLVM 19.
  const char *const *files = STRV("llvm/CMakeLists.txt", "cmake/Modules/LLVMVersion.cmake");
  for (; *files; files++) {
    g_autofree char *path = g_build_filename(folder, *files, NULL);
    g_autofree char *text = file_read(path, 16 << 20, nullptr, nullptr);
    if (text && strstr(text, line))
      return TRUE;
  }
  return FALSE;
}

static char *find_missing(const Case *a_case, const char *llvm_source) {
  if (a_case->llvm_source && !llvm_source)
    return g_strdup_printf("needs --llvm-source with a tree of LLVM %u", a_case->llvm_source);
  if (a_case->llvm_source && !is_llvm_tree(llvm_source, a_case->llvm_source))
    return g_strdup_printf("%s is not a tree of LLVM %u", llvm_source, a_case->llvm_source);
  g_auto(GStrv) paths = words_fill(CONST_STRV(a_case->needs), STRV("{llvm-source}", llvm_source));
  for (char **path = paths; *path; path++)
    if (!g_file_test(*path, G_FILE_TEST_EXISTS))
      return g_strdup_printf("%s is missing", *path);
  return NULL;
}

char *case_obstacle(const Case *a_case, const char *llvm_source) {
  g_autofree char *missing = find_missing(a_case, llvm_source);
  return missing ? g_strjoin(": ", missing, a_case->get, NULL) : NULL;
}

char *case_object_name(const char *source) {
  return g_strconcat(g_path_is_absolute(source) ? strrchr(source, '/') + 1 : source, ".o", NULL);
}

char **case_compile_argv(const Case *a_case, const char *clang, const char *source,
                         const char *object) {
  g_autofree char *target = g_strconcat("--target=", a_case->triple, NULL);
  g_autofree char *lto = g_strconcat("-flto=", a_case->lto, NULL);
  g_auto(GStrv) flags = words_fill(CONST_STRV(a_case->compile), STRV("{source}", source));
  g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
  g_strv_builder_add_many(argv, clang, target, NULL);
  if (!g_str_equal(a_case->lto, "none"))
    g_strv_builder_add(argv, lto);
  g_strv_builder_addv(argv, (const char **)flags);
  g_strv_builder_add_many(argv, "-c", source, "-o", object, NULL);
  return g_strv_builder_end(argv);
}

char **case_link_argv(const Case *a_case, const char *const *objects) {
  g_autofree char *linker = g_strconcat("{bin}/", a_case->linker, NULL);
  g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
  g_strv_builder_add(argv, linker);
  gboolean names_objects = FALSE;
  for (char **word = a_case->link; *word; word++) {
    gboolean is_their_place = g_str_equal(*word, "{objects}");
    names_objects = names_objects || is_their_place || **word == '@';
    g_strv_builder_addv(argv, (const char **)(is_their_place ? objects : STRV(*word)));
  }
  if (!names_objects)
    g_strv_builder_addv(argv, (const char **)objects);
  g_strv_builder_add_many(argv, "-o", "{out}", NULL);
  return g_strv_builder_end(argv);
}

static char *word_fill(const char *word, const char *const *pairs) {
  GString *filled = g_string_new(NULL);
  while (*word) {
    const char *const *pair = pairs;
    while (pair[0] && !(pair[1] && strncmp(word, pair[0], strlen(pair[0])) == 0))
      pair += 2;
    if (*pair)
      g_string_append(filled, pair[1]);
    else
      g_string_append_c(filled, *word);
    word += *pair ? strlen(*pair) : 1;
  }
  return g_string_free(filled, FALSE);
}

char **words_fill(const char *const *words, const char *const *pairs) {
  guint count = g_strv_length((char **)words);
  char **filled = g_new0(char *, count + 1);
  for (guint i = 0; i < count; i++)
    filled[i] = word_fill(words[i], pairs);
  return filled;
}
