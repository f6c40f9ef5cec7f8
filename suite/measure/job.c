#include "suite/engine/engine.h"

#include "results/stats/off_cpu.h"
#include "results/stats/timings.h"
#include "suite/measure/counters.h"
#include "suite/measure/rig.h"
#include "suite/process/machine.h"

#include <math.h>

// The plan's question, with `wall` added where the runs so far show off-CPU time that calls for it.
// A nightly run compares with several baselines, so its metrics must not depend on which is used.
static Question get_question(const Plan *plan, const Rig *rig, const GArray *pairs) {
  Question question = plan->question;
  double threshold = plan->off_cpu_wall_threshold;
  if (!(threshold > 0) || rig_is_halted(rig))
    return question;
  const Pair *survey = rig_get_survey(rig);
  question.requires_wall |= off_cpu_has_changed(survey, pairs, threshold);
  if (question.requires_wall ||
      (question.is_nightly && off_cpu_is_present(survey, pairs, threshold)))
    question.thresholds[METRIC_WALL] = threshold;
  return question;
}

static void show_progress(const Plan *plan, const Question *question, const Rig *rig,
                          const GArray *pairs, NextPairs step, Progress *progress) {
  Situation situation = rig_situation(rig);
  double spent = schedule_spent_seconds(&situation, pairs);
  g_autoptr(GString) line = g_string_new(plan->sides[NEW].input->name);
  g_string_append_printf(line, ": %s %u (%s)", question->is_alone ? "run" : "pair", pairs->len + 1,
                         method_name(step.method));
  Metric shown = 0;
  while (isnan(question->thresholds[shown]))
    shown++;
  Reading reading = reading_deciding(question, pairs, shown);
  if (reading.estimate.count > 0)
    g_string_append_printf(line, ", %s %s", metric_names[shown],
                           text_ratio(exp(reading.estimate.mean)).text);
  if (question->fixed_pairs && pairs->len > 0)
    g_string_append_printf(
        line, ", %s left",
        text_seconds(fmax(0, spent / pairs->len * question->fixed_pairs - spent)).text);
  else if (!question->fixed_pairs)
    g_string_append_printf(line, ", up to about %.0f s left",
                           ceil(schedule_get_remaining_seconds(question, &situation, pairs)));
  progress_status(progress, "%s", line->str);
}

static gboolean take_pairs(const Plan *plan, Rig *rig, const GArray *pairs, Progress *progress,
                           GError **error) {
  while (plan_is_timed(plan) && !rig_is_halted(rig)) {
    Situation situation = rig_situation(rig);
    Question question = get_question(plan, rig, pairs);
    NextPairs step = schedule_next(&question, &situation, pairs);
    if (step.pairs == 0)
      break;
    show_progress(plan, &question, rig, pairs, step, progress);
    if (!rig_take(rig, step, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean needs_survey(const Plan *plan) {
  if (cJSON_GetArraySize(plan->counters) > 0)
    return TRUE;
  // Other proofs are checked on the timed runs themselves.
  for (guint side = plan_first_side(plan); side <= NEW; side++)
    if (*plan->sides[side].input->inspect && counters_has_proofs(plan->sides[side].input))
      return TRUE;
  return !plan->question.fixed_pairs &&
         (!plan->question.is_alone || plan->sides[NEW].input->counters->len > 0);
}

static gboolean measure(const Plan *plan, Comparison *comparison, Progress *progress,
                        GError **error) {
  g_autoptr(Rig) rig = rig_new(plan, comparison, error);
  if (!rig)
    return FALSE;
  cJSON *values[2] = {NULL, NULL};
  if (needs_survey(plan)) {
    progress_status(progress, "%s: an untimed run", plan->sides[NEW].input->name);
    if (!rig_survey(rig, values, error))
      return FALSE;
  }
  gboolean is_done = take_pairs(plan, rig, comparison->pairs, progress, error);
  if (is_done) {
    Question question = get_question(plan, rig, comparison->pairs);
    timings_judge(&question, comparison);
    counters_judge(plan, values, comparison);
    g_autofree char *skip_reason = rig_describe_skipped_work(rig);
    if (skip_reason)
      comparison_invalidate_changes(comparison, skip_reason);
  }
  cJSON_Delete(values[OLD]);
  cJSON_Delete(values[NEW]);
  return is_done;
}

static cJSON *run_job(const cJSON *request, Progress *progress, GError **error) {
  g_autoptr(Plan) plan = plan_from_json(request, error);
  if (!plan)
    return NULL;
  const cJSON *noise = json_get(plan->hosts, machine_name());
  for (guint method = 0; method < METHOD_COUNT; method++)
    plan->question.noise[method] = fmax(0, json_number(noise, method_name(method)));
  g_autoptr(Comparison) comparison = plan_start_comparison(plan);
  comparison->host = g_strdup(machine_name());
  comparison->processor = machine_processor();
  return measure(plan, comparison, progress, error) ? comparison_to_json(comparison) : NULL;
}

const JobKind measure_job = {"measure", run_job};
