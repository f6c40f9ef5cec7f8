#include "suite/drivers/scale_fit.h"

#include <math.h>

static Change change_of(double old_value, double ratio) {
  return (Change){(char *)"cpu",
                  UNIT_SECONDS,
                  .ratio = ratio,
                  .low = ratio / 1.02,
                  .high = ratio * 1.02,
                  .old_value = old_value,
                  .new_value = old_value * ratio};
}

// The second pair ran on a machine four times as slow, which must not show in the exponent.
static Growth *quadratic(void) {
  Change first = change_of(1, 4), second = change_of(16, 4);
  return growth_of_metric(&first, &second);
}

static void test_metric(void) {
  Growth *whole = quadratic();
  g_assert_cmpfloat_with_epsilon(whole->exponent, 2, 1e-9);
  g_assert_cmpfloat_with_epsilon(whole->high - whole->exponent, log2(1.02) / sqrt(2), 1e-9);
  g_assert_cmpfloat_with_epsilon(growth_step(whole, 1), 2, 1e-9);
  growth_free(whole);
}

static void test_pass_interval_covers_the_truth(void) {
  enum { TRIALS = 2000, ROUNDS = 4 };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  Growth *whole = quadratic();
  guint covered = 0;
  for (guint trial = 0; trial < TRIALS; trial++) {
    double shares[ROUNDS][SCALE_SIZES];
    for (guint i = 0; i < ROUNDS * SCALE_SIZES; i++)
      shares[i / SCALE_SIZES][i % SCALE_SIZES] =
          0.4 / (1 << i % SCALE_SIZES) * exp(g_rand_double_range(random, -0.3, 0.3));
    Growth *linear = growth_of_pass("pass", whole, shares, ROUNDS);
    covered += linear->low < 1 && 1 < linear->high;
    growth_free(linear);
  }
  g_assert_cmpfloat_with_epsilon((double)covered / TRIALS, 0.95, 0.025);
  growth_free(whole);
}

static void test_untraced_pass_has_no_exponent(void) {
  Growth *whole = quadratic();
  Growth *pass =
      growth_of_pass("pass", whole, (double[][SCALE_SIZES]){{0, .1, .5}, {.1, .1, .5}}, 2);
  g_assert_true(isnan(pass->exponent) && isnan(pass->low) && isnan(pass->values[0]));
  g_assert_cmpfloat_with_epsilon(pass->values[2], whole->values[2] / 2, 1e-9);
  growth_free(pass);
  growth_free(whole);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/scale/metric", test_metric);
  g_test_add_func("/scale/pass-interval-covers-the-truth", test_pass_interval_covers_the_truth);
  g_test_add_func("/scale/untraced-pass-has-no-exponent", test_untraced_pass_has_no_exponent);
  return g_test_run();
}
