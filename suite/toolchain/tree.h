// Build trees, each a folder with source/ and build/. A recipe has two, and more while builds run
// side by side, so that a bisection keeps one at each end of its range and every probe is near one.
#pragma once

#include "results/support/files.h"
#include "results/support/json.h"

typedef struct {
  char *path;
  char *git_dir;
  char *configured; // the commit that it was last configured for, or NULL
  Lock *lock;
} Tree;

// Locks the tree under `root` that is best placed to build `commit`.
Tree *tree_take(const char *root, const char *git_dir, const char *commit, GError **error);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

// Whether CMake must be run to build `commit`. If so, this also makes it forget its options, or a
// commit that changes a default would build as if it did not.
gboolean tree_reset_if_cmake_changed(Tree *tree, const char *commit);
gboolean tree_mark_configured(Tree *tree, const char *commit, GError **error);

// The commits (char *) that the trees under `root` were last configured for, if they have ever
// finished a build.
GPtrArray *trees_list_built_commits(const char *root);
// Removes the trees below `root`, of any recipe, that have been idle for longer than `age`.
void trees_remove_idle(const char *root, GTimeSpan age);
