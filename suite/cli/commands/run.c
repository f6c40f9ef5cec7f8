#include "suite/cli/command.h"
#include "suite/drivers/recording.h"
#include "suite/measure/measure.h"

static GPtrArray *measure_alone(Context *context, const Toolchain *toolchain,
                                const GPtrArray *cases, GError **error) {
  g_autoptr(GPtrArray) inputs = inputs_prepare(context, cases, toolchain->major, 0, error);
  if (!inputs || !measure_check_metric(context->settings, inputs, error))
    return NULL;
  g_autofree MeasureRequest *requests = g_new0(MeasureRequest, inputs->len);
  for (guint i = 0; i < inputs->len; i++)
    requests[i].new = (Side){toolchain, inputs->pdata[i]};
  return measure_all(context, requests, inputs->len, error);
}

static void add_points(Run *run, const Comparison *comparison) {
  for (guint i = 0; i < comparison->changes->len; i++) {
    Point point = point_alone(comparison, comparison->changes->pdata[i]);
    g_array_append_val(run->points, point);
  }
}

static void print_run(Context *context, const Run *run, const GPtrArray *comparisons) {
  progress_clear(context->progress);
  if (!settings_flag(context->settings, "json")) {
    comparisons_print(comparisons);
    return;
  }
  g_autoptr(cJSON) json = json_document_new();
  cJSON_AddItemToObject(json, "run", run_to_json(run));
  cJSON_AddItemToObject(json, "changes", comparisons_changes_json(comparisons));
  json_print(json);
}

static Status run_toolchain(Context *context, GError **error) {
  g_autoptr(GPtrArray) cases = cases_select(context, NULL, error);
  if (!cases)
    return STATUS_ERROR;
  g_autoptr(Needs) needs = cases_needs(cases);
  g_autoptr(Toolchain) toolchain = toolchain_get(context, context->arguments[0], needs, error);
  g_auto(Landmark) landmark = {0};
  if (!toolchain || !landmark_of_toolchain(context, toolchain, &landmark, error))
    return STATUS_ERROR;
  g_autoptr(Run) run = run_of_toolchain(context, toolchain, &landmark, error);
  g_autoptr(GPtrArray) comparisons = run ? measure_alone(context, toolchain, cases, error) : NULL;
  if (!comparisons)
    return STATUS_ERROR;
  for (guint i = 0; i < comparisons->len; i++)
    add_points(run, comparisons->pdata[i]);
  if (!run_record(context, run, error))
    return STATUS_ERROR;
  print_run(context, run, comparisons);
  return comparisons_check(comparisons, error) ? STATUS_DONE : STATUS_ERROR;
}

const Command run_command = {
    .name = "run",
    .usage = "TOOLCHAIN",
    .summary = "measure one toolchain and record its figures",
    .details = "The figures are this host's, at this moment, and are kept as a series of their "
               "own. To judge a change, use compare: only paired ratios are steady.",
    .min_arguments = 1,
    .max_arguments = 1,
    .takes_command = TRUE,
    .run = run_toolchain,
};
