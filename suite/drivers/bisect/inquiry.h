// One call of the bisect driver: its inputs, the toolchains it has used, and what it has spent.
#pragma once

#include "bisect/search.h"
#include "results/store/bisections.h"
#include "suite/drivers/bisect.h"
#include "suite/measure/measure.h"

// What a comparison recorded about how it reached its result for one case and metric.
typedef struct {
  char *case_name, *metric;
  char *text;
} ComparisonNote;

typedef struct {
  Context *context;
  const BisectRequest *request;
  Store *store;
  char *question; // names it in the store
  Attempt attempt;
  Needs *needs;
  GPtrArray *inputs;           // those that have the metric asked for
  GHashTable *toolchains;      // by name
  GPtrArray *bisections;       // the finished ones
  GPtrArray *comparison_notes; // of ComparisonNote
  // Since the last of them:
  guint builds, runs, files_compiled;
  gint64 since;
} Inquiry;

void inquiry_free(Inquiry *inquiry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inquiry, inquiry_free)

// Prepares inputs that all of `names` can read. Builds nothing.
Inquiry *inquiry_new(Context *context, const char *const *names, const BisectRequest *request,
                     GError **error);
// The toolchain belongs to the inquiry.
const Toolchain *inquiry_toolchain(Inquiry *inquiry, const char *name, GError **error);
// Takes over a toolchain that was built for it.
void inquiry_keep(Inquiry *inquiry, Toolchain *toolchain);

// A tag for MeasureRequest.reuse.
char *inquiry_tag(const Inquiry *inquiry, guint retry, guint batch);
// As measure_all(), but for what the caller already knows. What earlier runs of the command left
// inconclusive is measured once more, and judged on all their samples.
GPtrArray *inquiry_compare(Inquiry *inquiry, const MeasureRequest *requests, guint count,
                           GError **error);
Comparison *inquiry_compare_one(Inquiry *inquiry, const MeasureRequest *request, GError **error);
// Whether the change has a usable ratio. If it has none, its note gives the cause.
[[nodiscard]] bool change_has_result(const Change *change);
// Keeps the note of each change that has a result, for the bisection of its case and metric.
void inquiry_keep_notes(Inquiry *inquiry, const Comparison *comparison);
// Fails, with the reason, unless at least one of the comparisons gave a figure.
gboolean inquiry_check_any_ran(const GPtrArray *comparisons, GError **error);
// The same one each time that the inquiry is continued, unless `sides` may have changed since. A
// caller that only ranks suspects passes `may_be_stale` to get the stored one even then, so that it
// chooses the probes that are already built.
Explanation *inquiry_explain(Inquiry *inquiry, const MeasureRequest *sides, gboolean is_hurried,
                             bool *may_be_stale, GError **error);

// Whether a change goes the way that is sought, or might.
gboolean inquiry_is_sought(const Inquiry *inquiry, const Change *change);
gboolean inquiry_may_be_sought(const Inquiry *inquiry, const Change *change);
// Whether it goes the other way: an improvement, in a search for a regression.
[[nodiscard]] bool inquiry_is_opposite(const Inquiry *inquiry, const Change *change);
Shift change_shift(const Change *change);

// One with no ends and no figures.
Bisection *inquiry_start_bisection(const Inquiry *inquiry, const char *case_name,
                                   const char *metric);
// Gives the verdict and the note for ends that differ in the opposite direction.
void bisection_conclude_opposite(Bisection *bisection);
// Explains the steps that lack an explanation, writes their reports, and stores the bisection,
// which it takes over.
gboolean inquiry_add_bisection(Inquiry *inquiry, const Input *input, Bisection *bisection,
                               GError **error);
// Ends the attempt and hands over its bisections.
GPtrArray *inquiry_finish(Inquiry *inquiry, GError **error);
