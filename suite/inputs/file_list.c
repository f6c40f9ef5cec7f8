#include "suite/inputs/file_list.h"

#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/key.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

// Hashing this much takes some 20 ms.
enum { LARGE_TREE_BYTES = 4 << 20 };

// Returns 0 or an errno.
static int copy_open_file(int from, const char *target) {
  struct stat status;
  if (fstat(from, &status) != 0)
    return errno;
  int to = open(target, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, (status.st_mode & 0111) | 0666);
  if (to < 0)
    return errno;
  ssize_t sent;
  do
    sent = sendfile(to, from, NULL, 1 << 30);
  while (sent > 0);
  int failure = sent < 0 ? errno : 0;
  return close(to) != 0 ? errno : failure;
}

static gboolean copy_file(const char *source, const char *target, GError **error) {
  int from = open(source, O_RDONLY | O_CLOEXEC);
  int failure = from < 0 ? errno : copy_open_file(from, target);
  if (from >= 0)
    close(from);
  return !failure ||
         FAIL(error, ERROR_FAILED, "cannot copy %s to %s: %s", source, target, g_strerror(failure));
}

gboolean file_list_copy(const char *from, const char *const *files, const char *to,
                        GError **error) {
  for (; *files; files++) {
    g_autofree char *source = g_build_filename(from, *files, NULL);
    g_autofree char *target = g_build_filename(to, *files, NULL);
    if (!parent_make(target, error) || !copy_file(source, target, error))
      return FALSE;
  }
  return TRUE;
}

char *file_list_hash_contents(const char *root, const char *const *files, GError **error) {
  g_autoptr(Key) key = key_new("tree 1");
  for (; *files; files++) {
    g_autofree char *path = g_build_filename(root, *files, NULL);
    key_add(key, "name", *files);
    if (!key_add_file(key, "contents", path, error))
      return NULL;
  }
  return key_finish(key);
}

// The name under which a large tree's digest is remembered; NULL for a small tree.
static char *hash_stamps(const char *root, const char *const *files) {
  g_autoptr(Key) key = key_new("tree stamps 1");
  gint64 bytes = 0;
  for (; *files; files++) {
    g_autofree char *path = g_build_filename(root, *files, NULL);
    struct stat status = {0};
    stat(path, &status);
    bytes += status.st_size;
    // Not key_add_stamp(): tools that copy or unpack can set the time that it goes by.
    g_autofree char *stamp = g_strdup_printf("%ld %ld.%09ld", status.st_size, status.st_ctim.tv_sec,
                                             status.st_ctim.tv_nsec);
    key_add(key, path, stamp);
  }
  return bytes >= LARGE_TREE_BYTES ? key_finish(key) : NULL;
}

char *file_list_digest(const char *root, const char *const *files, const char *memory,
                       GError **error) {
  g_autofree char *stamps = hash_stamps(root, files);
  if (!stamps)
    return file_list_hash_contents(root, files, error);
  g_autofree char *path = g_build_filename(memory, stamps, NULL);
  g_autofree char *known = NULL;
  if (g_file_get_contents(path, &known, NULL, NULL) && strlen(known) == strlen(stamps))
    return g_steal_pointer(&known);
  g_autofree char *digest = file_list_hash_contents(root, files, error);
  if (!digest || !folder_make(memory, error) || !file_put(path, digest, -1, 0666, error))
    return NULL;
  return g_steal_pointer(&digest);
}

static void match_on_machine(const char *word, GPtrArray *matches) {
  glob_t found = {0};
  if (g_file_test(word, G_FILE_TEST_EXISTS))
    g_ptr_array_add(matches, g_strdup(word));
  else if (glob(word, 0, NULL, &found) == 0)
    for (gsize i = 0; i < found.gl_pathc; i++)
      g_ptr_array_add(matches, g_strdup(found.gl_pathv[i]));
  globfree(&found);
}

static void match_among(const char *const *files, const char *word, GPtrArray *matches) {
  for (; *files; files++)
    if (fnmatch(word, *files, FNM_PATHNAME | FNM_LEADING_DIR) == 0)
      g_ptr_array_add(matches, g_strdup(*files));
}

static char **without_repeats(const GPtrArray *paths) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
  for (guint i = 0; i < paths->len; i++)
    if (g_hash_table_add(seen, paths->pdata[i]))
      g_strv_builder_add(kept, paths->pdata[i]);
  return g_strv_builder_end(kept);
}

char **file_list_match(const char *const *files, const char *const *words, GError **error) {
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  for (const char *const *file = files; *file; file++)
    g_hash_table_add(names, (gpointer)*file);
  g_autoptr(GPtrArray) matches = g_ptr_array_new_with_free_func(g_free);
  for (; *words; words++) {
    guint before = matches->len;
    if (g_path_is_absolute(*words))
      match_on_machine(*words, matches);
    else if (g_hash_table_contains(names, *words))
      g_ptr_array_add(matches, g_strdup(*words));
    else
      match_among(files, *words, matches);
    if (matches->len == before)
      return FAIL_NULL(error, ERROR_INPUT, "no file matches '%s'", *words);
  }
  return without_repeats(matches);
}
