// Takes a plan's runs on this machine, as many at once as its cores and memory allow.
#pragma once

#include "results/stats/schedule.h"
#include "suite/measure/plan.h"

typedef struct Rig Rig;

// Pairs, outcomes and outputs go into `comparison`. Both arguments must outlive the rig.
Rig *rig_new(const Plan *plan, Comparison *comparison, GError **error);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

// One untimed run a side, each on a core of its own. It reads the counters into `values`, and
// learns how much memory and time the sides take.
gboolean rig_survey(Rig *rig, cJSON *values[2], GError **error);
// Takes the step's pairs, or fewer where a run does not finish or they outgrow the memory.
gboolean rig_take(Rig *rig, NextPairs step, GError **error);

Situation rig_situation(const Rig *rig);
// The untimed runs, whose samples are NAN until rig_survey().
const Pair *rig_get_survey(const Rig *rig);
// Whether a side has failed or was cut off, after which there is nothing more to learn.
gboolean rig_is_halted(const Rig *rig);
// Names each side that failed a proof or wrote an invalid output in any run, with the cause; or
// nullptr.
[[nodiscard]] char *rig_describe_skipped_work(const Rig *rig);
