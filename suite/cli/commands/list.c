#include "results/support/table.h"
#include "results/support/text.h"
#include "suite/cli/command.h"
#include "suite/inputs/cases.h"
#include "suite/inputs/input.h"

#include <stdio.h>

static const OptionGroup list_options = {
    "list",
    (const Option[]){{"prepare", OPTION_FLAG, NULL, NULL,
                      "make the inputs of -w or --set, and show the command that each case runs"},
                     {0}}};

static void add_case_json(Context *context, const Case *a_case, cJSON *json) {
  static const char *const roles[] = {
      [COUNTER_METRIC] = "counter", [COUNTER_RULE] = "rule", [COUNTER_PROOF] = "proof"};
  g_autofree char *obstacle = case_unavailable(context, a_case);
  json_add_text(json, "case", a_case->name);
  json_add_text(json, "why", a_case->why);
  json_add_text(json, "set", a_case->set);
  json_add_text(json, "step", a_case->step);
  if (a_case->size)
    json_add_number(json, "size", a_case->size);
  cJSON_AddBoolToObject(json, "timed", a_case->is_timed);
  cJSON_AddBoolToObject(json, "available", !obstacle);
  json_add_text(json, "obstacle", obstacle);
  cJSON *counters = cJSON_AddArrayToObject(json, "counters");
  for (guint i = 0; i < a_case->counters->len; i++) {
    const Counter *counter = g_array_index(a_case->counters, CaseCounter, i).counter;
    cJSON *item = json_append_object(counters);
    json_add_text(item, "name", counter->name);
    json_add_text(item, "role", roles[counter->role]);
    json_add_text(item, "why", counter->why);
  }
  cJSON *budgets = cJSON_AddArrayToObject(json, "budgets");
  for (guint i = 0; i < a_case->budgets->len; i++) {
    const Budget *budget = a_case->budgets->pdata[i];
    cJSON *item = json_append_object(budgets);
    json_add_text(item, "versus", budget->old_case);
    json_add_text(item, "metric", budget->metric);
    json_add_number(item, "limit", budget->limit);
  }
}

static void add_input_json(const Input *input, cJSON *json) {
  cJSON_DeleteItemFromObject(json, "size");
  if (input->size)
    json_add_number(json, "size", input->size);
  json_add_text(json, "version", input->version);
  json_add_text(json, "bitcode", input->bitcode);
  json_add_text(json, "directory", input->directory);
  json_add_strv(json, "command", CONST_STRV(input->argv));
  json_add_strv(json, "inspect", CONST_STRV(input->inspect));
  json_add_strv(json, "files", CONST_STRV(input->files));
}

// `inputs` may be NULL.
static void print_json(Context *context, const GPtrArray *cases, const GPtrArray *inputs) {
  g_autoptr(cJSON) document = json_document_new();
  cJSON *array = cJSON_AddArrayToObject(document, "cases");
  for (guint i = 0; i < cases->len; i++) {
    cJSON *json = json_append_object(array);
    add_case_json(context, cases->pdata[i], json);
    if (inputs)
      add_input_json(inputs->pdata[i], json);
  }
  json_print(document);
}

static void print_cases(Context *context, const GPtrArray *cases) {
  g_autoptr(Table) table = table_new(STRV("case", "set", ">size", "why"));
  g_autoptr(GString) notes = g_string_new(NULL);
  const Case *previous = NULL;
  for (guint i = 0; i < cases->len; i++) {
    const Case *a_case = cases->pdata[i];
    g_autofree char *obstacle = case_unavailable(context, a_case);
    g_autofree char *size = a_case->size ? g_strdup_printf("%u", a_case->size) : g_strdup("-");
    gboolean is_first = !previous || !g_str_equal(previous->workload, a_case->workload);
    const char *why = is_first || !g_str_equal(previous->why, a_case->why) ? a_case->why : "";
    table_add(table, TINT_NONE,
              STRV(a_case->name, obstacle ? "unavailable" : a_case->set, size, why));
    if (obstacle && is_first) {
      g_autofree char *safe = text_printable(obstacle);
      g_string_append_printf(notes, "\n%s is unavailable: %s", a_case->workload, safe);
    }
    previous = a_case;
  }
  table_print(table);
  if (notes->len > 0)
    puts(notes->str);
}

static void print_inputs(const GPtrArray *inputs) {
  for (guint i = 0; i < inputs->len; i++) {
    const Input *input = inputs->pdata[i];
    g_autofree char *enter = text_command(STRV("cd", input->directory));
    g_autofree char *command = text_command(CONST_STRV(input->argv));
    g_autofree char *safe = text_printable(command);
    printf("%s (%s)\n  %s\n  %s\n", input->name, input->bitcode ? input->bitcode : "no bitcode",
           enter, safe);
  }
}

static GPtrArray *listed_cases(Context *context, GError **error) {
  const char *const *globs = settings_list(context->settings, "workload");
  g_autoptr(GPtrArray) all = workloads_find(context, error);
  return all && *globs ? cases_matching(all, globs, error) : g_steal_pointer(&all);
}

static Status list(Context *context, GError **error) {
  gboolean prepares = settings_flag(context->settings, "list.prepare");
  g_autoptr(GPtrArray) cases =
      prepares ? cases_select(context, NULL, error) : listed_cases(context, error);
  g_autoptr(GPtrArray) inputs =
      cases && prepares ? inputs_prepare(context, cases, 0, 0, error) : NULL;
  if (!cases || (prepares && !inputs))
    return STATUS_ERROR;
  progress_clear(context->progress);
  if (settings_flag(context->settings, "json"))
    print_json(context, cases, inputs);
  else if (inputs)
    print_inputs(inputs);
  else
    print_cases(context, cases);
  return STATUS_DONE;
}

const Command list_command = {
    .name = "list",
    .usage = "[-w CASE] [--prepare]",
    .summary = "show the cases, and why each exists",
    .details =
        "A case is WORKLOAD/MODE. Those of the quick set run by default, and --set full runs "
        "all that are available. To add a workload, put a folder with a manifest.ini into "
        "workloads/ in the home, or use import.",
    .groups = {&list_options},
    .run = list,
};
