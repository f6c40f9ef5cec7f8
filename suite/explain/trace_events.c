#include "suite/explain/trace_events.h"

#include "results/support/error.h"

#include <math.h>
#include <string.h>

// The scanning functions take the place to start, and return the place after what they read, or
// NULL for bad JSON. The window's closing NUL stops each of them.

static inline char *skip_space(char *at) {
  while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
    at++;
  return at;
}

static char *scan_escape(char *at, char **out) {
  static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
  const char *letter = *at ? strchr(letters, *at) : NULL;
  if (letter) {
    *(*out)++ = meanings[letter - letters];
    return at + 1;
  }
  if (*at++ != 'u')
    return NULL;
  gunichar code = 0;
  for (int i = 0; i < 4; i++, at++) {
    if (!g_ascii_isxdigit(*at))
      return NULL;
    code = code * 16 + g_ascii_xdigit_value(*at);
  }
  // LLVM escapes only control characters, so surrogate pairs are not worth joining.
  *out += g_unichar_to_utf8(code && g_unichar_validate(code) ? code : 0xFFFD, *out);
  return at;
}

// Decodes the string where it lies.
static inline char *scan_string(char *at, char **text) {
  if (*at != '"')
    return NULL;
  *text = ++at;
  at += strcspn(at, "\"\\");
  char *out = at;
  while (*at != '"') {
    if (*at == '\\')
      at = scan_escape(at + 1, &out);
    else if (*at)
      *out++ = *at++;
    else
      return NULL;
    if (!at)
      return NULL;
  }
  *out = '\0';
  return at + 1;
}

static inline char *skip_string(char *at) {
  for (at++; *at != '"'; at++) {
    at += *at == '\\';
    if (!*at)
      return NULL;
  }
  return at + 1;
}

static char *skip_value(char *at) {
  char *start = at;
  for (gsize depth = 0; at && *at;) {
    if (depth == 0 && (*at == ',' || *at == '}' || *at == ']'))
      return at == start ? NULL : at;
    depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
    at = *at == '"' ? skip_string(at) : at + 1;
  }
  return NULL;
}

// Whole numbers, which is all that LLVM writes, take the short way.
static inline char *scan_number(char *at, double *number) {
  char *end = at;
  guint64 whole = 0;
  while (*end >= '0' && *end <= '9' && end - at < 18)
    whole = whole * 10 + (*end++ - '0');
  if (end > at && (*end == ',' || *end == '}')) {
    *number = (double)whole;
    return end;
  }
  *number = g_ascii_strtod(at, &end);
  return end > at ? end : skip_value(at);
}

// Keys are compared where they lie, with their closing quote, in a few instructions each.
#define IS_KEY(key, literal) (memcmp(key, literal "\"", sizeof(literal)) == 0)

// Reads `{"key":` or `,"key":`. After the closing brace `key` is NULL.
static inline char *scan_key(char *at, gboolean is_first, char **key) {
  *key = NULL;
  at = skip_space(at);
  if (!is_first && *at == '}')
    return at + 1;
  if (*at != (is_first ? '{' : ','))
    return NULL;
  at = skip_space(at + 1);
  if (is_first && *at == '}')
    return at + 1;
  *key = at + 1;
  at = *at == '"' ? skip_string(at) : NULL;
  at = at ? skip_space(at) : NULL;
  return at && *at == ':' ? skip_space(at + 1) : NULL;
}

static char *scan_arguments(char *at, TraceEvent *event) {
  char *key;
  for (gboolean is_first = TRUE; at && (at = scan_key(at, is_first, &key)) && key; is_first = FALSE)
    if (IS_KEY(key, "detail") && *at == '"')
      at = scan_string(at, &event->detail);
    else if (IS_KEY(key, "count"))
      at = scan_number(at, &event->count);
    else
      at = skip_value(at);
  return at;
}

static char *scan_event(char *at, TraceEvent *event, gboolean *is_span) {
  char *key, *name = NULL, *type = NULL;
  for (gboolean is_first = TRUE; at && (at = scan_key(at, is_first, &key)) && key; is_first = FALSE)
    if (IS_KEY(key, "ts"))
      at = scan_number(at, &event->start_us);
    else if (IS_KEY(key, "ph"))
      at = scan_string(at, &type);
    else if (IS_KEY(key, "tid"))
      at = scan_number(at, &event->thread);
    else if (IS_KEY(key, "dur"))
      at = scan_number(at, &event->duration_us);
    else if (IS_KEY(key, "name"))
      at = scan_string(at, &name);
    else if (IS_KEY(key, "args") && *at == '{')
      at = scan_arguments(at, event);
    else
      at = skip_value(at);
  event->name = name;
  *is_span = at && name && type && strcmp(type, "X") == 0;
  return at;
}

// Leaves the stream at the bracket that opens the events.
static gboolean find_events(Stream *stream) {
  char *at = skip_space(stream->at), *key;
  for (gboolean is_first = TRUE; *at != '['; is_first = FALSE) {
    at = scan_key(at, is_first, &key);
    if (!at || !key || (!IS_KEY(key, "traceEvents") && !(at = skip_value(at))))
      return FALSE;
  }
  stream->at = at;
  return TRUE;
}

gboolean trace_events_recognise(const Stream *stream) {
  char *at = skip_space(stream->at);
  return (*at == '{' && *skip_space(at + 1) == '"') || (*at == '[' && *skip_space(at + 1) == '{');
}

static gboolean fail_at(const Stream *stream, GError **error) {
  return FAIL(error, ERROR_INPUT,
              "%s is cut short or damaged at byte %" G_GUINT64_FORMAT
              ", or has an event there beyond the limit of %d MiB",
              stream->path, stream_offset(stream), STREAM_PIECE_BYTES >> 20);
}

// Beyond this, microseconds lose their last digits in a double.
static const double LONGEST_US = 4e15;

gboolean trace_events_read(Stream *stream, TraceEventFunction *each, gpointer data,
                           GError **error) {
  if (!find_events(stream))
    return FAIL(error, ERROR_INPUT, "%s is no time trace: it has no traceEvents array",
                stream->path);
  if (*skip_space(stream->at + 1) == ']')
    return TRUE;
  do {
    stream->at++;
    if (!stream_fill(stream, error))
      return FALSE;
    TraceEvent event = {.start_us = NAN, .duration_us = NAN, .count = NAN};
    gboolean is_span;
    char *end = scan_event(stream->at, &event, &is_span);
    gboolean is_sane = event.start_us >= 0 && event.duration_us >= 0 && isfinite(event.thread) &&
                       event.start_us + event.duration_us < LONGEST_US;
    if (!end || (is_span && !is_sane))
      return fail_at(stream, error);
    stream->at = skip_space(end);
    if (is_span && !each(&event, data, error))
      return FALSE;
  } while (*stream->at == ',');
  return *stream->at == ']' || fail_at(stream, error);
}
