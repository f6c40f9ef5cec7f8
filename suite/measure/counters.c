#include "suite/measure/counters.h"

#include <math.h>

const Counter *counters_find(const Input *input, const char *name) {
  for (guint i = 0; input && input->counters && i < input->counters->len; i++) {
    const Counter *counter = input->counters->pdata[i];
    if (g_ascii_strcasecmp(counter->name, name) == 0)
      return counter;
  }
  return NULL;
}

cJSON *counters_read(const Input *input, const Run *run) {
  g_autofree char *printed = process_stdout(run->process);
  g_autofree char *errors = process_stderr(run->process);
  g_autofree char *words = g_strconcat(printed, "\n", errors, NULL);
  g_autoptr(GMappedFile) output = g_mapped_file_new(run->output, FALSE, NULL);
  gsize length = output ? g_mapped_file_get_length(output) : 0;
  const char *bytes = length ? g_mapped_file_get_contents(output) : "";
  cJSON *values = cJSON_CreateObject();
  for (guint i = 0; i < input->counters->len; i++) {
    const Counter *counter = input->counters->pdata[i];
    json_add_number(values, counter->name,
                    counter->reads_output ? counter_read(counter, bytes, length)
                                          : counter_read(counter, words, strlen(words)));
  }
  return values;
}

// A proof that cannot be evaluated has failed: NAN is within no bounds. `values` is nullptr for a
// side that did not finish.
static bool is_failed_proof(const Counter *counter, const cJSON *values) {
  return values && counter->role == COUNTER_PROOF &&
         !counter_holds(counter, json_number(values, counter->name));
}

bool counters_has_proofs(const Input *input) {
  for (guint i = 0; i < input->counters->len; i++)
    if (((const Counter *)input->counters->pdata[i])->role == COUNTER_PROOF)
      return true;
  return false;
}

const Counter *counters_find_failed_proof(const Input *input, const Run *run) {
  if (!counters_has_proofs(input) || (*input->inspect && !run->inspects))
    return nullptr;
  g_autoptr(cJSON) values = counters_read(input, run);
  for (guint i = 0; i < input->counters->len; i++)
    if (is_failed_proof(input->counters->pdata[i], values))
      return input->counters->pdata[i];
  return nullptr;
}

// The side's figure for a change: the count, or for a rule 1 where it holds and 2 where it does
// not.
static double side_value(const PlanSide *side, const cJSON *values, Change *change) {
  const Counter *counter = counters_find(side->input, change->metric);
  double value = counter ? json_number(values, counter->name) : NAN;
  if (isnan(value) && values)
    change_add_note(change, "%s does not report %s", side->toolchain, change->metric);
  if (counter && isnan(value) && is_failed_proof(counter, values))
    return 2;
  if (!counter || isnan(value) || counter->role == COUNTER_METRIC)
    return value;
  if (counter_holds(counter, value))
    return 1;
  change_add_note(change, "%s breaks %s with a count of %g%s%s%s", side->toolchain, counter->name,
                  value, counter->why ? " (" : "", counter->why ? counter->why : "",
                  counter->why ? ")" : "");
  return 2;
}

static Verdict judge_count(const Change *change) {
  double bound = 1 + change->threshold;
  if (change->new_value > change->old_value * bound)
    return VERDICT_REGRESSED;
  return change->new_value * bound < change->old_value && !change->is_budget ? VERDICT_IMPROVED
                                                                             : VERDICT_UNCHANGED;
}

static Verdict judge_values(const Plan *plan, const Counter *counter, const Change *change) {
  double old = change->old_value, new = change->new_value;
  if (counter->role == COUNTER_PROOF && (old == 2 || new == 2))
    return VERDICT_BROKEN;
  if (counter->role == COUNTER_RULE && new == 2)
    return old == 1 ? VERDICT_REGRESSED : VERDICT_BROKEN;
  if (isnan(new) || (isnan(old) && !plan->question.is_alone))
    return VERDICT_NOT_CHECKED;
  return plan->question.is_alone ? VERDICT_MEASURED : judge_count(change);
}

static void judge_counter(const Plan *plan, cJSON *const values[2], const Counter *counter,
                          double threshold, Comparison *comparison) {
  gboolean is_count = counter->role == COUNTER_METRIC;
  Change *change =
      comparison_add_change(comparison, counter->name, is_count ? UNIT_COUNT : UNIT_RULE);
  change->threshold = is_count ? threshold : 0;
  change->is_budget = is_count && plan->question.is_budget;
  change->method = METHOD_SOLO;
  if (comparison_failure(comparison)) {
    change->verdict = VERDICT_FAILED;
    change_add_note(change, "%s", comparison_failure(comparison));
    return;
  }
  change->pairs = 1;
  change->old_value = side_value(&plan->sides[OLD], values[OLD], change);
  change->new_value = side_value(&plan->sides[NEW], values[NEW], change);
  double lift = change->old_value == 0 || change->new_value == 0;
  change->ratio = change->low = change->high =
      (change->new_value + lift) / (change->old_value + lift);
  change->verdict = judge_values(plan, counter, change);
}

void counters_judge(const Plan *plan, cJSON *const values[2], Comparison *comparison) {
  const cJSON *asked;
  cJSON_ArrayForEach (asked, plan->counters) {
    const Counter *counter = counters_find(plan->sides[NEW].input, asked->string);
    if (counter)
      judge_counter(plan, values, counter, asked->valuedouble, comparison);
  }
  for (guint side = plan_first_side(plan); plan->lists_proofs && side <= NEW; side++) {
    const GPtrArray *counters = plan->sides[side].input->counters;
    for (guint i = 0; i < counters->len; i++) {
      const Counter *counter = counters->pdata[i];
      if (is_failed_proof(counter, values[side]) && !comparison_change(comparison, counter->name))
        judge_counter(plan, values, counter, 0, comparison);
    }
  }
}
