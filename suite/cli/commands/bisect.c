#include "suite/drivers/bisect.h"

#include "results/support/error.h"
#include "suite/cli/command.h"
#include "suite/explain/filing.h"

#include <stdio.h>

static const OptionGroup options = {
    "bisect",
    (const Option[]){
        {"find", OPTION_TEXT, "regression|fix", "regression", "which way the step goes"},
        {"toolchains", OPTION_LIST, "A,B,C", NULL, "search these toolchains, oldest first"},
        {"dry-run", OPTION_FLAG, NULL, NULL,
         "print the plan; build no revision and measure nothing"},
        {0}}};

static void print_plan(const Context *context, const BisectPlan *plan) {
  progress_clear(context->progress);
  if (!settings_flag(context->settings, "json")) {
    g_autofree char *text = bisect_plan_text(plan);
    puts(text);
    return;
  }
  g_autoptr(cJSON) json = json_document_new();
  json_add_text(json, "old", plan->old);
  json_add_text(json, "new", plan->new);
  json_add_number(json, "commits", plan->commits);
  json_add_number(json, "candidates", plan->candidates);
  BuildCost total = plan->endpoint_cost;
  build_cost_add(&total, plan->search_cost, 1);
  build_cost_add_to_json(total, json);
  build_cost_add_to_json(plan->endpoint_cost, cJSON_AddObjectToObject(json, "endpoints"));
  json_add_number(json, "builds", 0);
  json_add_number(json, "runs", 0);
  json_print(json);
}

static gboolean print_list_plan(Context *context, const char *const *names,
                                const BisectRequest *request, GError **error) {
  g_autoptr(Needs) needs = cases_needs(request->cases);
  g_auto(BuildPlan) plan = {};
  if (!bisect_check_inputs(context, names, request, error) ||
      !build_plan_make(context, names, needs, &plan, error))
    return FALSE;
  progress_clear(context->progress);
  g_autofree char *cost = build_cost_format(plan.cost);
  guint count = g_strv_length((char **)names);
  guint comparisons = (count - 1) * request->cases->len;
  g_autoptr(cJSON) json = json_document_new();
  json_add_number(json, "candidates", count - 1);
  build_cost_add_to_json(plan.cost, json);
  json_add_number(json, "expected_comparisons", comparisons);
  if (settings_flag(context->settings, "json"))
    json_print(json);
  else
    printf("Plan: %u toolchains, %u comparisons; %s.%s\n", count, comparisons,
           plan.cost.build_count > 0 ? cost : "nothing to build",
           build_plan_describe_source(&plan));
  return TRUE;
}

// Two ends that are both prebuilt have no commits between them, and make a list of two.
static gboolean choose_list(Context *context, const char *const **list, GError **error) {
  const char *const *ends = CONST_STRV(context->arguments);
  *list = settings_list(context->settings, "bisect.toolchains");
  if (!ends[0])
    return ((*list)[0] && (*list)[1]) ||
           FAIL(error, ERROR_INPUT, "bisect needs OLD and NEW, or at least two --toolchains");
  if (!ends[1])
    return FAIL(error, ERROR_INPUT, "bisect needs two ends: OLD and NEW");
  if ((*list)[0])
    return FAIL(error, ERROR_INPUT, "give either OLD NEW or --toolchains, not both");
  g_auto(ToolchainPeek) old = {0}, new = {0};
  if (!toolchain_peek(context, ends[0], NULL, &old, error) ||
      !toolchain_peek(context, ends[1], NULL, &new, error))
    return FALSE;
  *list = old.revision || new.revision ? NULL : ends;
  return TRUE;
}

static Status print_results(const Context *context, const GPtrArray *bisections) {
  progress_clear(context->progress);
  if (settings_flag(context->settings, "json")) {
    g_autoptr(cJSON) json = bisections_to_json(bisections);
    json_print(json);
  } else {
    bisections_print(bisections);
  }
  return bisections_verdict(bisections) >= BISECTION_RANGE ? STATUS_DONE : STATUS_NO_ANSWER;
}

static Status run(Context *context, GError **error) {
  const Settings *settings = context->settings;
  char **ends = context->arguments;
  const char *const *list;
  g_autoptr(GPtrArray) cases = NULL;
  if (!choose_list(context, &list, error) || !(cases = cases_select(context, NULL, error)))
    return STATUS_ERROR;
  BisectRequest request = {cases, .is_for_fix =
                                      g_str_equal(settings_text(settings, "bisect.find"), "fix")};

  if (settings_flag(settings, "bisect.dry-run")) {
    BisectPlan plan;
    if (list)
      return print_list_plan(context, list, &request, error) ? STATUS_DONE : STATUS_ERROR;
    if (!bisect_plan(context, ends[0], ends[1], &request, &plan, error))
      return STATUS_ERROR;
    print_plan(context, &plan);
    return STATUS_DONE;
  }
  g_autoptr(GPtrArray) bisections = list ? bisect_toolchains(context, list, &request, error)
                                         : bisect_range(context, ends[0], ends[1], &request, error);
  if (bisections && list && settings_text(settings, "repo") &&
      !bisect_follow_up(context, &request, bisections, error))
    return STATUS_ERROR;
  return bisections ? print_results(context, bisections) : STATUS_ERROR;
}

const Command bisect_command = {
    .name = "bisect",
    .usage = "OLD NEW [-w CASE] [--find fix]\n"
             "OLD NEW -- COMMAND...\n"
             "--toolchains A,B,C,... [-w CASE]",
    .summary = "find the commit or the release at which a case changed",
    .details = "With no -w, it first finds the cases that moved. Stop it at any time: the same\n"
               "command continues. With --toolchains and --repo, it goes on from the largest step\n"
               "to the commits between those two releases.\n"
               "Exit status: 0 it named a commit or a range; 2 it could not search; 3 no change,\n"
               "a slow drift, or too much noise.",
    .max_arguments = 2,
    .takes_command = TRUE,
    .groups = {&options, &filing_options},
    .run = run};
