#include "results/support/error.h"
#include "results/support/table.h"
#include "results/support/text.h"
#include "suite/cli/command.h"
#include "suite/drivers/uploading.h"
#include "suite/explain/filing.h"

static const OptionGroup own_options = {
    "upload", (const Option[]){{"dry-run", OPTION_FLAG, NULL, NULL,
                                "print the payloads, and ask no server anything"},
                               {0}}};

static void print_outcomes(const cJSON *outcomes) {
  g_autoptr(Table) table = table_new(STRV("target", ">runs sent", ">still owed"));
  guint rows = 0;
  const cJSON *outcome;
  cJSON_ArrayForEach (outcome, outcomes) {
    if (!json_text(outcome, "target"))
      continue;
    g_autofree char *sent = g_strdup_printf("%u", json_count(outcome, "sent"));
    g_autofree char *owed = g_strdup_printf("%u", json_count(outcome, "owed"));
    table_add(table, json_text(outcome, "error") ? TINT_BAD : TINT_NONE,
              STRV(json_text(outcome, "target"), sent, owed));
    rows++;
  }
  if (rows > 0)
    table_print(table);
}

static Status run_upload(Context *context, GError **error) {
  if (!upload_has_targets(context->settings)) {
    error_set(error, ERROR_INPUT,
              "no target: give --lnt URL or --influx URL, or set one in the config's [upload]");
    return STATUS_ERROR;
  }
  gboolean is_dry_run = settings_flag(context->settings, "upload.dry-run");
  g_autoptr(cJSON) document = json_document_new();
  cJSON *outcomes = cJSON_AddArrayToObject(document, "targets");
  gboolean is_done = upload_owed_with_outcomes(context, is_dry_run, outcomes, error);
  if (!is_dry_run && settings_flag(context->settings, "json"))
    json_print(document);
  else if (!is_dry_run)
    print_outcomes(outcomes);
  return is_done ? STATUS_DONE : STATUS_ERROR;
}

const Command upload_command = {
    .name = "upload",
    .usage = "[--lnt URL] [--influx URL]",
    .summary = "send recorded runs to LNT, InfluxDB or VictoriaMetrics",
    .details = "Sends every recorded run that the target has not had, once. What fails is kept, "
               "and goes with the next upload or night.",
    .groups = {&own_options, &upload_options, &redaction_options},
    .run = run_upload};
