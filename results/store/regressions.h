// A regression is a record with a life: one case got worse by one metric, on one branch. Records
// that one commit caused share a `culprit.name`. Times are seconds since 1970, and 0 for never.
#pragma once

#include "results/comparison.h"
#include "results/store/store.h"

typedef enum {
  REGRESSION_STEP,    // since the night, or the toolchain, before
  REGRESSION_CREEP,   // since an older baseline, though no single night passed the threshold
  REGRESSION_BUDGET,  // against another case of the same toolchain; there is nothing to bisect
  REGRESSION_FAILURE, // the case's command fails or produces invalid output; there is no ratio
  REGRESSION_BUILD,   // the branch does not build; there is no ratio, and `case_name` is no case
} RegressionKind;

typedef enum {
  STATE_OPEN,
  STATE_BISECTED, // to a culprit, to a few candidates, or to a drift
  STATE_ACCEPTED,
  STATE_FIXED,
  STATE_DISMISSED, // measured again, the change was not there
} RegressionState;

// A commit, or a toolchain that has none.
typedef struct {
  char *name;             // the full hash or the toolchain's name; NULL where there is none
  char *subject, *author; // NULL for a toolchain
  gint64 order;           // as a run's
  char *toolchain_id;     // of a release or a directory, whose content can change; otherwise NULL
} Landmark;

void landmark_clear(Landmark *landmark);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Landmark, landmark_clear)
void landmark_copy(Landmark *to, const Landmark *from);

typedef struct {
  gint64 id;  // the number that people use; in this store only
  char *uuid; // the same in every store
  RegressionKind kind;
  RegressionState state;
  char *branch, *case_name, *metric;
  char *versus; // a budget's other case
  double limit; // a budget's highest ratio
  Unit unit;
  double ratio, low, high;
  gboolean is_at_least;
  double old_value, new_value;
  Landmark good, bad; // last seen without it (none for a budget), and first seen with it
  Landmark culprit, fix;
  char **candidates; // where no one commit could be named; never NULL
  char *where;       // the pass and function, in one line; or NULL
  char *outcome;     // of a failure or a build: "crashed", "does not build"; otherwise NULL
  char *command;     // reproduces it on a developer's machine
  char *report_path; // on the host that found it, or NULL
  gint64 opened, bisected, closed;
  char *accepted_by, *reason;
  bool is_off_branch; // it was closed because a force push removed its cause from the branch

  // The bot's own bookkeeping.
  guint attempts; // searches that ended with no answer
  Landmark floor; // stands in for `good` once an older regression beneath it has been fixed
  Landmark last_bad, gone; // of a fixed one: the fix lies after the first, up to the second
  gboolean is_fix_pending; // that range is still to be searched
  char *announced;         // the name of the state that people last heard of, or NULL
  char *thread;            // records that were announced together share it
  guint recurrence_count;  // earlier notified records with this case, metric and cause
  bool is_anchor_pending;  // it is accepted, and the case's anchor has not moved past it yet

  // The evidence is large, so it is NULL until regressions_read_evidence(), and each part may stay
  // so.
  cJSON *bisection;   // as results/bisection.h writes it
  cJSON *explanation; // as results/explanation.h writes it
  char *report;       // Markdown, ready to paste
} Regression;

// Open since now, with a new uuid.
Regression *regression_new(RegressionKind kind, const char *branch, const char *case_name,
                           const char *metric);
void regression_free(Regression *regression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Regression, regression_free)
// Open or bisected.
gboolean regression_is_standing(const Regression *regression);
// A step or a creep: a ratio between two toolchains.
bool regression_is_metric_change(const Regression *regression);
// Whether accepting it makes its bad commit the case's baseline. Invalid output may be an intended
// change; a crash is never a baseline, and the anchor of a list of toolchains is always its first.
bool regression_can_become_baseline(const Regression *regression);
// Whether it has reached a state that people have not heard of.
gboolean regression_is_news(const Regression *regression);
// The same, unless it was dismissed before they heard of it at all.
gboolean regression_is_worth_telling(const Regression *regression);
const char *regression_kind_name(RegressionKind kind);
const char *regression_state_name(RegressionState state);

// For exports, with whatever evidence has been read. Neither carries `id`.
cJSON *regression_to_json(const Regression *regression);
Regression *regression_from_json(const cJSON *json, GError **error);
// The same, less the evidence.
cJSON *regression_summary_json(const Regression *regression);

// Adds the record, or replaces the one with its uuid, and sets its `id`. Parts of the evidence that
// are NULL stay as they are in the store.
gboolean regressions_save(Store *store, Regression *regression, GError **error);
// The records of a branch (NULL: of all), oldest first.
GPtrArray *regressions_list(Store *store, const char *branch, GError **error);
// Sets `*regression` to the stored record with this `uuid`, or to nullptr if there is none.
[[nodiscard]] bool regressions_find(Store *store, const char *uuid, Regression **regression,
                                    GError **error);
gboolean regressions_read_evidence(Store *store, Regression *regression, GError **error);
