#include "suite/measure/plan.h"

#include "results/support/error.h"

#include <math.h>

static const char *const side_keys[] = {"old", "new"};

static void add_side(cJSON *json, const PlanSide *side) {
  const Input *input = side->input;
  json_add_text(json, "toolchain", side->toolchain);
  json_add_text(json, "revision", side->revision);
  json_add_text(json, "toolchain_id", side->toolchain_id);
  json_add_text(json, "bin", side->bin);
  json_add_text(json, "case", input->name);
  json_add_text(json, "case_version", input->version);
  json_add_text(json, "bitcode", input->bitcode);
  json_add_text(json, "directory", input->directory);
  json_add_text(json, "tool", input->tool);
  json_add_strv(json, "argv", CONST_STRV(input->argv));
  json_add_strv(json, "files", CONST_STRV(input->files));
  json_add_strv(json, "one_thread", CONST_STRV(input->one_thread));
  json_add_strv(json, "inspect", CONST_STRV(input->inspect));
  cJSON_AddBoolToObject(json, "is_sandboxed", input->is_sandboxed);
  cJSON *counters = cJSON_AddArrayToObject(json, "counters");
  for (guint i = 0; input->counters && i < input->counters->len; i++)
    cJSON_AddItemToArray(counters, counter_to_json(input->counters->pdata[i]));
}

static PlanSide read_side(const cJSON *json) {
  Input *input = g_new(Input, 1);
  *input = (Input){.name = g_strdup(json_text(json, "case")),
                   .version = g_strdup(json_text(json, "case_version")),
                   .bitcode = g_strdup(json_text(json, "bitcode")),
                   .directory = g_strdup(json_text(json, "directory")),
                   .tool = g_strdup(json_text(json, "tool")),
                   .argv = json_strv(json, "argv"),
                   .files = json_strv(json, "files"),
                   .one_thread = json_strv(json, "one_thread"),
                   .inspect = json_strv(json, "inspect"),
                   .is_sandboxed = json_flag(json, "is_sandboxed"),
                   .counters = g_ptr_array_new_with_free_func((GDestroyNotify)counter_free)};
  const cJSON *counter;
  cJSON_ArrayForEach (counter, json_get(json, "counters"))
    g_ptr_array_add(input->counters, counter_from_json(counter));
  return (PlanSide){json_text(json, "toolchain"), json_text(json, "revision"),
                    json_text(json, "toolchain_id"), json_text(json, "bin"), input};
}

static void add_question(cJSON *json, const Question *question) {
  cJSON *thresholds = cJSON_AddObjectToObject(json, "thresholds");
  for (guint metric = 0; metric < METRIC_COUNT; metric++)
    json_add_number(thresholds, metric_names[metric], question->thresholds[metric]);
  cJSON_AddBoolToObject(json, "is_budget", question->is_budget);
  cJSON_AddBoolToObject(json, "is_same_command", question->is_same_command);
  cJSON_AddBoolToObject(json, "is_nightly", question->is_nightly);
  cJSON_AddBoolToObject(json, "requires_wall", question->requires_wall);
  json_add_number(json, "claims", question->claims);
  json_add_number(json, "fixed_pairs", question->fixed_pairs);
  json_add_text(json, "fixed_method", method_name(question->fixed_method));
  json_add_number(json, "seconds", question->seconds);
  json_add_number(json, "calm_seconds", question->calm_seconds);
}

static Question read_question(const cJSON *json) {
  Question question = {.is_budget = json_flag(json, "is_budget"),
                       .is_alone = !json_get(json, side_keys[OLD]),
                       .is_same_command = json_flag(json, "is_same_command"),
                       .is_nightly = json_flag(json, "is_nightly"),
                       .requires_wall = json_flag(json, "requires_wall"),
                       .claims = json_count(json, "claims"),
                       .fixed_pairs = json_count(json, "fixed_pairs"),
                       .seconds = json_number(json, "seconds"),
                       .calm_seconds = json_number(json, "calm_seconds")};
  method_from_name(json_text(json, "fixed_method"), &question.fixed_method);
  for (guint metric = 0; metric < METRIC_COUNT; metric++)
    question.thresholds[metric] = json_number(json_get(json, "thresholds"), metric_names[metric]);
  return question;
}

cJSON *plan_to_json(const Plan *plan) {
  cJSON *json = cJSON_CreateObject();
  for (guint side = plan_first_side(plan); side <= NEW; side++)
    add_side(cJSON_AddObjectToObject(json, side_keys[side]), &plan->sides[side]);
  add_question(json, &plan->question);
  cJSON_AddItemToObject(json, "counters", cJSON_Duplicate(plan->counters, TRUE));
  cJSON_AddItemToObject(json, "hosts", cJSON_Duplicate(plan->hosts, TRUE));
  cJSON_AddBoolToObject(json, "lists_proofs", plan->lists_proofs);
  json_add_number(json, "off_cpu_wall_threshold", plan->off_cpu_wall_threshold);
  json_add_number(json, "expected_ratio", plan->expected_ratio);
  json_add_number(json, "cut_off_ratio", plan->cut_off_ratio);
  json_add_number(json, "cut_off_seconds", plan->cut_off_seconds);
  json_add_number(json, "timeout_seconds", plan->timeout_seconds);
  json_add_number(json, "memory_cap_bytes", plan->memory_cap_bytes);
  json_add_number(json, "event", plan->event);
  return json;
}

Plan *plan_from_json(const cJSON *json, GError **error) {
  g_autoptr(Plan) plan = g_new(Plan, 1);
  *plan = (Plan){.question = read_question(json),
                 .counters = json_get(json, "counters"),
                 .hosts = json_get(json, "hosts"),
                 .lists_proofs = json_flag(json, "lists_proofs"),
                 .off_cpu_wall_threshold = json_number(json, "off_cpu_wall_threshold"),
                 .expected_ratio = json_number(json, "expected_ratio"),
                 .cut_off_ratio = json_number(json, "cut_off_ratio"),
                 .cut_off_seconds = json_number(json, "cut_off_seconds"),
                 .timeout_seconds = json_number(json, "timeout_seconds"),
                 .memory_cap_bytes = json_number(json, "memory_cap_bytes"),
                 .event = json_count(json, "event")};
  for (guint i = plan_first_side(plan); i <= NEW; i++) {
    const PlanSide *side = &plan->sides[i];
    plan->sides[i] = read_side(json_get(json, side_keys[i]));
    if (!side->toolchain || !side->bin || !side->input->name || !side->input->argv[0])
      return FAIL_NULL(error, ERROR_INPUT, "the measuring job's %s side is incomplete",
                       side_keys[i]);
  }
  return g_steal_pointer(&plan);
}

void plan_free(Plan *plan) {
  for (guint side = OLD; plan && side <= NEW; side++)
    input_free((Input *)plan->sides[side].input);
  g_free(plan);
}

guint plan_first_side(const Plan *plan) {
  return plan->question.is_alone ? NEW : OLD;
}

gboolean plan_is_timed(const Plan *plan) {
  for (guint metric = 0; metric < METRIC_COUNT; metric++)
    if (!isnan(plan->question.thresholds[metric]))
      return TRUE;
  return FALSE;
}

Comparison *plan_start_comparison(const Plan *plan) {
  Comparison *comparison = comparison_new();
  for (guint i = plan_first_side(plan); i <= NEW; i++) {
    const PlanSide *side = &plan->sides[i];
    *comparison_side(comparison, i) =
        (ComparisonSide){.toolchain = g_strdup(side->toolchain),
                         .revision = g_strdup(side->revision),
                         .toolchain_id = g_strdup(side->toolchain_id),
                         .case_name = g_strdup(side->input->name),
                         .case_version = g_strdup(side->input->version),
                         .bitcode = g_strdup(side->input->bitcode),
                         .output_bytes = NAN};
  }
  return comparison;
}

ComparisonSide *comparison_side(Comparison *comparison, guint side) {
  return side == OLD ? &comparison->old : &comparison->new;
}
