#include "results/stats/estimate.h"

#include "results/stats/student.h"

#include <math.h>

static void test_quantiles_match_the_tables(void) {
  g_assert_cmpfloat_with_epsilon(student_quantile(0.05, 1), 12.706, 1e-3);
  g_assert_cmpfloat_with_epsilon(student_quantile(0.05, 2), 4.303, 1e-3);
  g_assert_cmpfloat_with_epsilon(student_quantile(0.01, 5), 4.032, 1e-3);
  g_assert_cmpfloat_with_epsilon(student_quantile(0.001, 10), 4.587, 1e-3);
  g_assert_cmpfloat_with_epsilon(student_quantile(0.05, 1000), 1.962, 1e-3);
}

static double normal(GRand *random) {
  return sqrt(-2 * log1p(-g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

// With the truth on the threshold any verdict is wrong, and there is no floor to hide behind.
static gboolean ever_decides(GRand *random, double noise, double expected_noise) {
  enum { PAIRS = 60 };
  const double correlation = 0.24, start_order_bias = 0.003;
  Test test = {.lower = -0.03, .upper = 0.03, .claims = 1};
  double logs[PAIRS], swing = normal(random);
  for (guint count = 1; count <= PAIRS; count++) {
    swing = correlation * swing + sqrt(1 - correlation * correlation) * normal(random);
    logs[count - 1] = test.upper + noise * swing + (count % 2 ? 1 : -1) * start_order_bias;
    if (count % 2 || count < 4)
      continue;
    Estimate estimate = estimate_new(logs, count, expected_noise);
    if (estimate_judge(&estimate, &test).verdict != VERDICT_INCONCLUSIVE)
      return TRUE;
  }
  return FALSE;
}

static void test_looking_often_keeps_the_error_rate(void) {
  enum { TRIALS = 600 };
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  for (int surprise = 1; surprise <= 2; surprise++) { // also on a host twice as noisy as it was
    guint wrong = 0;
    for (guint trial = 0; trial < TRIALS; trial++)
      wrong += ever_decides(random, 0.01 * surprise, 0.01);
    g_assert_cmpuint(wrong, <=, TRIALS / 20);
  }
}

static void test_more_claims_need_more_evidence(void) {
  Estimate estimate = estimate_new((double[]){0.065, 0.055, 0.06, 0.06}, 4, 0.007);
  Test test = {.lower = -0.03, .upper = 0.03, .floor = 0.01, .claims = 1};
  g_assert_cmpint(estimate_judge(&estimate, &test).verdict, ==, VERDICT_REGRESSED);
  test.claims = 1000;
  g_assert_cmpint(estimate_judge(&estimate, &test).verdict, ==, VERDICT_INCONCLUSIVE);
}

static void test_the_floor_outlasts_any_number_of_pairs(void) {
  double logs[500] = {0};
  Estimate estimate = estimate_new(logs, G_N_ELEMENTS(logs), 0.007);
  g_assert_cmpfloat_with_epsilon(estimate_margin(&estimate, &(Test){.floor = 0.01}), 0.01, 1e-4);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/estimate/quantiles", test_quantiles_match_the_tables);
  g_test_add_func("/estimate/error-rate", test_looking_often_keeps_the_error_rate);
  g_test_add_func("/estimate/claims", test_more_claims_need_more_evidence);
  g_test_add_func("/estimate/floor", test_the_floor_outlasts_any_number_of_pairs);
  return g_test_run();
}
