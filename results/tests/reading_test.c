#include "results/stats/reading.h"

// The verdict on many pairs that all take exactly these times.
static Verdict verdict_on(Metric metric, double old_ms, double new_ms) {
  Sample old = {.outcome = OUTCOME_FINISHED}, new = old;
  old.cpu_seconds = old.wall_seconds = old_ms / 1000;
  new.cpu_seconds = new.wall_seconds = new_ms / 1000;
  Pair pair = {.method = METHOD_SHARED, .old = old, .new = new};
  g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
  while (pairs->len < 400)
    g_array_append_val(pairs, pair);
  Question question = {.thresholds = {0.03, 0.03}, .claims = 1};
  return reading_take(&question, pairs, metric, METHOD_SHARED).finding.verdict;
}

// Copies of one lld have started 0.7 ms apart, which is 10% of a tiny link.
static void test_a_slower_start_is_no_change(void) {
  for (Metric metric = METRIC_CPU; metric <= METRIC_WALL; metric++) {
    g_assert_cmpint(verdict_on(metric, 7, 7.3), ==, VERDICT_UNCHANGED);
    g_assert_cmpint(verdict_on(metric, 7, 7.7), !=, VERDICT_REGRESSED);
    g_assert_cmpint(verdict_on(metric, 7.7, 7), !=, VERDICT_IMPROVED);
    g_assert_cmpint(verdict_on(metric, 7, 9), ==, VERDICT_REGRESSED);
    g_assert_cmpint(verdict_on(metric, 100, 104.5), ==, VERDICT_REGRESSED);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/reading/slower-start", test_a_slower_start_is_no_change);
  return g_test_run();
}
