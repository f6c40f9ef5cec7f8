#include "results/support/text.h"

#include <math.h>
#include <string.h>

G_GNUC_PRINTF(2, 3) static Figure figure(double value, const char *format, ...) {
  Figure result = {"-"};
  if (isfinite(value)) {
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
  }
  return result;
}

Figure text_seconds(double seconds) {
  double size = fabs(seconds), whole = round(seconds);
  if (size < 0.9995)
    return figure(seconds, "%.0f ms", seconds * 1e3);
  if (!(whole >= 100))
    return figure(seconds, "%.*f s", size < 10 ? 2 : 1, seconds);
  if (whole < 3600)
    return figure(seconds, "%.0f min %.0f s", floor(whole / 60), fmod(whole, 60));
  return figure(seconds, "%.0f h %.0f min", floor(whole / 3600), floor(fmod(whole, 3600) / 60));
}

Figure text_bytes(double bytes) {
  if (bytes < 1e6)
    return figure(bytes, "%.1f kB", bytes / 1e3);
  return bytes < 1e9 ? figure(bytes, "%.1f MB", bytes / 1e6)
                     : figure(bytes, "%.2f GB", bytes / 1e9);
}

Figure text_ratio(double ratio) {
  return ratio >= 2 ? figure(ratio, "%.2fx", ratio) : figure(ratio, "%+.1f%%", (ratio - 1) * 100);
}

Figure text_count(guint count, const char *noun) {
  return figure(count, "%u %s%s", count, noun, count == 1 ? "" : "s");
}

static gsize edit_distance(const char *from, const char *to) {
  gsize length = strlen(to);
  g_autofree gsize *row = g_new(gsize, length + 1);
  for (gsize j = 0; j <= length; j++)
    row[j] = j;
  for (; *from; from++) {
    gsize diagonal = row[0]++;
    for (gsize j = 1; j <= length; j++) {
      gsize replace = diagonal + (g_ascii_tolower(*from) != g_ascii_tolower(to[j - 1]));
      diagonal = row[j];
      row[j] = MIN(replace, MIN(row[j], row[j - 1]) + 1);
    }
  }
  return row[length];
}

char *text_suggest(const char *word, const char *const *names) {
  const char *best = NULL;
  gsize limit = MAX(2, strlen(word) / 3) + 1;
  for (; *names; names++) {
    gsize distance = edit_distance(word, *names);
    if (distance < limit) {
      limit = distance;
      best = *names;
    }
  }
  return best ? g_strdup_printf(" (did you mean '%s'?)", best) : g_strdup("");
}

char *text_printable(const char *text) {
  char *copy = g_utf8_make_valid(text, -1);
  for (char *at = copy, *next; *at; at = next) {
    next = g_utf8_next_char(at);
    if (g_unichar_iscntrl(g_utf8_get_char(at)))
      memset(at, ' ', next - at);
  }
  return copy;
}

char *text_command(const char *const *argv) {
  static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./:=@_%";
  GString *line = g_string_new(NULL);
  for (; *argv; argv++) {
    gboolean is_plain = **argv && !(*argv)[strspn(*argv, plain)];
    g_autofree char *word = is_plain ? g_strdup(*argv) : g_shell_quote(*argv);
    g_string_append_printf(line, "%s%s", line->len ? " " : "", word);
  }
  return g_string_free(line, FALSE);
}

const char *text_last_lines(const char *text, guint count) {
  const char *at = text + strlen(text);
  while (at > text && at[-1] == '\n')
    at--;
  while (at > text && (at[-1] != '\n' || --count > 0))
    at--;
  return at;
}

char *text_find(const char *text, const char *pattern) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

guint text_find_number(const char *text, const char *pattern) {
  g_autofree char *digits = text_find(text, pattern);
  return digits ? (guint)g_ascii_strtoull(digits, NULL, 10) : 0;
}

char *text_short_name(const char *name) {
  gboolean is_hash = strlen(name) == 40 && strspn(name, "0123456789abcdef") == 40;
  return is_hash ? g_strndup(name, 12) : text_printable(name);
}

int strv_index(const char *const *names, const char *name) {
  for (int i = 0; names[i]; i++)
    if (g_strcmp0(names[i], name) == 0)
      return i;
  return -1;
}

char **strv_concat(const char *const *first, const char *const *second) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_addv(words, (const char **)first);
  if (second)
    g_strv_builder_addv(words, (const char **)second);
  return g_strv_builder_end(words);
}
