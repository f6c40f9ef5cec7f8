// Each tree has a git folder of its own, `tree`/git, for its index. As in a
// linked work tree, everything else comes from the repository that `commondir` names.
#include "bisect/trim.h"
#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/text.h"
#include "suite/source/git.h"
#include "suite/source/source.h"

static gboolean write_file(const char *folder, const char *name, const char *text, GError **error) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  return file_put(path, text, -1, 0666, error);
}

static void remove_file(const char *folder, const char *name) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  path_remove(path);
}

static gboolean prepare(const Git *git, const char *shared, const char *commit, GError **error) {
  remove_file(git->git_dir, "index.lock");
  return folder_make(git->git_dir, error) && folder_make(git->work_tree, error) &&
         write_file(git->git_dir, "moving", "", error) &&
         write_file(git->git_dir, "commondir", shared, error) &&
         write_file(git->git_dir, "HEAD", commit, error);
}

static gboolean read_tree(const Git *git, const char *files, GError **error) {
  return git_do(git, STRV("read-tree", "--reset", "-u", files), error);
}

gboolean source_checkout(const char *git_dir, const char *commit, const char *const *paths,
                         const char *tree, GError **error) {
  g_autofree char *own = g_build_filename(tree, "git", NULL);
  g_autofree char *source = g_build_filename(tree, "source", NULL);
  g_autofree char *moving = g_build_filename(own, "moving", NULL);
  gboolean was_interrupted = g_file_test(moving, G_FILE_TEST_EXISTS);
  Git git = {own, source};
  g_autofree char *files = trim_commit(git_dir, commit, paths, error);
  if (!files || !prepare(&git, git_dir, commit, error))
    return FALSE;
  g_autoptr(GError) failure = NULL;
  if (!read_tree(&git, files, &failure) && !git_do(&git, STRV("ls-files", ".none"), NULL)) {
    // The index is damaged. Without it every file is written again, and ccache bears the cost.
    remove_file(own, "index");
    was_interrupted = TRUE;
    g_clear_error(&failure);
    read_tree(&git, files, &failure);
  }
  if (failure)
    return FAIL(error, ERROR_FAILED, "cannot check out %.10s%s: %s", commit,
                strstr(failure->message, "promisor")
                    ? "; the clone is partial, and its missing files cannot be fetched"
                    : "",
                failure->message);
  // No index knows of the new files that an interrupted checkout wrote, and LLVM's CMake refuses a
  // folder with a stray source file.
  if (was_interrupted && !git_do(&git, STRV("clean", "-q", "-d", "-x", "--force"), error))
    return FALSE;
  path_remove(moving);
  return TRUE;
}
