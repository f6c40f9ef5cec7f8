// One comparison as a job sees it: all that it needs, as plain data.
#pragma once

#include "results/stats/reading.h"
#include "suite/inputs/input.h"
#include "suite/process/guard.h"

enum { OLD, NEW };

typedef struct {
  const char *toolchain, *revision, *toolchain_id, *bin; // all NULL for a missing old side
  const Input *input;
} PlanSide;

typedef struct {
  PlanSide sides[2];
  Question question;             // less the noise, which depends on the host
  const cJSON *counters;         // {NAME: threshold}, for the counters and rules to judge
  const cJSON *hosts;            // from store_get_noise(); or NULL
  gboolean lists_proofs;         // a broken proof of work gets a change of its own
  double off_cpu_wall_threshold; // of `wall`, where off-CPU time calls for it; 0: never judged so
  double expected_ratio;         // or NAN
  double cut_off_ratio;          // or NAN: never
  double cut_off_seconds;        // nothing shorter is cut off
  double timeout_seconds;
  double memory_cap_bytes; // or NAN
  Event event;             // what `instructions` counts
} Plan;

cJSON *plan_to_json(const Plan *plan);
// The plan points into `json`, which must outlive it.
Plan *plan_from_json(const cJSON *json, GError **error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

// OLD, or NEW where there is no old side.
guint plan_first_side(const Plan *plan);
gboolean plan_is_timed(const Plan *plan);
// A comparison with the sides' names, and nothing found yet.
Comparison *plan_start_comparison(const Plan *plan);
ComparisonSide *comparison_side(Comparison *comparison, guint side);
