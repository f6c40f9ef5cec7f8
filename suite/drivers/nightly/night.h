// One call of `ltowatch nightly`: what its parts share, and what they found. Each part writes a
// result to the store in one transaction, so a night can be killed anywhere and done again.
#pragma once

#include "corpora/case.h"
#include "results/bisection.h"
#include "results/store/regressions.h"
#include "results/store/runs.h"
#include "results/support/files.h"
#include "suite/measure/measure.h"

// The change that speaks for one case and metric.
typedef struct {
  const Comparison *comparison;
  const Change *change;
  guint series_index; // with --toolchains, the index of the comparison's new side
} Finding;

typedef struct {
  Context *context;
  Store *store;
  Lock *lock;
  GPtrArray *cases;
  Needs *needs;
  const char *branch;
  char *tip;          // of the branch, once it is fetched; NULL with --toolchains
  char *series_uuid;  // with --toolchains: see results/store/unfinished_series.h
  GPtrArray *records; // of Regression: all of the branch's, oldest first

  GPtrArray *runs;        // of Run: tonight's; one that was not recorded has no id
  GPtrArray *comparisons; // of Comparison: all that were made
  GArray *findings;       // of Finding
  GArray *budgets;        // of Finding
  GPtrArray *bisections;  // of Bisection
  GPtrArray *troubles;    // sentences: what went wrong without ending the night
  gboolean is_out_of_time;
  gint64 started; // in seconds since 1970
} Night;

// Selects the cases, and waits until no other nightly run uses the home.
Night *night_new(Context *context, GError **error);
void night_free(Night *night);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Night, night_free)
// Reads the branch's records, in place of any that a failed transaction has left changed.
gboolean night_follow(Night *night, const char *branch, GError **error);

// Notes an error that the night outlives, and clears it. Running out of time is no trouble.
void night_note_error(Night *night, GError **error);
// Notes it if the side gave no figures.
void night_note_failure(Night *night, const Comparison *comparison, const ComparisonSide *side);
// Appends a non-fatal error to `night->troubles`, unless it is there already.
G_GNUC_PRINTF(2, 3) void night_add_error(Night *night, const char *format, ...);

// The selected case of this name, or NULL.
Case *night_case(const Night *night, const char *name);

// Measures all the requests (MeasureRequest) at once, and returns the comparisons, which belong to
// the night. Until a night is recorded, a later one goes on from what this one has measured. A
// comparison whose old side fails is repeated once.
Comparison *const *night_measure(Night *night, GArray *requests, GError **error);
// Records the run as one of tonight's.
gboolean night_record(Night *night, Run *run, GError **error);
