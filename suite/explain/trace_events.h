// Reads the events of a Chrome trace one at a time. cJSON would need a tree, several times the size
// of the file, and is too slow for one event at a time.
#pragma once

#include "suite/explain/stream.h"

// A complete span (`ph` "X"). Its texts last until the callback returns.
typedef struct {
  const char *name;
  char *detail; // or NULL; the callback may change it
  double thread;
  double start_us, duration_us;
  double count; // of a `Total X` event; else NAN
} TraceEvent;

typedef gboolean TraceEventFunction(const TraceEvent *event, gpointer data, GError **error);

// Whether the stream starts as a trace does.
gboolean trace_events_recognise(const Stream *stream);
// Takes `{"traceEvents": [...]}` or the bare array.
gboolean trace_events_read(Stream *stream, TraceEventFunction *each, gpointer data, GError **error);
