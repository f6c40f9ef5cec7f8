// Measures one commit of a branch against each case's baselines, all built with tonight's recipe
// and paired with it on tonight's host.
#pragma once

#include "results/store/watches.h"
#include "suite/drivers/nightly/night.h"

typedef struct {
  const Toolchain *toolchain;
  Landmark commit;
  const Landmark *pin; // what --anchor names, or NULL
  gboolean is_tip;
} Visit;

// One case at that commit.
typedef struct {
  const Landmark *commit;
  Watch *watch;
  // The commit is older than the case's last night, so it adds to the history and is not judged.
  gboolean is_history;
  // By baseline: NULL for one that can no longer be built. The commit itself stands for a run
  // alone.
  GHashTable *comparisons;
} Survey;

// The comparison of a baseline with the commit, and its change for a metric; or NULL. An invalid
// comparison has no change, so it is evidence of neither a regression nor a fix.
const Comparison *survey_comparison(const Survey *survey, const Landmark *baseline);
const Change *survey_change(const Survey *survey, const Landmark *baseline, const char *metric);
// The commit of the case's last run or, where that cannot be built, its anchor.
const Landmark *survey_get_nearest_baseline(const Survey *survey);

// Measures and judges, and records `run` with what that changes, in one transaction.
gboolean survey_commit(Night *night, const Visit *visit, Run *run, GError **error);
