#include "corpora/import/library.h"

#include "results/support/error.h"

#include <limits.h>
#include <string.h>

enum { MAGIC_BYTES = 8, HEADER_BYTES = 60, NAME_BYTES = 16, SIZE_AT = 48, SIZE_BYTES = 10 };

typedef struct {
  const char *bytes;
  gsize length;
} Span;

gboolean library_has_magic(const char *bytes, gsize length) {
  return length >= MAGIC_BYTES && (memcmp(bytes, "!<arch>\n", MAGIC_BYTES) == 0 ||
                                   memcmp(bytes, "!<thin>\n", MAGIC_BYTES) == 0);
}

static guint64 field_number(const char *field, gsize width) {
  g_autofree char *text = g_strndup(field, width);
  return g_ascii_strtoull(text, NULL, 10);
}

// GNU keeps a long name in the table of names. BSD keeps it before the member's own bytes.
static char *member_name(const char *header, Span names, Span *member) {
  if (memcmp(header, "#1/", 3) == 0) {
    gsize length = MIN(field_number(header + 3, NAME_BYTES - 3), member->length);
    *member = (Span){member->bytes + length, member->length - length};
    return g_strndup(member->bytes - length, MIN(length, PATH_MAX));
  }
  Span text = {header, NAME_BYTES};
  if (*header == '/') {
    gsize offset = MIN(field_number(header + 1, NAME_BYTES - 1), names.length);
    text = (Span){names.bytes + offset, MIN(names.length - offset, PATH_MAX)};
  }
  char *name = g_strndup(text.bytes, text.length);
  name[strcspn(name, "\n")] = '\0';
  if (g_str_has_suffix(g_strchomp(name), "/"))
    name[strlen(name) - 1] = '\0';
  return name;
}

gboolean library_walk(const char *bytes, gsize length, MemberFunction *each, gpointer data,
                      GError **error) {
  gboolean is_thin = bytes[2] == 't';
  Span names = {"", 0};
  for (gsize at = MAGIC_BYTES; at + HEADER_BYTES <= length; at += at % 2) {
    const char *header = bytes + at;
    at += HEADER_BYTES;
    gboolean is_table = header[0] == '/' && !g_ascii_isdigit(header[1]);
    Span member = {bytes + at,
                   is_thin && !is_table ? 0 : field_number(header + SIZE_AT, SIZE_BYTES)};
    if (member.length > length - at)
      return FAIL(error, ERROR_INPUT, "the library is damaged or cut short");
    at += member.length;
    if (is_table) {
      names = header[1] == '/' ? member : names;
      continue;
    }
    g_autofree char *name = member_name(header, names, &member);
    if (!g_str_has_prefix(name, "__.SYMDEF") &&
        !each(name, is_thin ? NULL : member.bytes, member.length, data, error))
      return FALSE;
  }
  return TRUE;
}
