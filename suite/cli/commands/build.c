#include "results/support/json.h"
#include "results/support/text.h"
#include "suite/cli/command.h"
#include "suite/inputs/input.h"
#include "suite/toolchain/build_plan.h"

#include <stdio.h>

static const OptionGroup options = {
    "build", (const Option[]){{"dry-run", OPTION_FLAG, NULL, NULL,
                               "print the expected files, time and disk space; build nothing"},
                              {0}}};

static Status print_plan(Context *context, const Needs *needs, GError **error) {
  g_auto(BuildPlan) plan = {};
  if (!build_plan_make(context, CONST_STRV(context->arguments), needs, &plan, error))
    return STATUS_ERROR;
  g_autofree char *cost = build_cost_format(plan.cost);
  g_autoptr(cJSON) json = json_document_new();
  build_cost_add_to_json(plan.cost, json);
  if (settings_flag(context->settings, "json"))
    json_print(json);
  else if (plan.cost.build_count > 0)
    printf("Plan: %s.%s\n", cost, build_plan_describe_source(&plan));
  else
    puts("Plan: nothing to build.");
  return STATUS_DONE;
}

static void print_json(const Toolchain *toolchain) {
  g_autoptr(cJSON) json = json_document_new();
  json_add_text(json, "revision", toolchain->revision);
  json_add_text(json, "key", toolchain->id);
  json_add_text(json, "bin", toolchain->bin);
  json_add_text(json, "configuration", toolchain->configuration);
  cJSON_AddBoolToObject(json, "built", toolchain->was_built);
  json_add_number(json, "files_compiled", toolchain->files_compiled);
  json_add_number(json, "seconds", toolchain->build_seconds);
  json_print(json);
}

static Status run(Context *context, GError **error) {
  gboolean has_cases = settings_text(context->settings, "workload") != NULL;
  g_autoptr(GPtrArray) cases = has_cases ? cases_select(context, NULL, error) : NULL;
  if (has_cases && !cases)
    return STATUS_ERROR;
  g_autoptr(Needs) needs = cases ? cases_needs(cases) : NULL;
  if (settings_flag(context->settings, "build.dry-run"))
    return print_plan(context, needs, error);
  g_autoptr(Toolchain) toolchain = toolchain_get(context, context->arguments[0], needs, error);
  if (!toolchain)
    return STATUS_ERROR;
  if (toolchain->was_built)
    progress_note(context->progress, "built %.10s in %s; files compiled: %u", toolchain->revision,
                  text_seconds(toolchain->build_seconds).text, toolchain->files_compiled);
  else
    progress_note(context->progress, "%s is already built", toolchain->name);
  if (settings_flag(context->settings, "json"))
    print_json(toolchain);
  else
    puts(toolchain->bin);
  return STATUS_DONE;
}

const Command build_command = {
    .name = "build",
    .usage = "REVISION",
    .summary = "build a revision of the clone, and keep it",
    .details =
        "Builds ld.lld for AArch64, and whatever else the cases of -w need, in a tree of\n"
        "ltowatch's own, and prints the folder that holds the programs. Other commands build\n"
        "what they need by themselves.",
    .min_arguments = 1,
    .max_arguments = 1,
    .groups = {&options},
    .run = run};
