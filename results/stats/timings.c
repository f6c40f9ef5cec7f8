#include "results/stats/timings.h"

#include "results/support/order.h"

#include <math.h>

static const Pair *last_pair(const Comparison *comparison) {
  return &g_array_index(comparison->pairs, Pair, comparison->pairs->len - 1);
}

static void judge_pairs(const Question *question, const Comparison *comparison, Metric metric,
                        Change *change) {
  Reading reading = reading_deciding(question, comparison->pairs, metric);
  if (reading.estimate.count == 0) {
    change->verdict = VERDICT_NOT_CHECKED;
    return;
  }
  change->verdict = reading.finding.verdict;
  change->ratio = exp(reading.estimate.mean);
  change->low = exp(reading.finding.low);
  change->high = exp(reading.finding.high);
  change->old_value = reading.old_value;
  change->new_value = reading.new_value;
  change->method = reading.method;
  change->pairs = reading.estimate.count;
  if (change->verdict == VERDICT_INCONCLUSIVE && reading.test.floor >= reading.test.upper &&
      !question->is_budget)
    change_add_note(change, "%s is only good to %.1f%% between different files: raise --threshold",
                    change->metric, 100 * reading.test.floor);
}

static void note_method(const Question *question, const Comparison *comparison, Metric metric,
                        Change *change) {
  if (metric == METRIC_WALL) {
    Reading cpu = reading_take(question, comparison->pairs, METRIC_CPU, change->method);
    change_add_note(change, "with all threads, CPU time went from %s to %s",
                    text_seconds(cpu.old_value).text, text_seconds(cpu.new_value).text);
  }
  if (metric != METRIC_CPU || question->fixed_pairs)
    return;
  Reading shared = reading_take(question, comparison->pairs, metric, METHOD_SHARED);
  Reading solo = reading_take(question, comparison->pairs, metric, METHOD_SOLO);
  if (reading_disagrees(&solo, &shared))
    change_add_note(
        change, "cpu read %s in %s on one shared core, but %s in %s: %sthe interval covers both",
        text_ratio(exp(shared.estimate.mean)).text, text_count(shared.estimate.count, "pair").text,
        text_ratio(exp(solo.estimate.mean)).text, text_count(solo.estimate.count, "solo pair").text,
        change->method == METHOD_SOLO ? "solo runs decided, and " : "");
  else if (change->method == METHOD_SOLO && shared.estimate.count == 0)
    change_add_note(change, "a pair does not fit in memory, so the sides took turns");
  else if (change->method == METHOD_SOLO)
    change_add_note(change, "solo runs decided: on one shared core it read %s",
                    text_ratio(exp(shared.estimate.mean)).text);
}

static void summarize_alone(const Question *question, const Comparison *comparison, Metric metric,
                            Change *change) {
  gboolean has_threads =
      question->fixed_pairs ? question->fixed_method == METHOD_THREADS : metric == METRIC_WALL;
  change->method = has_threads ? METHOD_THREADS : METHOD_SOLO;
  g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
  for (guint i = 0; i < comparison->pairs->len; i++) {
    const Pair *pair = &g_array_index(comparison->pairs, Pair, i);
    double value = sample_value(&pair->new, metric);
    if (pair->method == change->method && !isnan(value))
      g_array_append_val(values, value);
  }
  change->pairs = values->len;
  change->verdict = values->len ? VERDICT_MEASURED : VERDICT_NOT_CHECKED;
  change->new_value = sort_to_median(values);
}

// The figures of the side that was cut off are lower bounds, so they can only show it to be worse.
static void judge_cut_off(const Comparison *comparison, Metric metric, Change *change) {
  const Pair *pair = last_pair(comparison);
  gboolean is_new = pair->new.outcome == OUTCOME_CUT_OFF;
  const Sample *slow = is_new ? &pair->new : &pair->old, *quick = is_new ? &pair->old : &pair->new;
  gboolean only_waited =
      slow->wall_seconds / quick->wall_seconds > 4 * slow->cpu_seconds / quick->cpu_seconds;
  Metric shown = metric == METRIC_CPU && only_waited ? METRIC_WALL : metric;
  change->old_value = sample_value(&pair->old, shown);
  change->new_value = sample_value(&pair->new, shown);
  change->method = pair->method;
  change->pairs = 1;
  double ratio = change->new_value / change->old_value;
  if ((is_new ? ratio : 1 / ratio) > 1 + change->threshold) {
    change->verdict = is_new              ? VERDICT_REGRESSED
                      : change->is_budget ? VERDICT_UNCHANGED
                                          : VERDICT_IMPROVED;
    change->ratio = change->low = change->high = ratio;
    change->is_at_least = TRUE;
  }
  if (isnan(ratio))
    change->verdict = VERDICT_NOT_CHECKED;
  else
    change_add_note(change, "%s was cut off after %s%s",
                    (is_new ? comparison->new : comparison->old).toolchain,
                    text_seconds(slow->wall_seconds).text,
                    only_waited ? " of waiting, so these are wall times" : "");
}

static void judge_metric(const Question *question, Comparison *comparison, Metric metric) {
  Change *change = comparison_add_change(comparison, metric_names[metric], metric_unit(metric));
  change->threshold = question->thresholds[metric];
  change->is_budget = question->is_budget;
  if (comparison_failure(comparison)) {
    change->verdict = VERDICT_FAILED;
    change_add_note(change, "%s", comparison_failure(comparison));
  } else if (comparison->old.outcome == OUTCOME_CUT_OFF ||
             comparison->new.outcome == OUTCOME_CUT_OFF) {
    judge_cut_off(comparison, metric, change);
  } else if (question->is_alone) {
    summarize_alone(question, comparison, metric, change);
  } else {
    judge_pairs(question, comparison, metric, change);
    note_method(question, comparison, metric, change);
  }
}

void timings_judge(const Question *question, Comparison *comparison) {
  guint first = comparison->changes->len;
  for (Metric metric = 0; metric <= METRIC_INSTRUCTIONS; metric++)
    if (!isnan(question->thresholds[metric]))
      judge_metric(question, comparison, metric);
  if (isnan(question->thresholds[METRIC_INSTRUCTIONS]))
    return;
  guint last = comparison->changes->len - 1;
  Change *instructions = comparison->changes->pdata[last];
  if (last > first &&
      (isnan(instructions->new_value) || instructions->verdict == VERDICT_NOT_CHECKED))
    g_ptr_array_remove_index(comparison->changes, last);
  else if (instructions->verdict == VERDICT_NOT_CHECKED)
    change_add_note(instructions, "this machine does not count instructions; see ltowatch doctor");
}
