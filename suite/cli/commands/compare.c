#include "corpora/case.h"
#include "results/support/error.h"
#include "suite/cli/command.h"
#include "suite/drivers/subjects.h"
#include "suite/explain/provenance.h"
#include "suite/explain/startup_runs.h"

#include <math.h>
#include <stdio.h>

static const OptionGroup options = {
    "compare",
    (const Option[]){{"versus", OPTION_TEXT, "CASE", NULL, "compare the case of -w with this one"},
                     {"pairs", OPTION_COUNT, "N", NULL,
                      "take exactly N pairs, with no early stop, cross-check or counters"},
                     {"method", OPTION_TEXT, "shared|solo|threads", "shared",
                      "how those run: at once on one core, in turn, or in turn with all threads"},
                     {0}}};

static gboolean check_usage(const Context *context, GError **error) {
  const Settings *settings = context->settings;
  if (!context->arguments[1] && !settings_text(settings, "compare.versus"))
    return FAIL(error, ERROR_INPUT,
                "compare needs two toolchains, or one with -w CASE --versus CASE");
  if (!g_str_equal(settings_text(settings, "compare.method"), "shared") &&
      isnan(settings_number(settings, "compare.pairs")))
    return FAIL(error, ERROR_INPUT, "--method needs --pairs N");
  return TRUE;
}

static gboolean gather(Context *context, Subjects *subjects, GError **error) {
  const char *versus = settings_text(context->settings, "compare.versus");
  return subjects_select_cases(context, versus, subjects, error) &&
         subjects_prepare_inputs(context, subjects, error) &&
         measure_check_metric(context->settings, subjects->inputs, error) &&
         subjects_get_toolchains(context, subjects, error);
}

static MeasureRequest make_request(const Settings *settings, const Subjects *subjects,
                                   guint old_index, guint new_index) {
  MeasureRequest request = {
      .old = {subjects->old, subjects->inputs->pdata[old_index]},
      .new = {subjects->new ? subjects->new : subjects->old, subjects->inputs->pdata[new_index]},
      .fixed_pairs = (guint)fmax(settings_number(settings, "compare.pairs"), 0)};
  method_from_name(settings_text(settings, "compare.method"), &request.method);
  return request;
}

static void request_each_case(const Settings *settings, const Subjects *subjects,
                              GArray *requests) {
  const char *metric = settings_text(settings, "metric");
  gboolean is_quick_set =
      !*settings_list(settings, "workload") && g_str_equal(settings_text(settings, "set"), "quick");
  // It must end within two minutes, even if every case lies just above the threshold.
  double share = is_quick_set ? fmin(1, 1.5 / subjects->inputs->len) : 1;
  for (guint i = 0; i < subjects->inputs->len; i++) {
    MeasureRequest request = make_request(settings, subjects, i, i);
    request.seconds = share * settings_number(settings, "case-time");
    if (!metric || measure_has_metric(request.new.input, metric))
      g_array_append_val(requests, request);
  }
}

// A request for each budget between the two cases. With none, or with --threshold, a plain one.
static void request_versus(const Settings *settings, const Subjects *subjects, GArray *requests) {
  MeasureRequest plain = make_request(settings, subjects, 0, 1);
  const char *metric = settings_text(settings, "metric");
  const GPtrArray *budgets = ((const Case *)subjects->cases->pdata[1])->budgets;
  gboolean uses_budgets = isnan(settings_number(settings, "threshold")) && !subjects->new;
  for (guint i = 0; uses_budgets && i < budgets->len; i++) {
    const Budget *budget = budgets->pdata[i];
    MeasureRequest request = plain;
    request.metric = budget->metric;
    request.limit = budget->limit;
    if (g_str_equal(budget->old_case, plain.old.input->name) &&
        (!metric || g_ascii_strcasecmp(metric, budget->metric) == 0))
      g_array_append_val(requests, request);
  }
  if (requests->len == 0)
    g_array_append_val(requests, plain);
}

// Appends each change to `changes_json`. One that is past its threshold gets its start-up cost
// there, and in its note where that is a part of it.
static bool add_startup_costs(const MeasureRequest *request, Comparison *comparison,
                              cJSON *changes_json, GError **error) {
  for (guint i = 0; i < comparison->changes->len; i++) {
    Change *change = comparison->changes->pdata[i];
    StartupCost cost = {};
    if (change->verdict == VERDICT_REGRESSED || change->verdict == VERDICT_IMPROVED) {
      if (!startup_measure(request->old, request->new, change, &cost, error))
        return false;
      startup_cost_attribute(&cost, change);
    }
    g_autofree char *sentence = startup_cost_describe(&cost);
    if (sentence)
      change_add_note(change, "%s: %s", change->metric, sentence);
    cJSON *json = change_to_json(comparison, change);
    startup_cost_add_to_json(&cost, json);
    cJSON_AddItemToArray(changes_json, json);
  }
  return true;
}

static void print_results(const Context *context, const Subjects *subjects,
                          const GPtrArray *comparisons, cJSON *changes_json) {
  g_autofree char *build_difference = provenance_describe_difference(subjects->old, subjects->new);
  progress_clear(context->progress);
  if (!settings_flag(context->settings, "json")) {
    // The error that follows says all there is to say of a single case that failed.
    if (comparisons->len <= 1 && !comparisons_check(comparisons, NULL))
      return;
    comparisons_print(comparisons);
    g_autofree char *line = build_difference ? text_printable(build_difference) : nullptr;
    if (line)
      printf("\n%s\n", line);
    return;
  }
  g_autoptr(cJSON) json = json_document_new();
  cJSON_AddItemReferenceToObject(json, "changes", changes_json);
  json_add_text(json, "build_difference", build_difference);
  cJSON *details = cJSON_AddArrayToObject(json, "comparisons");
  for (guint i = 0; i < comparisons->len; i++)
    cJSON_AddItemToArray(details, comparison_to_json(comparisons->pdata[i]));
  json_print(json);
}

static Status choose_status(const GPtrArray *comparisons, GError **error) {
  if (!comparisons_check(comparisons, error))
    return STATUS_ERROR;
  guint counts[VERDICT_BROKEN + 1] = {0}, total = 0;
  const char *note = NULL;
  for (guint i = 0; i < comparisons->len; i++) {
    const GPtrArray *changes = ((const Comparison *)comparisons->pdata[i])->changes;
    for (guint j = 0; j < changes->len; j++, total++) {
      const Change *change = changes->pdata[j];
      counts[change->verdict]++;
      note = note ? note : change->note;
    }
  }
  if (counts[VERDICT_REGRESSED])
    return STATUS_REGRESSED;
  if (counts[VERDICT_NOT_CHECKED] == total)
    error_set(error, ERROR_FAILED, "nothing was checked: %s", note ? note : "no metric applies");
  return counts[VERDICT_NOT_CHECKED] == total || counts[VERDICT_INCONCLUSIVE] ||
                 counts[VERDICT_BROKEN]
             ? STATUS_NO_ANSWER
             : STATUS_DONE;
}

static Status run(Context *context, GError **error) {
  const Settings *settings = context->settings;
  g_auto(Subjects) subjects = {0};
  if (!check_usage(context, error) || !gather(context, &subjects, error))
    return STATUS_ERROR;
  g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(MeasureRequest));
  if (settings_text(settings, "compare.versus"))
    request_versus(settings, &subjects, requests);
  else
    request_each_case(settings, &subjects, requests);
  g_autoptr(GPtrArray) comparisons =
      measure_all(context, (MeasureRequest *)requests->data, requests->len, error);
  if (!comparisons)
    return STATUS_ERROR;
  g_autoptr(cJSON) changes_json = cJSON_CreateArray();
  for (guint i = 0; i < comparisons->len; i++)
    if (!add_startup_costs(&g_array_index(requests, MeasureRequest, i), comparisons->pdata[i],
                           changes_json, error))
      return STATUS_ERROR;
  print_results(context, &subjects, comparisons, changes_json);
  return choose_status(comparisons, error);
}

const Command compare_command = {
    .name = "compare",
    .usage = "OLD NEW [-w CASE]\n"
             "OLD NEW -- COMMAND...\n"
             "TOOLCHAIN -w OLD_CASE --versus NEW_CASE",
    .summary = "measure whether one toolchain is slower or larger than another",
    .details =
        "Both sides run at once on one core until the interval clears the threshold. In a\n"
        "COMMAND, {bin} is the toolchain's bin folder and {out} the output file. Between two\n"
        "cases, the manifest's budget is the limit where there is one.\n"
        "Exit status: 0 no regression; 1 a regression; 2 a run failed; 3 no answer, because\n"
        "a verdict is inconclusive, a rule stays broken or nothing could be checked.",
    .min_arguments = 1,
    .max_arguments = 2,
    .takes_command = TRUE,
    .groups = {&options},
    .run = run};
