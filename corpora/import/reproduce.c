#include "corpora/import/reproduce.h"

#include "corpora/import/response.h"
#include "corpora/import/unpack.h"
#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/text.h"

static char *find_content(const char *folder, GError **error) {
  g_auto(GStrv) names = folder_list(folder);
  if (g_strv_contains(CONST_STRV(names), "response.txt"))
    return g_strdup(folder);
  if (g_strv_length(names) != 1)
    return FAIL_NULL(error, ERROR_INPUT,
                     "the archive holds no response.txt: make it with ld.lld --reproduce=FILE.tar");
  g_autofree char *only = g_build_filename(folder, names[0], NULL);
  return g_file_test(only, G_FILE_TEST_IS_DIR) ? find_content(only, error) : g_strdup(only);
}

char *reproduce_unwrap(const char *path, const char *scratch, GError **error) {
  g_autofree char *content = g_strdup(path);
  for (guint depth = 0; g_file_test(content, G_FILE_TEST_IS_REGULAR) && unpack_recognises(content);
       depth++) {
    if (depth == IMPORT_LIMIT_NESTING)
      return FAIL_NULL(error, ERROR_INPUT, "archives nest deeper than the limit of %d",
                       IMPORT_LIMIT_NESTING);
    g_autofree char *layer = g_strdup_printf("%s/layer-%u", scratch, depth);
    g_autofree char *packed = g_steal_pointer(&content);
    if (!unpack(packed, layer, error) || !(content = find_content(layer, error)))
      return NULL;
    if (depth > 0)
      path_remove(packed);
  }
  return g_steal_pointer(&content);
}

gboolean reproduce_take_root(Draft *draft, const char *folder, GError **error) {
  g_autofree char *root = g_build_filename(draft->folder, "root", NULL);
  g_autofree char *response = g_build_filename(folder, "response.txt", NULL);
  path_remove(response);
  return path_rename(folder, root, error);
}

static gboolean check_flavour(char **words, GError **error) {
  for (; *words; words++)
    if (g_strv_contains(STRV("-arch", "-platform_version", "--no-entry"), *words) ||
        g_str_has_prefix(*words, "/out:") || g_str_has_prefix(*words, "-out:") ||
        g_str_has_prefix(*words, "/OUT:"))
      return FAIL(error, ERROR_INPUT, "this is not an ELF link: only ld.lld's can be imported");
  return TRUE;
}

static GPtrArray *read_line(Draft *draft, const char *folder, GError **error) {
  g_autofree char *path = g_build_filename(folder, "response.txt", NULL);
  g_auto(GStrv) recorded = response_read(path, QUOTING_REPRODUCE, error);
  g_auto(GStrv) words =
      recorded ? response_expand(CONST_STRV(recorded), folder, TRUE, error) : NULL;
  GPtrArray *line = words && check_flavour(words, error)
                        ? link_line_parse(CONST_STRV(words), draft->removals, error)
                        : NULL;
  if (!line)
    g_prefix_error(error, "response.txt: ");
  return line;
}

static gboolean names_input(const GPtrArray *line) {
  for (guint i = 0; i < line->len; i++)
    if (link_argument_is(line->pdata[i], NULL) || link_argument_is(line->pdata[i], "library") ||
        link_argument_is(line->pdata[i], "script"))
      return TRUE;
  return FALSE;
}

gboolean reproduce_import(Draft *draft, const char *folder, GError **error) {
  g_autoptr(GPtrArray) line = read_line(draft, folder, error);
  if (line && !names_input(line))
    return FAIL(error, ERROR_INPUT, "response.txt names no input file");
  if (!line || !reproduce_take_root(draft, folder, error) ||
      !draft_set_link(draft, line, "/", error))
    return FALSE;
  draft_add_link_cases(draft, NULL);
  return TRUE;
}
