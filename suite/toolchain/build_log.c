#include "suite/toolchain/build_log.h"

#include "results/support/error.h"
#include "results/support/text.h"

#include <stdio.h>

enum { EXCERPT_LINES = 8 };
static const char failure_start[] = "\n--- This revision does not build:\n";
static const char failure_end[] = "\n--- End of the log.\n";

static char *read_from(const char *path, gsize from) {
  g_autofree char *text = NULL;
  gsize length = 0;
  g_file_get_contents(path, &text, &length, NULL);
  return g_strdup(from < length ? text + from : "");
}

gsize build_log_begin_step(const char *path, const char *const *argv) {
  FILE *log = fopen(path, "ae");
  if (!log)
    return 0;
  g_autofree char *command = text_command(argv);
  fprintf(log, "$ %s\n", command);
  long offset = ftell(log);
  fclose(log);
  return (gsize)MAX(offset, 0);
}

char *build_log_state(const char *path, gsize from, double elapsed_seconds) {
  g_autofree char *text = read_from(path, from);
  const char *line = g_strrstr(text, "\n[");
  char *end = NULL;
  guint64 done = line ? g_ascii_strtoull(line + 2, &end, 10) : 0;
  guint64 total = done && *end == '/' ? g_ascii_strtoull(end + 1, NULL, 10) : 0;
  if (total == 0 || done > total)
    return NULL;
  return g_strdup_printf("%lu of %lu, about %s left", done, total,
                         text_seconds(elapsed_seconds * (total - done) / done).text);
}

// The offset of the first line that matches, or -1.
static int find_line(const char *text, const char *pattern) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  int start = -1;
  if (g_regex_match(regex, text, 0, &match))
    g_match_info_fetch_pos(match, 0, &start, NULL);
  while (start > 0 && text[start - 1] != '\n')
    start--;
  return start;
}

gboolean build_log_explain_failure(const char *path, gsize from, GError **error) {
  g_autofree char *text = read_from(path, from);
  // Other output may mention anything: CMake's status lines, warnings and quoted source code.
  int trouble = find_line(
      text, "^(?!-- |\\s*\\d* \\| |.*: (warning|note): ).*(No space left on device|"
            "Disk quota exceeded|Input/output error|Cannot allocate memory|Read-only file system|"
            "Stale file handle|Resource temporarily unavailable|virtual memory exhausted|"
            ": out of memory|^Killed$|: Killed|(Killed|Terminated) signal terminated|"
            "terminated with signal (9|15)|Subprocess (killed|terminated)|interrupted by user)|"
            "^CMake Error.*\\n\\s*Could NOT find Python(3|Interp)\\b|"
            "^CMake Error.*\\n\\s*The (C|C\\+\\+) compiler\\s+.*\\s+is not able to compile");
  int first = find_line(text, "\\berror\\b:|^CMake Error|undefined reference");
  // A log that stops short of the tool's own verdict could not be written: the disk is full.
  gboolean is_ours =
      trouble >= 0 || find_line(text, "^ninja: (build stopped|error)|^CMake Error") < 0;
  const char *start = trouble >= 0 ? text + trouble
                      : first >= 0 ? text + first
                                   : text_last_lines(text, EXCERPT_LINES);
  g_auto(GStrv) lines = g_strsplit(start, "\n", EXCERPT_LINES + 1);
  g_autoptr(GString) excerpt = g_string_new(NULL);
  for (guint i = 0; i < EXCERPT_LINES && lines[i] && lines[i][0] != '['; i++)
    if (*lines[i] && !g_str_has_prefix(lines[i], "ninja: build stopped"))
      g_string_append_printf(excerpt, "%.300s\n", lines[i]);
  return FAIL(error, is_ours ? ERROR_FAILED : ERROR_UNBUILDABLE, "%s%sThe log is %s",
              is_ours ? "the build was stopped by this machine, not by the source:\n" : "",
              excerpt->str, path);
}

void build_log_remember_failure(const char *path, const char *message) {
  FILE *log = fopen(path, "ae");
  if (!log)
    return;
  fprintf(log, "%s%s%s", failure_start, message, failure_end);
  fclose(log);
}

char *build_log_recall_failure(const char *path) {
  g_autofree char *text = read_from(path, 0);
  const char *start = g_strrstr(text, failure_start);
  if (!start || !g_str_has_suffix(start, failure_end))
    return NULL;
  text[strlen(text) - strlen(failure_end)] = '\0';
  return g_strdup_printf("%s\nThis failure is from an earlier build. To retry, delete %s",
                         start + strlen(failure_start), path);
}

bool build_log_is_own(const char *path) {
  g_autofree char *text = read_from(path, 0);
  return g_str_has_prefix(text, "$ cmake -G Ninja ") ||
         g_str_has_prefix(text, "$ ninja -C build ") || g_str_has_prefix(text, failure_start);
}

// Each compile has a line "# SOURCE", followed by a line for each counter that it raised.
char **build_log_list_compiled_sources(const char *ccache_log) {
  g_autofree char *text = read_from(ccache_log, 0);
  g_autoptr(GStrvBuilder) sources = g_strv_builder_new();
  const char *source = "";
  for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
    if (g_str_has_prefix(line, "# "))
      source = line + 2;
    else if (g_strv_contains(STRV("cache_miss", "compile_failed"), line))
      g_strv_builder_add(sources, source);
  return g_strv_builder_end(sources);
}
