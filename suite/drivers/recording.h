// Turns toolchains and comparisons into the runs and points of results/store/runs.h.
#pragma once

#include "results/store/regressions.h"
#include "results/store/runs.h"
#include "suite/toolchain/toolchain.h"

// Fills in a commit's subject, author and first-parent count. `near` is a commit whose count is
// known, or NULL: counting from it saves a walk of half a million commits, and keeps the counts of
// a shallow clone steady.
gboolean landmark_of_commit(Context *context, const char *commit, const Landmark *near,
                            Landmark *landmark, GError **error);
// The same for any toolchain; one with no commit goes by its name and its major version.
gboolean landmark_of_toolchain(Context *context, const Toolchain *toolchain, Landmark *landmark,
                               GError **error);

// A run of the commit that `landmark_of_commit()` has described.
Run *run_of_commit(Context *context, const char *branch, const Landmark *commit, GError **error);
// A run of a toolchain that follows no branch.
Run *run_of_toolchain(Context *context, const Toolchain *toolchain, const Landmark *landmark,
                      GError **error);

// The point of a change's new side, as a solo figure.
Point point_alone(const Comparison *comparison, const Change *change);
// The same against an anchor, which is the change's old side; or, where it has none, its new one.
Point point_anchored(const Comparison *comparison, const Change *change, const char *anchor,
                     double anchor_value);
// Adds the CPU time of the new side's solo runs, if there were any.
void run_add_solo_seconds(Run *run, const Comparison *comparison);
// Ends the run now, and adds it to the store.
gboolean run_record(Context *context, Run *run, GError **error);
