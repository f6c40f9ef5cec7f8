#include "corpora/import/response.h"

#include "corpora/import/unpack.h"
#include "results/support/error.h"
#include "results/support/text.h"

#include <glib/gstdio.h>
#include <string.h>

// Reads one word from `at`, and returns what follows it; NULL where a quote stays open.
static const char *word_read(const char *at, Quoting quoting, GString *word) {
  char quote = 0;
  for (; *at && (quote || !g_ascii_isspace(*at)); at++) {
    if (quoting == QUOTING_GNU && *at == '\\' && at[1])
      g_string_append_c(word, *++at);
    else if (*at == quote)
      quote = 0;
    else if (!quote && (*at == '"' || (*at == '\'' && quoting == QUOTING_GNU)))
      quote = *at;
    else
      g_string_append_c(word, *at);
  }
  return quote ? NULL : at;
}

// lld records `--sysroot=/` as the option and nothing more, so that its own replay takes the next
// line for the value.
static gboolean lost_its_value(const char *word, const char *rest) {
  rest += strspn(rest, " \t");
  return (!*rest || g_ascii_isspace(*rest)) &&
         g_strv_contains(STRV("--sysroot", "-sysroot", "-L", "--library-path", "-rpath", "--rpath",
                              "-soname", "--soname"),
                         word);
}

bool response_visit(const char *text, Quoting quoting, ResponseVisitor *visit, void *data,
                    GError **error) {
  g_autoptr(GString) word = g_string_new(NULL);
  for (const char *at = text + (strncmp(text, "\uFEFF", 3) == 0 ? 3 : 0); *at;) {
    if (g_ascii_isspace(*at)) {
      at++;
      continue;
    }
    at = word_read(at, quoting, g_string_truncate(word, 0));
    if (!at)
      return FAIL(error, ERROR_INPUT, "a quote is never closed");
    if (word->len > 0 && !(quoting == QUOTING_REPRODUCE && lost_its_value(word->str, at)) &&
        !visit(word->str, data, error))
      return false;
  }
  return true;
}

static GPtrArray *arguments_new(void) {
  return g_ptr_array_new_null_terminated(1, g_free, TRUE);
}

static bool add_argument(const char *argument, void *data, GError **error) {
  GPtrArray *arguments = data;
  if (arguments->len == RESPONSE_LIMIT_ARGUMENTS)
    return FAIL(error, ERROR_INPUT, "response files exceed the limit of %d arguments",
                RESPONSE_LIMIT_ARGUMENTS);
  g_ptr_array_add(arguments, g_strdup(argument));
  return true;
}

char **response_split(const char *text, gsize length, Quoting quoting, GError **error) {
  if (memchr(text, '\0', length))
    return FAIL_NULL(error, ERROR_INPUT, "it is not plain text: save it as UTF-8");
  g_autofree char *copy = g_strndup(text, length);
  g_autoptr(GPtrArray) arguments = arguments_new();
  if (!response_visit(copy, quoting, add_argument, arguments, error))
    return NULL;
  return (char **)g_ptr_array_free(g_steal_pointer(&arguments), FALSE);
}

// `budget` is shared by nested files, which could otherwise multiply one another.
static char **read_within(const char *path, Quoting quoting, gint64 *budget, GError **error) {
  enum { COST_OF_OPENING = 4096 };
  GStatBuf status;
  g_autofree char *text = NULL;
  gsize length;
  char **words = NULL;
  if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    error_set(error, ERROR_INPUT, "there is no such file");
  else if ((*budget -= status.st_size + COST_OF_OPENING) < 0)
    error_set(error, ERROR_INPUT, "response files exceed the limit of %d MB", RESPONSE_LIMIT_MB);
  else if (g_file_get_contents(path, &text, &length, error))
    words = response_split(text, length, quoting, error);
  return words;
}

char **response_read(const char *path, Quoting quoting, GError **error) {
  gint64 budget = RESPONSE_LIMIT_MB * 1000000;
  return read_within(path, quoting, &budget, error);
}

typedef struct {
  const char *folder;
  gboolean is_confined;
  gint64 budget;
  GPtrArray *words;
} Expansion;

static char **read_named(Expansion *expansion, const char *name, guint depth, GError **error) {
  if (depth >= RESPONSE_LIMIT_NESTING)
    return FAIL_NULL(error, ERROR_INPUT, "response files nest deeper than the limit of %d",
                     RESPONSE_LIMIT_NESTING);
  g_autofree char *place = expansion->is_confined ? path_confine(name) : g_strdup(name);
  if (!place)
    return FAIL_NULL(error, ERROR_INPUT, "it points outside the archive");
  g_autofree char *path = g_canonicalize_filename(place, expansion->folder);
  return read_within(path, QUOTING_GNU, &expansion->budget, error);
}

static gboolean expand(Expansion *expansion, const char *const *words, guint depth,
                       GError **error) {
  for (; *words; words++) {
    if (**words != '@') {
      if (!add_argument(*words, expansion->words, error))
        return FALSE;
      continue;
    }
    g_auto(GStrv) inner = read_named(expansion, *words + 1, depth, error);
    if (!inner) {
      g_autofree char *shown = text_printable(*words);
      g_prefix_error(error, "%s: ", shown);
    }
    if (!inner || !expand(expansion, CONST_STRV(inner), depth + 1, error))
      return FALSE;
  }
  return TRUE;
}

char **response_expand(const char *const *words, const char *folder, gboolean is_confined,
                       GError **error) {
  g_autoptr(GPtrArray) all = arguments_new();
  Expansion expansion = {folder, is_confined, RESPONSE_LIMIT_MB * 1000000, all};
  if (!expand(&expansion, words, 0, error))
    return NULL;
  return (char **)g_ptr_array_free(g_steal_pointer(&all), FALSE);
}

char *response_join(const char *const *words) {
  GString *text = g_string_new(NULL);
  for (; *words; words++) {
    const char *quote = strpbrk(*words, " \t\r\n\v\f") || (guchar)words[0][0] > 127 ? "\"" : "";
    g_string_append(text, quote);
    for (const char *at = *words; *at; at++) {
      if (strchr("\\\"'", *at))
        g_string_append_c(text, '\\');
      g_string_append_c(text, *at);
    }
    g_string_append_printf(text, "%s\n", quote);
  }
  return g_string_free(text, FALSE);
}
