#include "suite/build/depfile.h"

#include <glib.h>

char **depfile_read(const char *path) {
  g_autofree char *text = nullptr;
  if (!g_file_get_contents(path, &text, nullptr, nullptr))
    return nullptr;
  g_autoptr(GStrvBuilder) prerequisites = g_strv_builder_new();
  g_autoptr(GString) word = g_string_new(nullptr);
  for (const char *at = text;; at++) {
    bool is_escape =
        (at[0] == '\\' && at[1] && strchr(" #", at[1])) || (at[0] == '$' && at[1] == '$');
    if (is_escape || (*at && !g_ascii_isspace(*at) && !(at[0] == '\\' && at[1] == '\n'))) {
      at += is_escape;
      g_string_append_c(word, *at);
      continue;
    }
    if (word->len > 0 && word->str[word->len - 1] != ':')
      g_strv_builder_add(prerequisites, word->str);
    g_string_truncate(word, 0);
    if (!*at)
      return g_strv_builder_end(prerequisites);
  }
}
