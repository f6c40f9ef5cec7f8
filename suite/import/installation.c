#include "suite/import/installation.h"

#include "corpora/manifest.h"
#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/text.h"
#include "suite/inputs/file_list.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

// nullptr where the directory is unreadable, or has a .git, which folder_files() skips.
static char *compute_digest(const char *directory) {
  g_autofree char *git_path = g_build_filename(directory, ".git", nullptr);
  g_auto(GStrv) files =
      g_file_test(git_path, G_FILE_TEST_EXISTS) ? nullptr : folder_files(directory, nullptr);
  return files ? file_list_hash_contents(directory, CONST_STRV(files), nullptr) : nullptr;
}

// Outside the workload, where a file would change the version of its cases.
static char *get_digest_path(const Context *context, const char *directory) {
  g_autofree char *name = g_path_get_basename(directory);
  return g_build_filename(context->home, "import-digests", name, nullptr);
}

static bool is_unmodified(const Context *context, const char *directory) {
  g_autofree char *path = get_digest_path(context, directory);
  g_autofree char *recorded_digest = nullptr;
  if (!g_file_get_contents(path, &recorded_digest, nullptr, nullptr))
    return false;
  g_autofree char *digest = compute_digest(directory);
  return g_strcmp0(digest, recorded_digest) == 0;
}

static bool record_digest(const Context *context, const char *directory, GError **error) {
  g_autofree char *path = get_digest_path(context, directory);
  g_autofree char *digest = compute_digest(directory);
  return !digest || (parent_make(path, error) && file_replace(path, digest, error));
}

static bool move_to_backup(Context *context, const char *directory, GError **error) {
  g_autofree char *name = g_path_get_basename(directory);
  g_autofree char *suffix = g_uuid_string_random();
  g_autofree char *backup = g_strdup_printf("%s/replaced/%s-%.8s", context->home, name, suffix);
  if (!parent_make(backup, error) || !path_rename(directory, backup, error))
    return false;
  progress_note(context->progress, "The replaced workload may hold your edits, and is kept in %s",
                backup);
  return true;
}

static bool replace_workload(Context *context, const Draft *draft, const char *directory,
                             GError **error) {
  if (!is_unmodified(context, directory))
    return move_to_backup(context, directory, error) &&
           path_rename(draft->folder, directory, error);
  return renameat2(AT_FDCWD, draft->folder, AT_FDCWD, directory, RENAME_EXCHANGE) == 0 ||
         FAIL(error, ERROR_FAILED, "cannot replace %s (%s): remove it first", directory,
              g_strerror(errno));
}

bool installation_publish(Context *context, const Draft *draft, const char *directory,
                          bool replaces, GError **error) {
  if (!g_file_test(directory, G_FILE_TEST_EXISTS))
    return path_rename(draft->folder, directory, error) && record_digest(context, directory, error);
  if (draft_equals(draft, directory))
    return record_digest(context, directory, error);
  if (!manifest_is_imported(directory))
    return FAIL(error, ERROR_INPUT,
                "%s was not made by import, so it is never replaced: choose another --name",
                directory);
  if (!replaces)
    return FAIL(error, ERROR_INPUT,
                "%s holds another workload already: choose another --name, or give --replace",
                directory);
  return replace_workload(context, draft, directory, error) &&
         record_digest(context, directory, error);
}
