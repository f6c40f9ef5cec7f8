// The changes that a night makes to regression records.
#pragma once

#include "suite/drivers/nightly/night.h"

// Adds an open record to the night's, not yet saved. `good` is NULL for a budget.
Regression *record_open(Night *night, RegressionKind kind, const Finding *finding,
                        const Landmark *good, const Landmark *bad);
// Whether the record is about this case and metric, and is a step or a creep.
gboolean record_is_of(const Regression *record, const char *case_name, const char *metric);
// Whether the case has an unresolved regression in `wall`, which is otherwise not always measured.
bool records_require_wall(const Night *night, const char *case_name);
// Whether it is about the finding's case and metric, between the same two toolchains.
gboolean record_matches(const Regression *record, const Finding *finding);
// Whether it is about the failure of this case on the comparison's new side.
bool record_matches_failure(const Regression *record, const Comparison *comparison);
// Gives the record the step's culprit or candidates, its size, its explanation and its report.
gboolean record_take_step(Night *night, Regression *record, const Step *step, GError **error);
void record_take_explanation(Regression *record, const Explanation *explanation);
// Moves the record to a state, now.
void record_enter(Regression *record, RegressionState state);
// Sets the command that reproduces it, and saves it. An `accept` since it was read is kept.
gboolean record_save(Night *night, Regression *record, GError **error);
// Moves each case's anchor past the regressions that were accepted since the last call.
[[nodiscard]] bool records_move_anchors(Night *night, GError **error);
// Describes a revision that a bisection has named. `near` is a commit close to it.
gboolean landmark_of_revision(Context *context, const Revision *revision, const Landmark *near,
                              Landmark *landmark, GError **error);
