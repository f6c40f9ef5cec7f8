// The user's clone, and all that needs the `git` program. The clone is only ever read: fetches,
// snapshots and reverts go to ltowatch's own repository in the cache, which borrows its objects.
#pragma once

#include "bisect/history.h"
#include "suite/context.h"

// The history of --repo (by default, the clone around the current folder). The context owns it.
History *source_history(Context *context, GError **error);
// A commit that holds the clone's work tree as it is now, with files not yet added but not those
// ignored. The same contents give the same commit.
char *source_snapshot(Context *context, GError **error);
// Fetches the branch's upstream and returns its tip; with no upstream, the local branch's tip.
// REMOTE/NAME is fetched from that remote, and a name that the clone lacks from `origin`.
char *source_fetch_branch(Context *context, const char *branch, GError **error);
// Copies `commit` and its recent ancestors from the clone into our own repository, so that it can
// still be built, and its merge base found, after a force push and `git gc` in the clone.
[[nodiscard]] bool source_retain_commit(Context *context, const char *commit, GError **error);
// Makes `tree`/source hold `commit`, rewriting only the files that differ, also after a kill in
// mid-checkout. `paths` are patterns for trim_commit(). The caller holds the tree's lock. Needs no
// context, since jobs call it.
gboolean source_checkout(const char *git_dir, const char *commit, const char *const *paths,
                         const char *tree, GError **error);
