#include "results/support/error.h"
#include "suite/cli/command.h"
#include "suite/drivers/nightly/records.h"
#include "suite/drivers/nightly/summary.h"

#include <stdio.h>
#include <string.h>

// A shorter word of digits is a regression's number.
enum { SHORTEST_HASH = 7 };

static const OptionGroup accept_options = {
    "accept", (const Option[]){{"reason", OPTION_TEXT, "TEXT", NULL, "why it is worth its cost"},
                               {"by", OPTION_TEXT, "NAME", NULL, "who accepts it (default: you)"},
                               {0}}};

static gboolean is_named(const Regression *record, const char *word) {
  g_autofree char *number = g_strdup_printf("%ld", record->id);
  const char *culprit = record->culprit.name ? record->culprit.name : "";
  gboolean is_hash = record->culprit.subject && strlen(word) >= SHORTEST_HASH;
  return g_str_equal(word + (*word == '#'), number) || (*word && g_str_equal(culprit, word)) ||
         (is_hash && g_ascii_strncasecmp(culprit, word, strlen(word)) == 0);
}

// What is accepted already counts, so that the same command can be run again.
static gboolean choose(const GPtrArray *records, const char *word, GPtrArray *chosen,
                       GError **error) {
  const Regression *closed = NULL;
  gboolean is_found = FALSE;
  for (guint i = 0; i < records->len; i++) {
    Regression *record = records->pdata[i];
    if (!is_named(record, word))
      continue;
    gboolean is_acceptable = regression_is_standing(record) || record->state == STATE_ACCEPTED;
    if (is_acceptable && !g_ptr_array_find(chosen, record, NULL))
      g_ptr_array_add(chosen, record);
    is_found |= is_acceptable;
    closed = record;
  }
  if (!is_found && closed)
    return FAIL(error, ERROR_INPUT, "regression %ld is %s, so there is nothing to accept",
                closed->id, regression_state_name(closed->state));
  return is_found || FAIL(error, ERROR_INPUT,
                          "no regression has the number or the culprit '%s'; `ltowatch accept` "
                          "lists those that stand",
                          word);
}

static gboolean accept_all(Context *context, const GPtrArray *chosen, GError **error) {
  const char *by = settings_text(context->settings, "accept.by");
  for (guint i = 0; i < chosen->len; i++) {
    Regression *record = chosen->pdata[i];
    if (record->state == STATE_ACCEPTED)
      continue;
    record->accepted_by = g_strdup(by ? by : g_get_user_name());
    record->reason = g_strdup(settings_text(context->settings, "accept.reason"));
    record_enter(record, STATE_ACCEPTED);
    // Only `nightly` writes baselines, so that a run in progress cannot overwrite the move.
    record->is_anchor_pending = regression_can_become_baseline(record);
    if (!regressions_save(context->store, record, error))
      return FALSE;
  }
  return TRUE;
}

static void print_records(const Context *context, const GPtrArray *records) {
  if (settings_flag(context->settings, "json")) {
    g_autoptr(cJSON) json = json_document_new();
    summary_add_records(json, records);
    json_print(json);
  } else if (records->len == 0) {
    puts("No regression stands.");
  } else {
    printf("%s: %u\n", *context->arguments ? "Accepted" : "Standing", records->len);
    summary_print_records(records, G_MAXUINT);
  }
}

static Status list_standing(Context *context, Store *store, GError **error) {
  g_autoptr(GPtrArray) records = regressions_list(store, NULL, error);
  if (!records)
    return STATUS_ERROR;
  for (guint i = records->len; i-- > 0;)
    if (!regression_is_standing(records->pdata[i]))
      g_ptr_array_remove_index(records, i);
  print_records(context, records);
  return STATUS_DONE;
}

static Status run_accept(Context *context, GError **error) {
  Store *store = context_store(context, error);
  if (store && !*context->arguments)
    return list_standing(context, store, error);
  // A nightly run may be in progress: record_save() merges this change with its own.
  g_autoptr(Transaction) transaction = store ? store_begin(store, error) : NULL;
  g_autoptr(GPtrArray) records = transaction ? regressions_list(store, NULL, error) : NULL;
  if (!records)
    return STATUS_ERROR;
  g_autoptr(GPtrArray) chosen = g_ptr_array_new();
  for (char **word = context->arguments; *word; word++)
    if (!choose(records, *word, chosen, error))
      return STATUS_ERROR;
  if (!accept_all(context, chosen, error) || !transaction_commit(transaction, error))
    return STATUS_ERROR;
  print_records(context, chosen);
  return STATUS_DONE;
}

const Command accept_command = {
    .name = "accept",
    .usage = "[NUMBER|CULPRIT]...",
    .summary = "accept a regression as the new normal, or list those that stand",
    .details = "Takes regressions by number, or all that a commit or a toolchain caused. The "
               "next night moves each case's anchor past the regression, and tells those who heard "
               "of it. With no argument, lists the regressions that stand.",
    .max_arguments = G_MAXUINT,
    .groups = {&accept_options},
    .run = run_accept,
};
