#include "results/support/files.h"

#include "results/support/error.h"
#include "results/support/order.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

gboolean folder_make(const char *path, GError **error) {
  return g_mkdir_with_parents(path, 0777) == 0 ||
         FAIL(error, ERROR_FAILED, "cannot make the folder %s: %s", path, g_strerror(errno));
}

gboolean folder_make_fresh(const char *path, GError **error) {
  path_remove(path);
  return folder_make(path, error);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk) {
  remove(path);
  return 0;
}

void path_remove(const char *path) {
  nftw(path, remove_entry, 32, FTW_DEPTH | FTW_PHYS);
}

gboolean path_rename(const char *from, const char *to, GError **error) {
  return rename(from, to) == 0 ||
         FAIL(error, ERROR_FAILED, "cannot rename %s to %s: %s", from, to, g_strerror(errno));
}

GTimeSpan path_age(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0)
    return G_MAXINT64;
  return g_get_real_time() - status.st_mtim.tv_sec * G_USEC_PER_SEC - status.st_mtim.tv_nsec / 1000;
}

double path_bytes(const char *path) {
  double bytes = 0;
  FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
  for (const FTSENT *entry; walk && (entry = fts_read(walk));)
    if (entry->fts_info == FTS_F)
      bytes += (double)entry->fts_statp->st_size;
  if (walk)
    fts_close(walk);
  return bytes;
}

bool directory_has(const char *directory, const char *name) {
  g_autofree char *path = g_build_filename(directory, name, NULL);
  return g_file_test(path, G_FILE_TEST_EXISTS);
}

char **folder_list(const char *path) {
  GPtrArray *names = g_ptr_array_new();
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *name; folder && (name = g_dir_read_name(folder));)
    g_ptr_array_add(names, g_strdup(name));
  g_ptr_array_sort(names, compare_texts);
  g_ptr_array_add(names, NULL);
  return (char **)g_ptr_array_free(names, FALSE);
}

struct Lock {
  int fd;
};

Lock *lock_take(const char *path, LockMode mode, GError **error) {
  static const int operations[] = {[LOCK_MODE_SHARED] = LOCK_SH,
                                   [LOCK_MODE_WAIT] = LOCK_EX,
                                   [LOCK_MODE_TRY] = LOCK_EX | LOCK_NB};
  g_autoptr(Lock) lock = g_new(Lock, 1);
  lock->fd = open(path, (mode == LOCK_MODE_SHARED ? O_RDONLY : O_RDWR) | O_CREAT | O_CLOEXEC, 0666);
  if (lock->fd >= 0 && flock(lock->fd, operations[mode]) == 0)
    return g_steal_pointer(&lock);
  if (errno != EWOULDBLOCK)
    error_set(error, ERROR_FAILED, "cannot lock %s: %s", path, g_strerror(errno));
  return NULL;
}

void lock_release(Lock *lock) {
  if (lock && lock->fd >= 0)
    close(lock->fd);
  g_free(lock);
}

gboolean file_put(const char *path, const char *bytes, gssize length, int mode, GError **error) {
  // Writing in place, GLib 2.74 leaves the end of a longer file standing.
  unlink(path);
  return g_file_set_contents_full(path, bytes, length, G_FILE_SET_CONTENTS_NONE, mode, error);
}

gboolean file_replace(const char *path, const char *text, GError **error) {
  g_autofree char *part = g_strconcat(path, ".part", NULL);
  gboolean is_written = file_put(part, text, -1, 0666, error) && path_rename(part, path, error);
  unlink(part);
  return is_written;
}

gboolean parent_make(const char *path, GError **error) {
  g_autofree char *parent = g_path_get_dirname(path);
  return folder_make(parent, error);
}

static int compare_entries(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FTS, fts_close)

char **folder_files(const char *root, GError **error) {
  char *roots[] = {(char *)root, NULL};
  g_autoptr(FTS) walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);
  if (!walk)
    return FAIL_NULL(error, ERROR_FAILED, "cannot read %s: %s", root, g_strerror(errno));
  g_autoptr(GStrvBuilder) files = g_strv_builder_new();
  for (FTSENT *entry; (entry = fts_read(walk));) {
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
      return FAIL_NULL(error, ERROR_FAILED, "cannot read %s: %s", entry->fts_path,
                       g_strerror(entry->fts_errno));
    if (entry->fts_level == 1 && g_str_equal(entry->fts_name, ".git"))
      fts_set(walk, entry, FTS_SKIP);
    else if (entry->fts_level > 0 && entry->fts_info == FTS_F)
      g_strv_builder_add(files, entry->fts_path + strlen(root) + 1);
  }
  return g_strv_builder_end(files);
}

// Appends at most `max_bytes` of the file to `contents`.
static bool read_prefix(const char *path, size_t max_bytes, GString *contents, GError **error) {
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  char block[64 << 10];
  ssize_t count = fd < 0 ? -1 : 1;
  while (count > 0 && contents->len < max_bytes &&
         (count = read(fd, block, MIN(sizeof block, max_bytes - contents->len))) > 0)
    g_string_append_len(contents, block, count);
  if (count < 0)
    error_set(error, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
  if (fd >= 0)
    close(fd);
  return count >= 0;
}

char *file_read(const char *path, size_t max_bytes, size_t *length, GError **error) {
  g_autoptr(GString) contents = g_string_new(nullptr);
  if (!read_prefix(path, max_bytes + 1, contents, error))
    return nullptr;
  if (contents->len > max_bytes)
    return FAIL_NULL(error, ERROR_INPUT, "%s is larger than the limit of %.4g MiB", path,
                     (double)max_bytes / (1 << 20));
  if (length)
    *length = contents->len;
  return g_string_free(g_steal_pointer(&contents), false);
}

bool file_has_signature(const char *path, const char *signature) {
  g_autoptr(GString) prefix = g_string_new(nullptr);
  return g_file_test(path, G_FILE_TEST_IS_REGULAR) && read_prefix(path, 4096, prefix, nullptr) &&
         (prefix->len == 0 || g_regex_match_simple(signature, prefix->str, G_REGEX_RAW, 0));
}

bool file_check_replaceable(const char *path, const char *signature, GError **error) {
  struct stat status;
  return lstat(path, &status) != 0 || file_has_signature(path, signature) ||
         FAIL(error, ERROR_INPUT,
              "%s was not written by ltowatch for this purpose: move it, or name another path",
              path);
}

static GBytes *file_bytes(const char *path) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
  return file ? g_mapped_file_get_bytes(file) : NULL;
}

gboolean file_equals(const char *one, const char *other) {
  g_autoptr(GBytes) first = file_bytes(one);
  g_autoptr(GBytes) second = file_bytes(other);
  return first && second ? g_bytes_equal(first, second) : !first && !second;
}
