// From the log ratios of pairs to an interval and a verdict. Everything here is a natural log.
#pragma once

#include "results/comparison.h"

typedef struct {
  guint count;
  double mean;
  double spread; // one pair's standard deviation, as seen; NAN for a single pair
  double error;  // of the mean
  guint freedom;
} Estimate;

// `logs` are in the order taken, with the start order alternating. `noise` is the standard
// deviation that one pair is expected to have; it counts for a few pairs, and fades as real ones
// come in.
Estimate estimate_new(const double *logs, guint count, double noise);

typedef struct {
  double lower, upper; // `improved` lies below the one and `regressed` above the other
  double floor;        // a bias that no number of pairs averages away
  guint claims;        // how many such tests share one 5% chance of a false alarm
  gboolean is_fixed;   // the number of pairs was chosen beforehand
} Test;

typedef struct {
  Verdict verdict;
  double low, high;
} Finding;

// Unless the test is fixed, the interval covers the truth 95% of the time at all even counts at
// once, so a caller may look after every second pair and stop as it likes. An alarm, and a lack of
// verdict, come with the wider interval that allows for the other claims.
Finding estimate_judge(const Estimate *estimate, const Test *test);
// The verdict that the interval from `low` to `high` gives.
Verdict estimate_classify(double low, double high, const Test *test);
// Half the width of the interval for one claim.
double estimate_margin(const Estimate *estimate, const Test *test);
// The estimate as it would be with `count` pairs like those seen.
Estimate estimate_project(const Estimate *estimate, guint count);
// Whether a verdict is at all likely by the time that there are `count` pairs.
gboolean estimate_has_hope(const Estimate *estimate, const Test *test, guint count);
