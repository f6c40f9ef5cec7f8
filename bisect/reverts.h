// Commits of our own, made by reverting or applying a group, and the reverts that a history holds.
#pragma once

#include "bisect/changes.h"

typedef enum { REPLAY_REVERT, REPLAY_APPLY } Replay;

// A child of `base` with the Changesets of `group` (oldest first) reverted or applied. The same
// arguments give the same hash; where nothing changes, `base` itself comes back. A conflict gives
// NULL with no error, and `conflict` (optional) gets the index in `group` of the commit that met
// it. Conflicts count only in a relevant commit's `paths`, so tests and documents cause none; for a
// commit that is not relevant they count everywhere. Edits to neighbouring lines do not conflict.
char *reverts_replay(History *history, const char *base, const Changeset *const *group, guint count,
                     Replay replay, guint *conflict, GError **error);

// A commit that adds and removes nearly the same lines as another, or the opposite ones.
typedef struct {
  guint index;        // in `changes`
  gboolean is_revert; // else another landing
} Twin;

// The Twins of changes[index], before and after it, oldest first. Found by content: messages are
// not read.
GArray *reverts_find_twins(History *history, const GPtrArray *changes, guint index, GError **error);
