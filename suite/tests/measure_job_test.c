#include "suite/engine/engine.h"

#include "suite/measure/plan.h"
#include "suite/process/process.h"

#include <math.h>

static Comparison *run_job(const char *const *old, const char *const *new, Event event,
                           Method method) {
  Input inputs[] = {{.name = (char *)"old", .argv = (char **)old},
                    {.name = (char *)"new", .argv = (char **)new}};
  Plan plan = {
      .sides = {{"a", .bin = "/bin", .input = &inputs[OLD]},
                {"b", .bin = "/bin", .input = &inputs[NEW]}},
      .question = {.thresholds = {0.03, NAN, NAN, 0.005}, .fixed_pairs = 2, .fixed_method = method},
      .expected_ratio = NAN,
      .cut_off_ratio = 20,
      .cut_off_seconds = 0.3,
      .memory_cap_bytes = NAN,
      .event = event};
  g_autoptr(GError) error = NULL;
  g_autoptr(cJSON) request = plan_to_json(&plan);
  g_autofree char *text = json_to_text(request);
  g_autoptr(cJSON) travelled = json_parse(text, "the job", NULL);
  g_autoptr(cJSON) result = measure_job.run(travelled, NULL, &error);
  g_assert_no_error(error);
  Comparison *comparison = comparison_from_json(result, &error);
  g_assert_no_error(error);
  g_autoptr(cJSON) again = comparison_to_json(comparison);
  g_assert_true(cJSON_Compare(result, again, TRUE));
  return comparison;
}

static void test_fixed_pairs_take_no_other_runs(void) {
  g_autoptr(Comparison) comparison = run_job(STRV("true"), STRV("true"), EVENT_NONE, METHOD_SHARED);
  g_assert_cmpuint(comparison->runs, ==, 4);
  g_assert_cmpuint(comparison_change(comparison, "cpu")->pairs, ==, 2);
  g_assert_null(comparison_change(comparison, "instructions"));
  g_assert_true(isnan(g_array_index(comparison->pairs, Pair, 0).new.instructions));
}

// Page faults stand in for instructions, and take the same path from the guard to the verdict.
static void test_a_counted_event_is_judged_beside_cpu_time(void) {
  g_autoptr(Process) probe =
      process_start(&(Launch){.argv = STRV("true"), .event = EVENT_PAGE_FAULTS}, NULL);
  if (isnan(process_wait(probe)->events)) {
    g_test_skip("perf_event_open is not allowed here");
    return;
  }
  const char *const *touch_few = STRV("sh", "-c", "/bin/true; :");
  const char *const *touch_many = STRV("sh", "-c", "for i in 1 2 3 4 5 6 7 8; do /bin/true; done");
  g_autoptr(Comparison) comparison =
      run_job(touch_few, touch_many, EVENT_PAGE_FAULTS, METHOD_SHARED);
  const Change *events = comparison_change(comparison, "instructions");
  g_assert_cmpint(events->verdict, ==, VERDICT_REGRESSED);
  g_assert_cmpfloat(events->ratio, >, 3); // so the shell's children were counted
  g_assert_cmpfloat(events->ratio, <, 8);
  g_assert_nonnull(comparison_change(comparison, "cpu"));
}

static void test_an_endless_side_is_cut_off(void) {
  const char *const *endless = STRV("sh", "-c", "sh -c 'while :; do :; done'; :");
  g_autoptr(Comparison) comparison = run_job(endless, STRV("true"), EVENT_NONE, METHOD_SHARED);
  const Change *cpu = comparison_change(comparison, "cpu");
  g_assert_cmpint(comparison->old.outcome, ==, OUTCOME_CUT_OFF);
  g_assert_cmpint(cpu->verdict, ==, VERDICT_IMPROVED);
  g_assert_true(cpu->is_at_least);
  g_assert_cmpfloat(cpu->old_value, >=, 0.3); // the inner shell's time, which nobody waited for
  g_assert_cmpfloat(cpu->ratio, <, 1.0 / 20);
}

static void test_a_hang_that_goes_first_is_cut_off(void) {
  g_autoptr(Comparison) comparison =
      run_job(STRV("sleep", "600"), STRV("true"), EVENT_NONE, METHOD_SOLO);
  g_assert_cmpint(comparison->old.outcome, ==, OUTCOME_CUT_OFF);
  g_assert_cmpint(comparison->new.outcome, ==, OUTCOME_FINISHED);
}

static void test_an_incomplete_job_is_refused(void) {
  g_autoptr(GError) error = NULL;
  g_autoptr(cJSON) request = cJSON_Parse("{\"new\": {\"toolchain\": \"a\"}}");
  g_assert_null(measure_job.run(request, NULL, &error));
  g_assert_nonnull(strstr(error->message, "incomplete"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/measure-job/fixed-pairs", test_fixed_pairs_take_no_other_runs);
  g_test_add_func("/measure-job/events", test_a_counted_event_is_judged_beside_cpu_time);
  g_test_add_func("/measure-job/cut-off", test_an_endless_side_is_cut_off);
  g_test_add_func("/measure-job/hang-first", test_a_hang_that_goes_first_is_cut_off);
  g_test_add_func("/measure-job/incomplete", test_an_incomplete_job_is_refused);
  return g_test_run();
}
