// A window that slides over a file, which may be a pipe, or compressed with gzip, xz or zstd.
#pragma once

#include <glib.h>

// The longest piece, such as a trace event or a line, that is sure to be in the window whole.
// Fuzzers get a tiny one, so that the window slides over their inputs too.
#ifndef STREAM_PIECE_BYTES
#define STREAM_PIECE_BYTES (4 << 20)
#endif
// This much may be read past the window's end, for comparisons of a fixed length.
enum { STREAM_SLACK_BYTES = 16 };

typedef struct {
  const char *path;
  char *at;  // the next byte; readers move it
  char *end; // holds a NUL
  char *buffer;
  gboolean has_ended; // the file has nothing beyond `end`
  guint64 buffer_offset;
  guint64 max_bytes; // after decompression; a reader may lower it
  int fd;
  struct archive *archive;
} Stream;

// `path` must outlive the stream. It starts filled, past any byte-order mark.
Stream *stream_open(const char *path, GError **error);
void stream_free(Stream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stream, stream_free)

// Makes sure that a whole piece, or the rest of the file, follows `at`. Pointers into the window
// are stale afterwards.
gboolean stream_fill(Stream *stream, GError **error);
// The next line without its end (LF or CR), in the window; NULL at the end or with an error. NUL
// bytes in it become spaces.
char *stream_line(Stream *stream, GError **error);
// After the last line: TRUE at the end, FALSE with an error.
gboolean stream_is_spent(const Stream *stream);
guint64 stream_offset(const Stream *stream);
