// libgit2 with this project's errors, for the files of this folder alone.
#pragma once

#include "bisect/changes.h"

#include <git2.h>

struct History {
  git_repository *clone;
  git_repository *own;
  git_odb *odb; // of `own`
  char *git_dir;
  HistoryFetch fetch; // NULL unless the clone is partial
  gboolean is_shallow;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_blob, git_blob_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)

// Turns a libgit2 status into an error that starts "cannot `doing`".
gboolean objects_check(int status, const char *doing, GError **error);
// What to add to a message about a commit that a shallow clone may lack; else "".
const char *objects_deepen_hint(const History *history);
char *objects_hash(const git_oid *id);

git_commit *objects_commit(History *history, const char *hash, GError **error);
git_tree *objects_tree(History *history, const git_oid *id, GError **error);
git_tree *objects_tree_of(History *history, const char *commit, GError **error);
git_blob *objects_blob(History *history, const git_oid *id, GError **error);

// What a tree holds at a path. All zero where it holds nothing.
typedef struct {
  git_oid id;
  git_filemode_t mode;
} Entry;

Entry objects_entry(const git_tree *tree, const char *path);
gboolean entry_is_file(const Entry *entry);
gboolean entry_equal(const Entry *one, const Entry *other);

typedef struct {
  char *path;
  Entry old, new;
} Edit;

// Which folders a diff looks into.
typedef struct {
  gboolean (*enters)(const char *folder, gconstpointer data);
  gconstpointer data;
} Scope;

// The Edits between two commits' files. With `old` NULL, all files of `new`; with `scope` NULL, in
// all folders. Unlike libgit2's diff, it opens no folder that is the same on both sides.
GArray *objects_diff(History *history, const char *old, const char *new, const Scope *scope,
                     GError **error);
// Those of them that are to files of `reads`.
GArray *objects_diff_read(History *history, const char *old, const char *new, const Reads *reads,
                          GError **error);
// Those of a commit that are to its `paths`; all, for one that is not relevant.
GArray *objects_diff_change(History *history, const Changeset *change, GError **error);
// Gets from a partial clone's remote, in one request, both sides of each Edit.
gboolean objects_prefetch(History *history, const GArray *edits, GError **error);
// Tells `line` of each line that an Edit adds or removes. Binary files have none.
gboolean objects_diff_lines(History *history, const Edit *edit, git_diff_line_cb line, void *data,
                            GError **error);
