#include "suite/toolchain/shelf.h"

#include "results/support/error.h"
#include "results/support/key.h"
#include "results/support/order.h"
#include "suite/process/scratch.h"
#include "suite/toolchain/tarball.h"

#include <errno.h>
#include <stdio.h>
#include <utime.h>

#define TARBALL "toolchain.tar.zst"
#define CHECKSUM "checksum"

// A folder in which an entry is put together, on the same file system as its final place.
typedef struct {
  Scratch *scratch;
  char *path;
} Draft;

static void draft_clear(Draft *draft) {
  scratch_free(draft->scratch);
  g_free(draft->path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

static gboolean draft_begin(Draft *draft, const char *parent, GError **error) {
  if (!folder_make(parent, error) || !(draft->scratch = scratch_new(parent, error)))
    return FALSE;
  draft->path = g_build_filename(scratch_path(draft->scratch), "entry", NULL);
  return folder_make(draft->path, error);
}

// Whoever loses a race has made the same entry as the winner.
static gboolean draft_publish(const Draft *draft, const char *checksum, const char *entry,
                              GError **error) {
  g_autofree char *checksum_path = g_build_filename(draft->path, CHECKSUM, NULL);
  g_autofree char *lock_path = g_build_filename(draft->path, "lock", NULL);
  if (!g_file_set_contents(checksum_path, checksum, -1, error) ||
      !g_file_set_contents(lock_path, "", 0, error))
    return FALSE;
  return rename(draft->path, entry) == 0 || errno == ENOTEMPTY || errno == EEXIST ||
         FAIL(error, ERROR_FAILED, "cannot add %s: %s", entry, g_strerror(errno));
}

// Renaming comes first, so that nobody sees half an entry.
static gboolean discard(const char *entry) {
  g_autofree char *parent = g_path_get_dirname(entry);
  g_auto(Draft) draft = {0};
  return draft_begin(&draft, parent, NULL) && rename(entry, draft.path) == 0;
}

// MD5 is for damage, not for forgery, and takes a third of SHA-256's time.
static char *tarball_checksum(const char *entry) {
  g_autofree char *path = g_build_filename(entry, TARBALL, NULL);
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
  g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : g_bytes_new(NULL, 0);
  return g_compute_checksum_for_bytes(G_CHECKSUM_MD5, bytes);
}

// Sizes and times of change, since a copy is checked at every use.
static char *copy_checksum(const char *copy) {
  g_autoptr(Key) key = key_new("toolchain copy 1");
  g_autofree char *bin = g_build_filename(copy, "bin", NULL);
  g_auto(GStrv) names = folder_list(bin);
  for (char **name = names; *name; name++) {
    g_autofree char *path = g_build_filename(bin, *name, NULL);
    key_add_stamp(key, *name, path);
  }
  g_autofree char *reads = g_build_filename(copy, SHELF_READS, NULL);
  key_add_stamp(key, SHELF_READS, reads);
  return key_finish(key);
}

static gboolean is_sound(const char *folder, char *(*compute)(const char *folder)) {
  g_autofree char *path = g_build_filename(folder, CHECKSUM, NULL);
  g_autofree char *recorded = NULL;
  g_autofree char *actual = compute(folder);
  return g_file_get_contents(path, &recorded, NULL, NULL) && g_str_equal(recorded, actual);
}

gboolean shelf_put(const char *shelf, const char *key, const char *folder, const char *const *paths,
                   GError **error) {
  g_auto(Draft) draft = {0};
  if (!draft_begin(&draft, shelf, error))
    return FALSE;
  g_autofree char *tarball = g_build_filename(draft.path, TARBALL, NULL);
  if (!tarball_pack(tarball, folder, paths, error))
    return FALSE;
  g_autofree char *checksum = tarball_checksum(draft.path);
  g_autofree char *entry = g_build_filename(shelf, key, NULL);
  return draft_publish(&draft, checksum, entry, error);
}

gboolean shelf_has(const char *shelf, const char *copies, const char *key) {
  g_autofree char *entry = g_build_filename(shelf, key, NULL);
  g_autofree char *copy = g_build_filename(copies, key, NULL);
  return g_file_test(entry, G_FILE_TEST_EXISTS) || g_file_test(copy, G_FILE_TEST_EXISTS);
}

static Lock *lock_entry(const char *entry, LockMode mode) {
  g_autofree char *path = g_build_filename(entry, "lock", NULL);
  return lock_take(path, mode, NULL);
}

static void use(const char *entry, GPtrArray *locks) {
  g_ptr_array_add(locks, lock_entry(entry, LOCK_MODE_SHARED));
  utime(entry, NULL);
}

static gboolean unpack(const char *entry, const char *copies, const char *copy, GPtrArray *locks,
                       GError **error) {
  g_auto(Draft) draft = {0};
  g_autofree char *tarball = g_build_filename(entry, TARBALL, NULL);
  if (!draft_begin(&draft, copies, error) || !tarball_unpack(tarball, draft.path, error))
    return FALSE;
  g_autofree char *checksum = copy_checksum(draft.path);
  if (!draft_publish(&draft, checksum, copy, error))
    return FALSE;
  use(copy, locks);
  return TRUE;
}

gboolean shelf_take(const char *shelf, const char *copies, const char *key, GPtrArray *locks,
                    gboolean *is_found, GError **error) {
  g_autofree char *entry = g_build_filename(shelf, key, NULL);
  g_autofree char *copy = g_build_filename(copies, key, NULL);
  use(entry, locks);
  use(copy, locks);
  gboolean has_copy = g_file_test(copy, G_FILE_TEST_EXISTS);
  *is_found = has_copy && is_sound(copy, copy_checksum);
  if (*is_found)
    return TRUE;
  if (has_copy)
    discard(copy);
  if (!g_file_test(entry, G_FILE_TEST_EXISTS))
    return TRUE;
  *is_found = is_sound(entry, tarball_checksum);
  if (*is_found)
    return unpack(entry, copies, copy, locks, error);
  return discard(entry) ||
         FAIL(error, ERROR_FAILED, "%s is damaged, and only its owner can remove it", entry);
}

typedef struct {
  char *path;
  GTimeSpan age;
  double bytes;
} Entry;

static void entry_clear(gpointer entry) {
  g_free(((Entry *)entry)->path);
}

static int oldest_first(gconstpointer a, gconstpointer b) {
  GTimeSpan first = ((const Entry *)a)->age, second = ((const Entry *)b)->age;
  return COMPARE(second, first);
}

static GArray *list_entries(const char *folder) {
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  g_array_set_clear_func(entries, entry_clear);
  g_auto(GStrv) names = folder_list(folder);
  for (char **name = names; *name; name++) {
    g_autofree char *path = g_build_filename(folder, *name, NULL);
    // Drafts are left only by a host that went down. Whatever else is here is not ours.
    if (g_regex_match_simple("^ltowatch-[0-9a-f-]{13}$", *name, 0, 0) &&
        path_age(path) > G_TIME_SPAN_DAY)
      path_remove(path);
    if (key_is_in_name(*name, "") && directory_has(path, CHECKSUM) &&
        (directory_has(path, TARBALL) || directory_has(path, SHELF_READS))) {
      Entry entry = {g_strdup(path), path_age(path), path_bytes(path)};
      g_array_append_val(entries, entry);
    }
  }
  g_array_sort(entries, oldest_first);
  return entries;
}

ShelfTally shelf_trim(const char *folder, double cap_bytes) {
  g_autoptr(GArray) entries = list_entries(folder);
  ShelfTally tally = {.kept = entries->len};
  for (guint i = 0; i < entries->len; i++)
    tally.kept_bytes += g_array_index(entries, Entry, i).bytes;
  for (guint i = 0; i < entries->len && tally.kept_bytes > cap_bytes; i++) {
    const Entry *entry = &g_array_index(entries, Entry, i);
    g_autoptr(Lock) lock = lock_entry(entry->path, LOCK_MODE_TRY);
    if (lock && discard(entry->path))
      tally = (ShelfTally){tally.kept - 1, tally.removed + 1, tally.kept_bytes - entry->bytes,
                           tally.removed_bytes + entry->bytes};
  }
  return tally;
}
