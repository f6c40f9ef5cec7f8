#include "corpora/import/draft.h"

#include "corpora/import/response.h"
#include "corpora/manifest.h"
#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/text.h"

#include <string.h>

Draft *draft_new(const char *folder) {
  Draft *draft = g_new(Draft, 1);
  *draft = (Draft){.folder = g_strdup(folder),
                   .removals = removals_new(),
                   .as_built = g_ptr_array_new_null_terminated(1, g_free, TRUE),
                   .modes = g_ptr_array_new(),
                   .cases = g_string_new(NULL)};
  return draft;
}

void draft_free(Draft *draft) {
  if (!draft)
    return;
  g_free(draft->folder);
  removals_free(draft->removals);
  g_free(draft->triple);
  g_ptr_array_unref(draft->as_built);
  g_ptr_array_unref(draft->modes);
  g_string_free(draft->cases, TRUE);
  g_free(draft);
}

static gboolean draft_write(Draft *draft, const char *name, const char *text, gssize length,
                            GError **error) {
  g_autofree char *path = g_build_filename(draft->folder, name, NULL);
  return parent_make(path, error) && g_file_set_contents(path, text, length, error);
}

gboolean draft_write_words(Draft *draft, const char *name, const char *const *words,
                           GError **error) {
  g_autofree char *text = response_join(words);
  return draft_write(draft, name, text, -1, error);
}

// The byte-order mark goes, since LLVM's parser of .ll files refuses it.
gboolean draft_copy(Draft *draft, const char *name, const char *from, GError **error) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(from, FALSE, error);
  if (!file)
    return FALSE;
  const char *bytes = g_mapped_file_get_contents(file);
  gsize length = g_mapped_file_get_length(file);
  if (length >= 3 && memcmp(bytes, "\uFEFF", 3) == 0)
    return draft_write(draft, name, bytes + 3, (gssize)length - 3, error);
  return draft_write(draft, name, bytes, (gssize)length, error);
}

static gboolean survey_root(Draft *draft, GError **error) {
  g_autofree char *root = g_build_filename(draft->folder, "root", NULL);
  if (!g_file_test(root, G_FILE_TEST_EXISTS))
    return TRUE;
  g_auto(GStrv) files = folder_files(root, error);
  for (char **file = files; files && *file; file++) {
    g_autofree char *path = g_build_filename(root, *file, NULL);
    if (!bitcode_survey_file(&draft->bitcode, path, error)) {
      g_autofree char *shown = text_printable(*file);
      g_prefix_error(error, "%s: ", shown);
      return FALSE;
    }
  }
  return files != NULL;
}

gboolean draft_set_link(Draft *draft, GPtrArray *line, const char *directory, GError **error) {
  if (!survey_root(draft, error))
    return FALSE;
  if (!draft->triple && *draft->bitcode.newest.triple)
    draft->triple = g_strdup(draft->bitcode.newest.triple);
  guint for_bitcode = MAX(draft->bitcode.newest.major, draft->min_clang);
  draft->oldest_lld = MAX(MAX(draft->oldest_lld, OLDEST_LLD), for_bitcode);
  draft->oldest_lld = link_line_fit(line, draft->oldest_lld, draft->removals);
  if (!link_line_confine(line, draft->folder, directory, draft->removals, error))
    return FALSE;
  g_auto(GStrv) words = link_line_words(line, TRUE);
  return draft_write_words(draft, "link.rsp", CONST_STRV(words), error);
}

static void add_case(Draft *draft, const char *mode, const char *step, const char *sources) {
  g_ptr_array_add(draft->modes, (gpointer)mode);
  g_string_append_printf(draft->cases, "\n[case %s]\n%s\n", mode, step);
  if (sources)
    g_string_append_printf(draft->cases, "sources = %s\ncompile = @{source}.flags\n", sources);
}

void draft_add_link_cases(Draft *draft, const char *sources) {
  static const char step[] = "link = @link.rsp";
  if (sources)
    add_case(draft, "full", step, sources);
  add_case(draft,
           sources || draft->bitcode.thin_modules ? "thin"
           : draft->bitcode.modules               ? "full"
                                                  : "link",
           step, sources);
}

void draft_add_compile_case(Draft *draft, const char *source, gboolean needs_lto) {
  add_case(draft, "compile", needs_lto ? "step = compile\nlto = thin" : "step = compile", source);
}

gboolean draft_write_manifest(Draft *draft, const char *why, GError **error) {
  g_autofree char *one_line = g_strdelimit(text_printable(why), "#", '_');
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_append_printf(text, "why = %s\n", one_line);
  if (draft->triple && !value_is_plain(draft->triple))
    return FAIL(error, ERROR_INPUT, "its target triple is damaged");
  if (draft->triple)
    g_string_append_printf(text, "triple = %s\n", draft->triple);
  if (draft->triple && triple_target(draft->triple))
    g_string_append_printf(text, "llvm-targets = %s\n", triple_target(draft->triple));
  if (draft->min_clang)
    g_string_append_printf(text, "min-clang = %u\n", draft->min_clang);
  g_string_append(text, draft->cases->str);

  g_autoptr(GString) removed = g_string_new(IMPORT_REMOVALS_HEADING "\n");
  for (guint i = 0; i < draft->removals->list->len; i++) {
    const Removal *removal = draft->removals->list->pdata[i];
    g_string_append_printf(removed, "%s\t%s\n", removal->option, removal->reason);
  }
  return draft_write(draft, IMPORT_REMOVALS_FILE, removed->str, -1, error) &&
         draft_write(draft, "manifest.ini", text->str, -1, error);
}

gboolean draft_equals(const Draft *draft, const char *folder) {
  g_auto(GStrv) ours = folder_files(draft->folder, NULL);
  g_auto(GStrv) theirs = folder_files(folder, NULL);
  gboolean is_equal = ours && theirs && g_strv_equal(CONST_STRV(ours), CONST_STRV(theirs));
  for (char **file = ours; is_equal && *file; file++) {
    g_autofree char *our_path = g_build_filename(draft->folder, *file, NULL);
    g_autofree char *their_path = g_build_filename(folder, *file, NULL);
    is_equal = file_equals(our_path, their_path);
  }
  return is_equal;
}
