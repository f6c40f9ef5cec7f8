// What a paired measurement found: its raw samples, and a verdict for each metric. A figure that
// was not measured is NAN, never 0.
#pragma once

#include "results/support/json.h"
#include "results/support/table.h"
#include "results/support/text.h"

typedef enum {
  OUTCOME_NOT_RUN,
  OUTCOME_FINISHED,
  OUTCOME_FAILED,
  OUTCOME_CRASHED,
  OUTCOME_REJECTED, // the tool cannot read this input
  OUTCOME_OUT_OF_MEMORY,
  OUTCOME_TIMED_OUT,
  OUTCOME_CUT_OFF, // stopped far beyond its partner: its figures are lower bounds
} Outcome;

typedef struct {
  Outcome outcome;
  double cpu_seconds;
  double wall_seconds;
  double memory_bytes;
  double instructions;
  double output_bytes;
  double off_cpu_seconds; // with no thread runnable; not sampled on a shared core
} Sample;

typedef enum {
  METHOD_SHARED,  // both at once on one core, one thread each
  METHOD_SOLO,    // one after the other, one thread
  METHOD_THREADS, // one after the other, all threads
} Method;

typedef struct {
  Method method;
  Sample old, new;
} Pair;

typedef enum {
  VERDICT_UNCHANGED,
  VERDICT_REGRESSED,
  VERDICT_IMPROVED,
  VERDICT_INCONCLUSIVE,
  VERDICT_FAILED,
  VERDICT_NOT_CHECKED, // the toolchain lacks the tool, or does not report the counter
  VERDICT_MEASURED,    // one side only, so nothing to judge
  VERDICT_BROKEN,      // no regression, and no pass: a rule that `old` breaks too, or skipped work
} Verdict;

typedef enum { UNIT_SECONDS, UNIT_BYTES, UNIT_COUNT, UNIT_RULE } Unit;

typedef struct {
  char *metric; // cpu, wall, memory, instructions, or a counter's or rule's name
  Unit unit;
  Verdict verdict;
  // new / old, with its interval. A rule's value is 1 where it holds and 2 where it is broken.
  // Where a counter is 0 on one side, both count one more, so that the ratio is finite.
  double ratio, low, high;
  gboolean is_at_least;        // the slower side was cut off, so the change is at least this large
  double threshold;            // a fraction
  gboolean is_budget;          // `unchanged` means that the ratio is under 1 + threshold
  double old_value, new_value; // typical figures; only the ratio is steady
  Method method;               // of the pairs that decided
  guint pairs;
  char *note; // why it failed or was not checked, or what a reader should know; or NULL
} Change;

typedef struct {
  char *toolchain; // its name
  char *revision;  // or NULL
  char *toolchain_id;
  char *case_name;
  char *case_version;
  char *bitcode; // or NULL
  Outcome outcome;
  char *failure;         // why it gave no figures, with the tool's last words; or NULL
  gboolean skipped_work; // a proof of work failed, or its output is invalid
  double output_bytes;
} ComparisonSide;

typedef struct {
  ComparisonSide old, new; // `old` is empty when one toolchain was run alone
  char *host;
  char *processor; // the host's model name, or NULL
  gboolean output_changed;
  GArray *pairs;      // of Pair, in the order taken
  GPtrArray *changes; // of Change
  guint runs;         // processes started for it; 0 when it was reused from the store
  gint64 id;          // its row in the store (store/comparisons.h), or 0; not in the JSON
} Comparison;

Comparison *comparison_new(void);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)
// Adds an inconclusive change with no figures, which the comparison owns.
Change *comparison_add_change(Comparison *comparison, const char *metric, Unit unit);
// Adds a sentence to its note.
G_GNUC_PRINTF(2, 3) void change_add_note(Change *change, const char *format, ...);
// Makes each verdict `broken`, with no ratio, that a side which skipped the work could have caused,
// and adds `reason` to its note.
void comparison_invalidate_changes(Comparison *comparison, const char *reason);
// A sample with no figures.
Sample sample_not_run(void);

// Everything, raw samples too: for jobs, the store and exports.
cJSON *comparison_to_json(const Comparison *comparison);
Comparison *comparison_from_json(const cJSON *json, GError **error);
// Why a side gave no figures, the new one first; or NULL.
const char *comparison_failure(const Comparison *comparison);
// The change for a metric, or NULL.
const Change *comparison_change(const Comparison *comparison, const char *metric);

// One item of the `changes` array of --json.
cJSON *change_to_json(const Comparison *comparison, const Change *change);

// The `changes` array of --json, and the table for people. Both take an array of Comparison.
cJSON *comparisons_changes_json(const GPtrArray *comparisons);
void comparisons_print(const GPtrArray *comparisons);
// Fails with the words of the first side that gave no figures, if there is one.
gboolean comparisons_check(const GPtrArray *comparisons, GError **error);

// A value in its unit: "3.21 s", "97.2 MB", "17", "holds".
Figure unit_text(Unit unit, double value);
const char *verdict_name(Verdict verdict);
Tint verdict_tint(Verdict verdict);
const char *outcome_name(Outcome outcome);
const char *method_name(Method method);
const char *unit_name(Unit unit);
// These give FALSE for NULL and for an unknown name.
gboolean verdict_from_name(const char *name, Verdict *verdict);
gboolean outcome_from_name(const char *name, Outcome *outcome);
gboolean method_from_name(const char *name, Method *method);
gboolean unit_from_name(const char *name, Unit *unit);
