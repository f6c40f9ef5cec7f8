#include "results/support/ini.h"

#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/text.h"

#include <string.h>

enum { INI_LIMIT_BYTES = 16 << 20 };

static char *fold_name(char *name) {
  g_strstrip(name);
  for (char *at = name; *at && *at != ' '; at++)
    *at = (char)(*at == '_' ? '-' : g_ascii_tolower(*at));
  return name;
}

// GKeyFile's own parser lets a repeated key win silently, and its errors name no line.
static gboolean read_line(GKeyFile *ini, char *line, char **section, GError **error) {
  char *comment = strstr(g_strdelimit(line, "\t\v", ' '), " # ");
  if (comment)
    *comment = '\0';
  g_strstrip(line);
  if (!*line || *line == '#' || *line == ';')
    return TRUE;
  if (g_regex_match_simple("^\\[ *[^][ [:cntrl:]][^][[:cntrl:]]*\\]\\z", line, 0, 0)) {
    line[strlen(line) - 1] = '\0';
    g_free(*section);
    *section = g_strdup(fold_name(line + 1));
    // A section with no keys counts too, and GKeyFile has no other way to make one.
    g_key_file_set_value(ini, *section, "?", "");
    g_key_file_remove_key(ini, *section, "?", NULL);
    return TRUE;
  }
  if (!g_regex_match_simple("^[\\w./+-]+ *=", line, 0, 0))
    return FAIL(error, ERROR_INPUT, "expected 'key = value' or '[section]'");
  char *value = strchr(line, '=');
  *value++ = '\0';
  if (g_key_file_has_key(ini, *section, fold_name(line), NULL))
    return FAIL(error, ERROR_INPUT, "'%s' is set twice in [%s]", line, *section);
  g_key_file_set_value(ini, *section, line, g_strstrip(value));
  return TRUE;
}

GKeyFile *ini_parse(const char *text, gsize length, const char *what, const char *first_section,
                    GError **error) {
  if (!g_utf8_validate_len(text, length, NULL))
    return FAIL_NULL(error, ERROR_INPUT, "%s is not UTF-8 text: save it as UTF-8", what);
  g_autofree char *copy = g_strndup(text, length);
  g_autoptr(GString) clean = g_string_new(copy);
  g_string_replace(clean, "\uFEFF", "", 1);
  g_string_replace(clean, "\u00A0", " ", 0);
  g_string_replace(clean, "\r\n", "\n", 0);
  g_auto(GStrv) lines = g_strsplit_set(clean->str, "\r\n", -1);
  g_autoptr(GKeyFile) ini = g_key_file_new();
  g_autofree char *section = g_strdup(first_section);
  for (guint i = 0; lines[i]; i++)
    if (!read_line(ini, lines[i], &section, error)) {
      g_prefix_error(error, "%s:%u: ", what, i + 1);
      return NULL;
    }
  return g_steal_pointer(&ini);
}

GKeyFile *ini_read(const char *path, const char *first_section, GError **error) {
  gsize length;
  g_autofree char *text = file_read(path, INI_LIMIT_BYTES, &length, error);
  return text ? ini_parse(text, length, path, first_section, error) : nullptr;
}

gboolean ini_check_keys(GKeyFile *ini, const char *section, const char *const *known,
                        GError **error) {
  g_auto(GStrv) keys = g_key_file_get_keys(ini, section, NULL, NULL);
  for (char **key = keys; key && *key; key++)
    if (!g_strv_contains(known, *key)) {
      g_autofree char *hint = text_suggest(*key, known);
      return FAIL(error, ERROR_INPUT, "unknown key '%s' in [%s]%s", *key, section, hint);
    }
  return TRUE;
}

char *ini_key_for(const char *name) {
  return fold_name(g_strdup(name));
}

char *ini_text(GKeyFile *ini, const char *section, const char *key) {
  g_autofree char *text = g_key_file_get_value(ini, section, key, NULL);
  gsize length = text ? strlen(text) : 0;
  gboolean is_quoted =
      length >= 2 && strchr("\"'", *text) && strchr(text + 1, *text) == text + length - 1;
  return is_quoted ? g_strndup(text + 1, length - 2) : g_steal_pointer(&text);
}
