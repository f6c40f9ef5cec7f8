#include "corpora/import/unit.h"

#include "results/support/error.h"
#include "results/support/key.h"
#include "results/support/text.h"

#include <string.h>

const Language *language_of(const char *source, const char *x_flag, gboolean is_cxx_driver) {
  static const struct {
    Language language;
    const char *extensions[6];
  } all[] = {{{"c", ".i", .is_raw = TRUE}, {".c"}},
             {{"c++", ".ii", .is_raw = TRUE}, {".cpp", ".cc", ".cxx", ".c++", ".cp"}},
             {{"cpp-output", ".i"}, {".i"}},
             {{"c++-cpp-output", ".ii"}, {".ii"}},
             {{"ir", ".ll", .is_ir = TRUE}, {".ll"}},
             {{"ir", ".bc", .is_ir = TRUE}, {".bc"}}};
  const char *dot = strrchr(source, '.');
  g_autofree char *extension = g_ascii_strdown(dot ? dot : "", -1);
  gboolean says_cxx = g_strcmp0(x_flag, "c++") == 0 || (!x_flag && is_cxx_driver);
  if (g_str_has_suffix(source, ".C") || (says_cxx && g_str_equal(extension, ".c")))
    return &all[1].language;
  if (says_cxx && g_str_equal(extension, ".i"))
    return &all[3].language;
  for (guint i = 0; i < G_N_ELEMENTS(all); i++)
    if (!all[i].language.is_raw && g_strv_contains(all[i].extensions, extension))
      return &all[i].language;
  for (guint i = 0; i < G_N_ELEMENTS(all); i++)
    if (x_flag ? g_str_equal(x_flag, all[i].language.name)
               : g_strv_contains(all[i].extensions, extension))
      return &all[i].language;
  return NULL;
}

Unit *unit_new(ClangFlags *flags, const Language *language, const char *directory,
               const char *source, const char *stem) {
  Unit *unit = g_new(Unit, 1);
  *unit = (Unit){flags, language, g_strdup(directory), g_canonicalize_filename(source, directory),
                 g_strconcat(stem, language->extension, NULL)};
  return unit;
}

void unit_free(Unit *unit) {
  if (!unit)
    return;
  clang_flags_free(unit->flags);
  g_free(unit->directory);
  g_free(unit->source);
  g_free(unit->name);
  g_free(unit);
}

// Copies the file of a `FLAG=PATH`, once for all the units that share it, and returns the new flag.
static char *stage_read(const Unit *unit, Draft *draft, const char *flag, GError **error) {
  const char *value = strchr(flag, '=') + 1;
  g_autofree char *named = g_canonicalize_filename(value, unit->directory);
  g_autofree char *path = g_build_filename(
      named, g_file_test(named, G_FILE_TEST_IS_DIR) ? "default.profdata" : NULL, NULL);
  g_autoptr(Key) key = key_new("import data 1");
  key_add(key, "path", path);
  g_autofree char *hash = key_finish(key);
  g_autofree char *name = g_strconcat("data/", hash, NULL);
  g_autofree char *copy = g_build_filename(draft->folder, name, NULL);
  if (!g_file_test(copy, G_FILE_TEST_EXISTS) && !draft_copy(draft, name, path, error))
    return NULL;
  return g_strdup_printf("%.*s%s", (int)(value - flag), flag, name);
}

static gboolean stage_flags(const Unit *unit, Draft *draft, GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)unit->flags->compile->pdata);
  g_strv_builder_add(builder, "-w");
  g_strv_builder_addv(builder, (const char **)unit->flags->llvm->pdata);
  for (char **flag = (char **)unit->flags->reads->pdata; *flag; flag++) {
    g_autofree char *staged = stage_read(unit, draft, *flag, error);
    if (!staged)
      return FALSE;
    g_strv_builder_add(builder, staged);
  }
  g_auto(GStrv) words = g_strv_builder_end(builder);
  g_autofree char *name = g_strconcat(unit->name, ".flags", NULL);
  return draft_write_words(draft, name, CONST_STRV(words), error);
}

static char *ir_triple(const char *text, gsize length) {
  static const char opening[] = "target triple = \"";
  const char *start = memmem(text, length, opening, strlen(opening));
  if (!start)
    return NULL;
  start += strlen(opening);
  const char *end = memchr(start, '"', text + length - start);
  return end && end > start ? g_strndup(start, end - start) : NULL;
}

// LLVM 13 parses opaque pointers, but its passes cannot handle them.
static guint ir_min_clang(const char *text, gsize length) {
  static const char *const signs[] = {" ptr %", " ptr @", "(ptr "};
  for (guint i = 0; i < G_N_ELEMENTS(signs); i++)
    if (memmem(text, length, signs[i], strlen(signs[i])))
      return 15;
  return 0;
}

static gboolean learn_from_ir(const Unit *unit, Draft *draft, GError **error) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(unit->source, FALSE, error);
  if (!file)
    return FALSE;
  const char *bytes = g_mapped_file_get_contents(file);
  gsize length = g_mapped_file_get_length(file);
  g_autofree char *triple = NULL;
  if (g_str_equal(unit->language->extension, ".ll")) {
    triple = ir_triple(bytes, length);
    draft->min_clang = ir_min_clang(bytes, length);
  } else if (!bitcode_has_magic(bytes, length)) {
    return FAIL(error, ERROR_INPUT, "it is not LLVM bitcode");
  } else if (bitcode_survey_file(&draft->bitcode, unit->source, error)) {
    triple = *draft->bitcode.newest.triple ? g_strdup(draft->bitcode.newest.triple) : NULL;
    draft->min_clang = draft->bitcode.newest.major;
  } else {
    return FALSE;
  }
  if (!draft->triple)
    draft->triple = triple ? g_steal_pointer(&triple) : g_strdup("aarch64-linux-gnu");
  return TRUE;
}

gboolean unit_stage(Unit *unit, Draft *draft, GError **error) {
  return (!unit->language->is_ir || learn_from_ir(unit, draft, error)) &&
         (unit->language->is_raw || draft_copy(draft, unit->name, unit->source, error)) &&
         stage_flags(unit, draft, error);
}

gboolean unit_needs_lto(const Unit *unit) {
  for (char **flag = (char **)unit->flags->compile->pdata; *flag; flag++)
    if (g_str_equal(*flag, "-fwhole-program-vtables") ||
        (g_str_has_prefix(*flag, "-fsanitize=") && strstr(*flag, "cfi")))
      return TRUE;
  return FALSE;
}

static GStrvBuilder *clang_words(const Draft *draft, const char *clang) {
  GStrvBuilder *words = g_strv_builder_new();
  g_strv_builder_add_many(words, clang, "-target", draft->triple, "-flto", "-fno-crash-diagnostics",
                          NULL);
  return words;
}

char **unit_preprocess_argv(const Unit *unit, const Draft *draft, const char *clang) {
  g_autoptr(GStrvBuilder) words = clang_words(draft, clang);
  g_autofree char *output = g_build_filename(draft->folder, unit->name, NULL);
  g_strv_builder_addv(words, (const char **)unit->flags->compile->pdata);
  g_strv_builder_add(words, "-w");
  g_strv_builder_addv(words, (const char **)unit->flags->preprocess->pdata);
  g_strv_builder_add_many(words, "-E", "-x", unit->language->name, unit->source, "-o", output,
                          NULL);
  return g_strv_builder_end(words);
}

char **unit_check_argv(const Unit *unit, const Draft *draft, const char *clang) {
  g_autoptr(GStrvBuilder) words = clang_words(draft, clang);
  g_autofree char *flags = g_strconcat("@", unit->name, ".flags", NULL);
  g_strv_builder_add_many(words, flags, unit->name, NULL);
  // No pass may run: the file may be here because one of them takes an hour.
  if (unit->language->is_ir)
    g_strv_builder_add_many(words, "-c", "-Xclang", "-disable-llvm-passes", "-o", "/dev/null",
                            NULL);
  else
    g_strv_builder_add(words, "-fsyntax-only");
  return g_strv_builder_end(words);
}
