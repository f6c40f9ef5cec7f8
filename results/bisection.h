// What a search for one case and one metric found. Ratios are newer / older, so a fix has a ratio
// below 1. A figure that was not measured is NAN.
#pragma once

#include "results/explanation.h"

typedef enum {
  BISECTION_NONE,         // the ends do not differ in the direction asked for
  BISECTION_INCONCLUSIVE, // noise, or an end that cannot be measured; `notes` say which
  BISECTION_DRIFT,        // the ends differ, and no one commit passes the threshold
  BISECTION_RANGE,        // every step lies among commits that cannot be told apart
  BISECTION_FOUND,        // at least one step has a culprit
} BisectionVerdict;

// A commit, or a toolchain that has none.
typedef struct {
  char *name;             // the full hash, or the toolchain's name
  char *subject, *author; // NULL for a toolchain
  gint64 time;            // committed, in seconds since 1970; 0 for a toolchain
} Revision;

Revision *revision_new(const char *name, const char *subject, const char *author, gint64 time);
Revision *revision_copy(const Revision *revision);
void revision_free(Revision *revision);
// For people, as plain text: 12 digits of a commit's hash and its subject, or a toolchain's name.
char *revision_label(const Revision *revision);

typedef enum {
  EVIDENCE_PARENT, // measured against its parent, or the toolchain before it
  EVIDENCE_REVERT, // reverting it on the new end takes the step away; alone on the old, it brings
                   // it
} Evidence;

typedef struct {
  Revision *culprit;     // NULL for a range
  GPtrArray *candidates; // of Revision, oldest first: all of a range, or the culprit alone
  GPtrArray *required;   // of Revision: earlier commits without which it does no harm
  GPtrArray *landings;   // of Revision: earlier landings of the same change, and their reverts
  Revision *merge;       // the merge that brought it to the first-parent line, or NULL
  guint position;        // as a probe's; a range's is that of its last candidate
  Evidence evidence;
  double ratio, low, high;
  gboolean is_at_least; // the slower side was cut off
  double share;         // of the whole change between the ends, in logarithms
  // What to give toolchain_get() for the two sides that `ratio` compares.
  char *before, *after;
  // For an improvement that follows a known regression; otherwise `baseline` is NULL.
  char *baseline;           // the toolchain or commit before that regression
  double removed_share;     // the fraction of the regression's added cost that this step removes
  double remaining_ratio;   // `after` / `baseline`
  bool is_fixed;            // `remaining_ratio` is within the threshold
  Explanation *explanation; // or NULL
  char *report_path;        // the Markdown report, or NULL
} Step;

Step *step_new(void);
void step_free(Step *step);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Step, step_free)

typedef enum {
  PROBE_COMMIT, // a commit of the range, or a toolchain of the list
  PROBE_REVERT, // a commit, less some before it
  PROBE_APPLY,  // the old end, plus some after it
} ProbeKind;

typedef struct {
  ProbeKind kind;
  guint position;          // from 0, the old end, to the bisection's `length`, the new one
  Revision *revision;      // at that position: the commit, or the newest one reverted or applied
  guint commits;           // how many were reverted or applied
  double ratio, low, high; // to the old end
  char *failure;           // why it has no ratio, such as "does not build"; or NULL
} Probe;

void probe_free(Probe *probe);

typedef struct {
  BisectionVerdict verdict;
  char *case_name, *metric;
  gboolean is_for_fix;
  Revision *old, *new;
  guint length;            // commits after `old`, or toolchains after the first
  guint relevant;          // those of them that can change the programs
  double ratio, low, high; // between the ends
  gboolean is_at_least;
  double threshold;
  GPtrArray *steps;  // of Step, oldest first
  GPtrArray *probes; // of Probe, in the order taken; the ends come first
  GPtrArray *notes;  // sentences for people
  // What this run of the command spent on it. Work found in the caches counts nothing.
  guint builds, runs, files_compiled, rounds;
  double seconds;
  char *host;
  gint64 finished; // seconds since 1970
} Bisection;

Bisection *bisection_new(const char *case_name, const char *metric);
void bisection_free(Bisection *bisection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bisection, bisection_free)

G_GNUC_PRINTF(2, 3) void bisection_note(Bisection *bisection, const char *format, ...);
// The step that is furthest from 1, or NULL.
Step *bisection_largest_step(const Bisection *bisection);

// An object with verdict, builds, runs, steps: [{case, metric, revision, candidates, requires,
// ratio, evidence, ...}], and all else above. It has no `format`, since it is always a part.
cJSON *bisection_to_json(const Bisection *bisection);

// These take an array of Bisection.
// The most telling verdict among them; BISECTION_NONE for an empty array.
BisectionVerdict bisections_verdict(const GPtrArray *bisections);
// The document of `bisect --json`: that verdict, the sums, every step, and `bisections`.
cJSON *bisections_to_json(const GPtrArray *bisections);
// For people, on standard output.
void bisections_print(const GPtrArray *bisections);

const char *bisection_verdict_name(BisectionVerdict verdict);
const char *evidence_name(Evidence evidence);
const char *probe_kind_name(ProbeKind kind);
