// Updates records and baselines whose commits a force push has removed from the branch. A rebased
// regression is resolved under its old hash, and detected again under its new one.
#pragma once

#include "bisect/history.h"
#include "results/store/watches.h"
#include "suite/drivers/nightly/night.h"

// A commit is its own ancestor. False if either is missing.
bool is_ancestor_commit(History *history, const char *commit, const char *descendant);
// Whether `commit` is known not to be an ancestor of `night->tip`.
bool is_commit_off_branch(const Night *night, const char *commit);

// Resolves the records whose cause left the branch, and reopens those whose fix did. `last_commit`
// is the commit that was measured last, or nullptr.
[[nodiscard]] bool force_push_update_records(Night *night, const char *last_commit, GError **error);
// Moves each baseline that left the branch back to its merge base with the tip. The anchor stays:
// it need not be on the branch. Saves nothing.
[[nodiscard]] bool force_push_update_watch(const Night *night, Watch *watch, GError **error);
