// A clone's history, read with libgit2 through ltowatch's own bare repository, which borrows the
// clone's objects and receives every object that we write. Commits are full hashes, as text.
#pragma once

#include <glib.h>

typedef struct History History;

// Brings objects that a partial clone lacks into the repository at `git_dir`.
typedef gboolean (*HistoryFetch)(const char *git_dir, const char *const *hashes, GError **error);

// Opens the clone that holds the folder `path`. Our repository for it is made under `folder`; all
// work trees of one clone share it.
History *history_open(const char *path, const char *folder, HistoryFetch fetch, GError **error);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

// The path of ltowatch's own repository.
const char *history_git_dir(const History *history);
// The clone's git folder, and its work tree, which is NULL for a bare clone.
const char *history_clone_git_dir(const History *history);
const char *history_clone_work_tree(const History *history);

// The commit that a revision names in the user's clone. The hashes of our own commits resolve too.
char *history_resolve(History *history, const char *revision, GError **error);
// The hash of a commit's tree.
char *history_tree(History *history, const char *commit, GError **error);
// A file's text at a commit. NULL with no error where it has no such file.
char *history_read_file(History *history, const char *commit, const char *path, GError **error);
// A commit of our own. The same arguments always give the same hash.
char *history_commit_tree(History *history, const char *tree, const char *parent,
                          const char *message, GError **error);

typedef struct {
  char *hash;
  char *subject;
  char *author;
  gint64 time; // committed, in seconds since 1970
} CommitInfo;

void commit_info_free(CommitInfo *info);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CommitInfo, commit_info_free)
CommitInfo *history_commit_info(History *history, const char *commit, GError **error);
// A commit's parents, in order: none for a root, more than one for a merge.
char **history_parents(History *history, const char *commit, GError **error);
// The commits after `old` up to `new` along first parents, oldest first: those of `git rev-list
// --first-parent OLD..NEW`. With `old` NULL, all from the root, or from a shallow clone's edge.
GPtrArray *history_first_parents(History *history, const char *old, const char *new,
                                 GError **error);
// The newest common ancestor. Having none is an error, which tells a shallow clone how to deepen.
char *history_merge_base(History *history, const char *one, const char *other, GError **error);
