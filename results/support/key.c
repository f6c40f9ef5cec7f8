#include "results/support/key.h"

#include <string.h>
#include <sys/stat.h>

static void add_bytes(Key *key, const char *tag, const char *bytes, gsize length) {
  g_autofree char *head = g_strdup_printf("%s %zu:", tag, length);
  g_checksum_update(key, (const guchar *)head, -1);
  g_checksum_update(key, (const guchar *)bytes, (gssize)length);
}

Key *key_new(const char *kind) {
  Key *key = g_checksum_new(G_CHECKSUM_SHA256);
  key_add(key, "kind", kind);
  return key;
}

void key_add(Key *key, const char *tag, const char *text) {
  add_bytes(key, tag, text, text ? strlen(text) : 0);
}

void key_add_strv(Key *key, const char *tag, const char *const *texts) {
  for (; texts && *texts; texts++)
    key_add(key, tag, *texts);
}

gboolean key_add_file(Key *key, const char *tag, const char *path, GError **error) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
  if (file)
    add_bytes(key, tag, g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
  return file != NULL;
}

void key_add_stamp(Key *key, const char *tag, const char *path) {
  struct stat status = {0};
  stat(path, &status);
  g_autofree char *stamp = g_strdup_printf("%ld %ld.%09ld", status.st_size, status.st_mtim.tv_sec,
                                           status.st_mtim.tv_nsec);
  key_add(key, tag, stamp);
}

char *key_finish(Key *key) {
  return g_strndup(g_checksum_get_string(key), 24);
}

bool key_is_in_name(const char *name, const char *suffix) {
  g_autofree char *escaped = g_regex_escape_string(suffix, -1);
  g_autofree char *pattern = g_strdup_printf("(^|-)[0-9a-f]{24}%s\\z", escaped);
  return g_regex_match_simple(pattern, name, G_REGEX_RAW, 0);
}
