// Makes a commit of the clone's work tree.
#include "suite/source/source.h"

#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/text.h"
#include "suite/process/scratch.h"
#include "suite/source/git.h"

#include <fcntl.h>
#include <sys/stat.h>

// git trusts an entry only if the index is newer than the file, so the copy keeps its date.
static gboolean copy_index(const char *git_dir, const char *copy, GError **error) {
  g_autofree char *path = g_build_filename(git_dir, "index", NULL);
  struct stat status;
  if (stat(path, &status) != 0)
    return TRUE;
  g_autofree char *bytes = NULL;
  gsize size;
  if (!g_file_get_contents(path, &bytes, &size, error) ||
      !file_put(copy, bytes, (gssize)size, 0600, error))
    return FALSE;
  utimensat(AT_FDCWD, copy, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
  return TRUE;
}

// Runs in the clone, for its ignore and sparse rules, but with an index and objects of our own.
static char *write_work_tree(History *history, GError **error) {
  g_autoptr(Scratch) scratch = scratch_new(NULL, error);
  if (!scratch)
    return NULL;
  g_autofree char *index = g_strdup_printf("GIT_INDEX_FILE=%s/index", scratch_path(scratch));
  g_autofree char *objects =
      g_strdup_printf("GIT_OBJECT_DIRECTORY=%s/objects", history_git_dir(history));
  Git git = {history_clone_git_dir(history), history_clone_work_tree(history),
             .variables = STRV(index, objects,
                               "GIT_CONFIG_PARAMETERS='core.splitIndex=false' "
                               "'core.fsmonitor=false' 'core.hooksPath=/dev/null'")};
  return copy_index(git.git_dir, strchr(index, '=') + 1, error) &&
                 git_do(&git, STRV("add", "--all", "--sparse"), error)
             ? git_run(&git, STRV("write-tree", "--missing-ok"), error)
             : NULL;
}

char *source_snapshot(Context *context, GError **error) {
  History *history = source_history(context, error);
  if (history && !history_clone_work_tree(history))
    return FAIL_NULL(error, ERROR_INPUT, "WORKTREE needs a work tree, and the clone %s is bare",
                     history_clone_git_dir(history));
  g_autofree char *head = history ? history_resolve(history, "HEAD", error) : NULL;
  g_autofree char *head_tree = head ? history_tree(history, head, error) : NULL;
  g_autofree char *tree = head_tree ? write_work_tree(history, error) : NULL;
  if (!tree)
    return NULL;
  return g_str_equal(tree, head_tree)
             ? g_steal_pointer(&head)
             : history_commit_tree(history, tree, head, "Uncommitted changes", error);
}
