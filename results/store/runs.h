// Recorded runs: one toolchain, at one time, on one host. A run is written once, whole, and never
// changes. Times are seconds since 1970.
#pragma once

#include "results/comparison.h"
#include "results/store/store.h"

// One figure of a run. Its texts are interned (g_intern_string), so they are never freed and can be
// compared as pointers.
typedef struct {
  const char *case_name;
  const char *case_version; // a new version is a new series
  const char *metric;
  const char *anchor; // a commit or a toolchain's name; NULL for a solo figure, a series of its own
  Unit unit;
  Verdict verdict;         // against the anchor
  double value;            // ratio * anchor_value, or the solo figure; NAN where the case failed
  double ratio, low, high; // paired, to the anchor; NAN for a solo figure
  double anchor_value;     // fixed. A moved anchor takes its own `value`, so the line has no jump.
} Point;

typedef enum {
  RUN_MEASURED,    // the only outcome with points
  RUN_IDLE,        // the branch had no new commit
  RUN_UNBUILDABLE, // none of its new commits builds
  RUN_OUT_OF_TIME,
  RUN_FAILED,
} RunOutcome;

// The branch of installed releases and folders, and that of revisions given to `ltowatch run`.
#define BRANCH_OF_RELEASES "releases"
#define BRANCH_OF_REVISIONS "revisions"

typedef struct {
  gint64 id;         // in this store only; rises with each run added
  char *uuid;        // the same in every store
  gboolean is_night; // by `nightly`, rather than `run`
  RunOutcome outcome;
  char *branch;
  char *toolchain;        // its name; a night's commit is named by its hash
  char *revision;         // NULL for a release or a folder
  gint64 order;           // the commit's first-parent count, or a release's major version
  char *subject, *author; // of the commit, or NULL
  gint64 committed;       // 0 without a commit
  gint64 started, ended;
  char *host;
  char *configuration; // the recipe and host compiler, or NULL
  char *note;          // why it has no points, what broke the build, which anchor moved; or NULL
  GArray *points;      // of Point
} Run;

// With a new uuid, this host, and the present time as its start.
Run *run_new(const char *branch, const char *toolchain);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)
// Appends a line to `run->note`.
G_GNUC_PRINTF(2, 3) void run_add_note(Run *run, const char *format, ...);
const char *run_outcome_name(RunOutcome outcome);

// For exports. Neither carries `id`.
cJSON *run_to_json(const Run *run);
Run *run_from_json(const cJSON *json, GError **error);

// Adds a run with its points and sets its `id`; to 0 where the store has that uuid already.
gboolean runs_add(Store *store, Run *run, GError **error);
// Every Run, without its points, in the order added.
GPtrArray *runs_list(Store *store, GError **error);
// Replaces `run->points` with those in the store.
gboolean runs_read_points(Store *store, Run *run, GError **error);
// The newest Run of a branch's nights that `filter` lets through, without its points. `*run` is
// NULL where there is none.
typedef struct {
  const char *branch;
  const char *revision; // NULL: any
  gboolean is_measured; // FALSE: any outcome
} RunFilter;

gboolean runs_find_night(Store *store, const RunFilter *filter, Run **run, GError **error);
