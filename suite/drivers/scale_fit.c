#include "suite/drivers/scale_fit.h"

#include "results/stats/student.h"

#include <math.h>

void growth_free(Growth *growth) {
  if (growth)
    g_free(growth->name);
  g_free(growth);
}

static void set_exponent(Growth *growth, double exponent, double margin) {
  growth->exponent = isfinite(exponent) ? exponent : NAN;
  growth->low = growth->exponent - margin;
  growth->high = growth->exponent + margin;
}

static double change_margin(const Change *change) {
  return log2(change->high / change->low) / 2;
}

Growth *growth_of_metric(const Change *first, const Change *second) {
  // Only ratios are steady, so the values are hung from the middle size, which both pairs ran.
  double middle = sqrt(first->new_value * second->old_value);
  Growth *growth = g_new(Growth, 1);
  *growth = (Growth){g_strdup(first->metric),
                     first->unit,
                     {middle / first->ratio, middle, middle * second->ratio}};
  set_exponent(growth, log2(first->ratio * second->ratio) / 2,
               hypot(change_margin(first), change_margin(second)) / 2);
  return growth;
}

static double share_slope(const double *shares) {
  return log2(shares[SCALE_SIZES - 1] / shares[0]) / 2;
}

Growth *growth_of_pass(const char *name, const Growth *whole, const double (*shares)[SCALE_SIZES],
                       guint rounds) {
  Growth *growth = g_new(Growth, 1);
  *growth = (Growth){g_strdup(name), UNIT_SECONDS};
  double mean = 0, squares = 0;
  for (guint round = 0; round < rounds; round++) {
    mean += share_slope(shares[round]) / rounds;
    for (guint size = 0; size < SCALE_SIZES; size++) {
      double share = shares[round][size];
      growth->values[size] += share > 0 ? share * whole->values[size] / rounds : NAN;
    }
  }
  for (guint round = 0; round < rounds; round++)
    squares += pow(share_slope(shares[round]) - mean, 2);
  double margin =
      rounds > 1 ? student_quantile(0.05, rounds - 1) * sqrt(squares / (rounds - 1) / rounds) : NAN;
  set_exponent(growth, whole->exponent + mean, hypot(margin, whole->high - whole->exponent));
  return growth;
}

double growth_step(const Growth *growth, guint step) {
  return log2(growth->values[step + 1] / growth->values[step]);
}
