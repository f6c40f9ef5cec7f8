// What the pairs of one method say about one timed metric.
#pragma once

#include "results/stats/estimate.h"

typedef enum { METRIC_CPU, METRIC_WALL, METRIC_MEMORY, METRIC_INSTRUCTIONS } Metric;
enum { METRIC_COUNT = METRIC_INSTRUCTIONS + 1, METHOD_COUNT = METHOD_THREADS + 1 };

// The metrics' names, ending with NULL.
extern const char *const metric_names[];
Unit metric_unit(Metric metric);
double metric_default_threshold(Metric metric);
double sample_value(const Sample *sample, Metric metric);

// What a comparison is asked, and what is known before it starts.
typedef struct {
  double thresholds[METRIC_COUNT]; // as fractions; NAN: not judged
  gboolean is_budget;              // there is no `improved`: only above or below the threshold
  gboolean is_alone;               // there is no old side
  gboolean is_same_command;        // the very same files on both sides, so no bias between them
  gboolean is_nightly;
  bool requires_wall; // `wall` is measured to a verdict even beside other metrics
  guint claims;       // verdicts that share one 5% chance of a false alarm
  guint fixed_pairs;  // 0: as many as it takes
  Method fixed_method;
  double seconds;             // the time budget
  double calm_seconds;        // the smaller one for a change that does not look like a regression
  double noise[METHOD_COUNT]; // the host's, from reading_host_noise(); 0: unknown
} Question;

typedef struct {
  Method method;
  Estimate estimate; // with a count of 0, nothing else is set
  Test test;
  Finding finding;
  double old_value, new_value; // geometric means
} Reading;

// Only pairs in which both sides finished count.
Reading reading_take(const Question *question, const GArray *pairs, Metric metric, Method method);
// Whether solo runs contradict the shared pairs beyond the noise of both.
gboolean reading_overrules(const Reading *solo, const Reading *shared);
// Whether they differ by more than is usual, even if the solo runs are too noisy to overrule.
bool reading_disagrees(const Reading *solo, const Reading *shared);
// The reading that gives the metric's verdict. Where shared and solo runs disagree on CPU time, its
// interval covers both.
Reading reading_deciding(const Question *question, const GArray *pairs, Metric metric);

// The standard deviation of one pair that these pairs show of their host, for shared pairs as it
// would be for runs of a second. NAN where they show nothing.
double reading_host_noise(const GArray *pairs, Method method, guint *freedom);
