#include "results/store/bisections.h"

#include <math.h>

static Bisection *make_bisection(const char *case_name, guint position) {
  Bisection *bisection = bisection_new(case_name, "cpu");
  bisection->verdict = BISECTION_FOUND;
  bisection->old = revision_new("aaaa", "Start", "A", 10);
  bisection->new = revision_new("llvm-16", NULL, NULL, 0);
  bisection->runs = 12;
  bisection_note(bisection, "A \"note\".");
  Step *step = step_new();
  step->culprit = revision_new("bbbb", "</script>", "B", 20);
  g_ptr_array_add(step->candidates, revision_new("bbbb", "</script>", "B", 20));
  g_ptr_array_add(step->required, revision_new("aaaa", "Start", "A", 10));
  step->evidence = EVIDENCE_REVERT;
  step->position = position;
  step->ratio = 1.5;
  g_ptr_array_add(bisection->steps, step);
  Probe probe = {PROBE_APPLY,
                 3,
                 revision_new("cccc", "Break", "C", 30),
                 1,
                 NAN,
                 NAN,
                 NAN,
                 g_strdup("does not build")};
  g_ptr_array_add(bisection->probes, g_memdup2(&probe, sizeof probe));
  return bisection;
}

static void test_json_describes_each_commit_once(void) {
  g_autoptr(Bisection) made = make_bisection("a/thin", 2);
  g_autoptr(cJSON) json = bisection_to_json(made);
  const cJSON *step = json_get(json, "steps")->child, *commits = json_get(json, "commits");
  g_assert_cmpstr(json_text(step, "revision"), ==, "bbbb");
  g_assert_cmpstr(json_text(step, "evidence"), ==, "revert");
  g_assert_null(json_get(step, "low"));
  g_assert_cmpstr(json_text(json_get(json, "probes")->child, "failure"), ==, "does not build");
  g_assert_cmpstr(json_get(json, "notes")->child->valuestring, ==, "A \"note\".");
  g_assert_cmpint(cJSON_GetArraySize(commits), ==, 3);
  g_assert_cmpstr(json_text(json_get(commits, "bbbb"), "subject"), ==, "</script>");
}

static void test_steps_of_all_cases_come_oldest_first(void) {
  g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)bisection_free);
  g_ptr_array_add(all, make_bisection("late/thin", 9));
  g_ptr_array_add(all, make_bisection("early/thin", 2));
  g_autoptr(cJSON) json = bisections_to_json(all);
  g_assert_cmpstr(json_text(json_get(json, "steps")->child, "case"), ==, "early/thin");
  g_assert_cmpuint(json_count(json, "runs"), ==, 24);
}

static void assert_attempt(Store *store, gint64 today, gint64 day, guint retries) {
  Attempt attempt;
  g_assert_true(attempt_begin(store, "question", today, &attempt, NULL));
  g_assert_cmpint(attempt.day, ==, day);
  g_assert_cmpuint(attempt.retries, ==, retries);
}

static void test_samples_last_until_the_day_after_an_answer(void) {
  g_autoptr(Store) store = store_open(":memory:", NULL);
  assert_attempt(store, 100, 100, 0);
  assert_attempt(store, 103, 100, 0); // killed, and continued days later
  g_assert_true(attempt_finish(store, "question", FALSE, NULL));
  assert_attempt(store, 104, 104, 0);
  g_assert_true(attempt_finish(store, "question", FALSE, NULL));
  assert_attempt(store, 104, 104, 1);
  g_assert_true(attempt_finish(store, "question", TRUE, NULL));
  assert_attempt(store, 104, 104, 1);
  g_assert_true(attempt_finish(store, "question", TRUE, NULL));
  assert_attempt(store, 105, 105, 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/bisection/json", test_json_describes_each_commit_once);
  g_test_add_func("/bisection/order", test_steps_of_all_cases_come_oldest_first);
  g_test_add_func("/bisection/attempts", test_samples_last_until_the_day_after_an_answer);
  return g_test_run();
}
