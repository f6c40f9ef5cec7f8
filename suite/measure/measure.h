// Compares two sides by paired runs. Each comparison is one job, and its raw samples are stored.
#pragma once

#include "results/comparison.h"
#include "suite/inputs/input.h"

typedef struct {
  const Toolchain *toolchain;
  const Input *input;
} Side;

// Left at zero, the fields below the sides follow the settings.
typedef struct {
  Side old, new;      // with no `old`, `new` is measured alone
  const char *metric; // judge this alone
  gboolean
      is_nightly;     // also `wall` for threaded inputs, and a few solo runs whatever the pairs say
  bool requires_wall; // also `wall` for any timed input, as when a regression in it is open
  double limit;       // a budget: `regressed` means that the ratio is above this
  guint fixed_pairs;  // this many pairs, with no sequential test and no cross-check: for probes
  Method method;      // of those fixed pairs
  double expected_ratio; // a guess, so that the first pair is balanced too
  double cut_off_ratio;  // stop the slower side once it is this far beyond the other
  double seconds;        // in place of --case-time
  const char *reuse;     // a tag: an equal request with this tag is answered from the store
  // The caller splits its requests over this many calls of measure_all(), which share the false
  // alarm rate and the time limit for `unchanged` verdicts. 0 means 1.
  guint batch_count;
} MeasureRequest;

// A Comparison for each request, in order, with false alarms controlled over all of them. A side
// that fails is a verdict; an error means that measuring itself went wrong.
GPtrArray *measure_all(Context *context, const MeasureRequest *requests, guint count,
                       GError **error);
Comparison *measure_one(Context *context, const MeasureRequest *request, GError **error);

// Whether a stored result can answer `request`: its key must cover everything that the runs read.
// That holds for a workload that names no outside path, on toolchains that ltowatch built. For any
// other request `reuse` is ignored.
[[nodiscard]] bool measure_allows_reuse(const MeasureRequest *request);

// The threshold in force, as a fraction: the settings', else the metric's own, which is 0 for a
// counter.
double measure_threshold(const Settings *settings, const char *metric);
// Whether the case can be judged on this metric, counter or rule. One that cannot is `not checked`.
gboolean measure_has_metric(const Input *input, const char *metric);
// Fails, with a suggestion, where none of the inputs has the metric that --metric names.
gboolean measure_check_metric(const Settings *settings, const GPtrArray *inputs, GError **error);
