// Fits cost = a * size^exponent to sizes N, 2N and 4N. With three evenly spaced logs, the
// least-squares slope is the mean of the two doublings. Intervals cover 95%.
#pragma once

#include "results/comparison.h"

enum { SCALE_SIZES = 3 };

// What is not known is NAN.
typedef struct {
  char *name;
  Unit unit;
  double values[SCALE_SIZES];
  double exponent, low, high;
} Growth;

void growth_free(Growth *growth);

// From the paired changes of one metric: N to 2N, and 2N to 4N.
Growth *growth_of_metric(const Change *first, const Change *second);
// A pass, from its share of the traced time at each size in each round. Shares hold still while a
// machine's speed swings, so the pass grows as `whole` does, plus as its share does. A share of 0
// means that the pass was too short to be traced, and leaves the exponent unknown.
Growth *growth_of_pass(const char *name, const Growth *whole, const double (*shares)[SCALE_SIZES],
                       guint rounds);
// The exponent of one doubling alone: 0 for the first, 1 for the second.
double growth_step(const Growth *growth, guint step);
