#include "suite/explain/stream.h"

#include "results/support/error.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER_BYTES = 4 * STREAM_PIECE_BYTES, BLOCK_BYTES = STREAM_PIECE_BYTES / 16 };

// About 45 seconds of reading a time trace.
static constexpr guint64 DEFAULT_MAX_BYTES = 16ULL << 30;

static gboolean fail_to_read(const Stream *stream, GError **error) {
  int cause = archive_errno(stream->archive);
  return FAIL(error, ERROR_INPUT, "cannot read %s: %s", stream->path,
              cause == EISDIR ? g_strerror(cause) : archive_error_string(stream->archive));
}

Stream *stream_open(const char *path, GError **error) {
  g_autoptr(Stream) stream = g_new0(Stream, 1);
  stream->path = path;
  // Not archive_read_open_filename(), which reads a pipe to its end on closing.
  if ((stream->fd = open(path, O_RDONLY | O_CLOEXEC)) < 0)
    return FAIL_NULL(error, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
  stream->max_bytes = DEFAULT_MAX_BYTES;
  stream->at = stream->end = stream->buffer = g_malloc0(BUFFER_BYTES + STREAM_SLACK_BYTES);
  struct archive *archive = stream->archive = archive_read_new();
  archive_read_support_filter_gzip(archive);
  archive_read_support_filter_xz(archive);
  archive_read_support_filter_zstd(archive);
  archive_read_support_format_empty(archive);
  archive_read_support_format_raw(archive);
  struct archive_entry *entry;
  int status = archive_read_open_fd(archive, stream->fd, BLOCK_BYTES);
  if (status == ARCHIVE_OK)
    status = archive_read_next_header(archive, &entry);
  if (status < ARCHIVE_OK) {
    fail_to_read(stream, error);
    return NULL;
  }
  stream->has_ended = status == ARCHIVE_EOF;
  if (!stream_fill(stream, error))
    return NULL;
  if (g_str_has_prefix(stream->at, "\uFEFF"))
    stream->at += strlen("\uFEFF");
  return g_steal_pointer(&stream);
}

void stream_free(Stream *stream) {
  if (!stream)
    return;
  archive_read_free(stream->archive);
  if (stream->fd >= 0)
    close(stream->fd);
  g_free(stream->buffer);
  g_free(stream);
}

gboolean stream_fill(Stream *stream, GError **error) {
  gsize length = stream->end - stream->at;
  if (stream->has_ended || length >= STREAM_PIECE_BYTES)
    return TRUE;
  stream->buffer_offset = stream_offset(stream);
  stream->at = memmove(stream->buffer, stream->at, length);
  while (length < BUFFER_BYTES && !stream->has_ended) {
    la_ssize_t count =
        archive_read_data(stream->archive, stream->buffer + length, BUFFER_BYTES - length);
    if (count < 0)
      return fail_to_read(stream, error);
    stream->has_ended = count == 0;
    length += count;
  }
  stream->end = stream->buffer + length;
  *stream->end = '\0';
  return stream->buffer_offset + length <= stream->max_bytes ||
         FAIL(error, ERROR_INPUT, "%s is larger than the limit of %" G_GUINT64_FORMAT " MiB",
              stream->path, stream->max_bytes >> 20);
}

char *stream_line(Stream *stream, GError **error) {
  if (!stream_fill(stream, error) || stream->at == stream->end)
    return NULL;
  char *line = stream->at;
  char *end = line;
  while (!*(end += strcspn(end, "\r\n")) && end < stream->end)
    *end++ = ' ';
  if (end == stream->end && !stream->has_ended)
    return FAIL_NULL(error, ERROR_INPUT, "%s has a line longer than the limit of %d MiB",
                     stream->path, STREAM_PIECE_BYTES >> 20);
  stream->at = MIN(end + 1, stream->end);
  *end = '\0';
  return line;
}

gboolean stream_is_spent(const Stream *stream) {
  return stream->has_ended && stream->at == stream->end;
}

guint64 stream_offset(const Stream *stream) {
  return stream->buffer_offset + (stream->at - stream->buffer);
}
