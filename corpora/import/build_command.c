#include "corpora/import/build_command.h"

#include "corpora/import/word_list.h"
#include "results/support/text.h"

#include <string.h>

char **command_trim(const char *const *words) {
  for (; *words; words++) {
    const char *slash = strrchr(*words, '/');
    if (!word_list_matches(": && ccache sccache distcc icecc", slash ? slash + 1 : *words))
      break;
  }
  g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
  for (; *words && !g_str_equal(*words, "&&"); words++)
    g_strv_builder_add(kept, *words);
  return g_strv_builder_end(kept);
}

char *program_target(const char *program) {
  g_autofree char *name = g_path_get_basename(program);
  return text_find(
      name, "\\A(\\w+(-\\w+){1,3})-(gcc|g\\+\\+|cc|c\\+\\+|clang|clang\\+\\+)(-[0-9.]+)?\\z");
}

gboolean program_is_cxx(const char *program) {
  g_autofree char *name = g_path_get_basename(program);
  return strstr(name, "++") != NULL;
}
