#include "suite/progress.h"

#include "results/support/text.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

// Often enough to show life in a bot's log, seldom enough that an hour's build stays readable.
static const gint64 plain_interval = 10 * G_TIME_SPAN_SECOND;

struct Progress {
  gboolean is_terminal;
  gboolean is_drawn;
  gint64 printed_at;
  char *heading;
};

Progress *progress_new(void) {
  Progress *progress = g_new0(Progress, 1);
  progress->is_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
  return progress;
}

void progress_free(Progress *progress) {
  progress_clear(progress);
  progress_heading(progress, NULL);
  g_free(progress);
}

void progress_clear(Progress *progress) {
  if (progress && progress->is_drawn) {
    fputs("\r\033[K", stderr);
    progress->is_drawn = FALSE;
  }
}

void progress_heading(Progress *progress, const char *heading) {
  if (progress) {
    g_free(progress->heading);
    progress->heading = g_strdup(heading);
  }
}

static void draw(Progress *progress, const char *line) {
  struct winsize size = {0};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  glong room = (size.ws_col > 0 ? size.ws_col : 80) - 1;
  const char *end = g_utf8_offset_to_pointer(line, MIN(room, g_utf8_strlen(line, -1)));
  fprintf(stderr, "\r%.*s\033[K", (int)(end - line), line);
  progress->is_drawn = TRUE;
}

void progress_status(Progress *progress, const char *format, ...) {
  gint64 now = g_get_monotonic_time();
  if (!progress || (!progress->is_terminal && progress->printed_at &&
                    now - progress->printed_at < plain_interval))
    return;
  progress->printed_at = now;
  g_autoptr(GString) text = g_string_new(progress->heading);
  if (text->len > 0)
    g_string_append(text, " | ");
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(text, format, arguments);
  va_end(arguments);
  g_autofree char *line = text_printable(text->str);
  if (progress->is_terminal)
    draw(progress, line);
  else
    fprintf(stderr, "%s\n", line);
}

void progress_note(Progress *progress, const char *format, ...) {
  if (!progress)
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *line = text_printable(text);
  progress_clear(progress);
  fprintf(stderr, "%s\n", line);
}
