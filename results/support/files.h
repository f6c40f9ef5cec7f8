// Files, folders and locks, for caches whose entries appear whole or not at all: take the entry's
// lock, fill a fresh ENTRY.part, and rename it. A killed run's part is cleared by the next.
#pragma once

#include <glib.h>

// Makes a folder and its parents.
gboolean folder_make(const char *path, GError **error);
// Makes the folder that `path` is to be in.
gboolean parent_make(const char *path, GError **error);

// Makes a folder that is empty, whatever was there.
gboolean folder_make_fresh(const char *path, GError **error);
// Removes a file or a folder with all below it, following no link. A missing path is fine.
void path_remove(const char *path);
gboolean path_rename(const char *from, const char *to, GError **error);
// The time since a path last changed; the longest there is, where it is missing.
GTimeSpan path_age(const char *path);
// The size of a file, or of all below a folder.
double path_bytes(const char *path);
// Whether `directory` has an entry `name`.
bool directory_has(const char *directory, const char *name);
// The names in a folder, sorted; none where it cannot be read.
char **folder_list(const char *path);

// The files below a folder, as sorted paths from it. Links are followed, and a .git folder at the
// top is passed over.
char **folder_files(const char *root, GError **error);

// Reads a file, pipe or device to its end, and fails with ERROR_INPUT beyond `max_bytes`. Use it
// for every path that a user names. The result is NUL-terminated; `length` may be nullptr.
[[nodiscard]] char *file_read(const char *path, size_t max_bytes, size_t *length, GError **error);

// Whether `path` is a regular file that is empty, or whose first 4 KiB match the regular expression
// `signature`. A crash can leave a file of ltowatch's empty.
[[nodiscard]] bool file_has_signature(const char *path, const char *signature);
// Fails with ERROR_INPUT unless `path` is missing or file_has_signature().
[[nodiscard]] bool file_check_replaceable(const char *path, const char *signature, GError **error);

// Whether two files hold the same bytes, or neither can be read.
gboolean file_equals(const char *one, const char *other);

// An advisory lock on a file, which is made if need be. It ends with the process, however that
// ends.
typedef struct Lock Lock;
typedef enum { LOCK_MODE_SHARED, LOCK_MODE_WAIT, LOCK_MODE_TRY } LockMode;

// LOCK_MODE_TRY returns NULL with no error where another holds the lock.
Lock *lock_take(const char *path, LockMode mode, GError **error);
void lock_release(Lock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lock, lock_release)

// Replaces a file with no flush and no rename, for one that is made again after a crash.
gboolean file_put(const char *path, const char *bytes, gssize length, int mode, GError **error);
// Like file_put(), but a reader never sees half a file. One writer at a time. The next call clears
// what a kill leaves; after g_file_set_contents() nothing would, so keep that to scratch folders.
gboolean file_replace(const char *path, const char *text, GError **error);
