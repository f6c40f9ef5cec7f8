#include "suite/drivers/uploading.h"

#include "results/store/outbox.h"
#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/text.h"
#include "results/upload/influx.h"
#include "results/upload/lnt.h"
#include "suite/drivers/publishing.h"

const OptionGroup upload_options = {
    "upload",
    (const Option[]){
        {"lnt", OPTION_TEXT, "URL", NULL, "upload to this LNT server, or to one suite of it"},
        {"lnt-token-file", OPTION_PATH, "FILE", NULL, "its token (default: $LTOWATCH_LNT_TOKEN)"},
        {"influx", OPTION_TEXT, "URL", NULL, "upload to this InfluxDB or VictoriaMetrics"},
        {"influx-token-file", OPTION_PATH, "FILE", NULL,
         "its token (default: $LTOWATCH_INFLUX_TOKEN)"},
        {"machine", OPTION_TEXT, "NAME", NULL,
         "this history's name on the servers (default: the host of its first run)"},
        {"ca-file", OPTION_PATH, "FILE", NULL, "certificates to trust, for a private authority"},
        {"retry-time", OPTION_SECONDS, "TIME", "10s", "keep trying a server for about this long"},
        {0}}};

typedef struct {
  const char *title, *url_key, *token_file_key, *token_variable;
  TargetOpener *open;
} TargetKind;

static const TargetKind kinds[] = {
    {"LNT", "upload.lnt", "upload.lnt-token-file", "LTOWATCH_LNT_TOKEN", lnt_open},
    {"Influx", "upload.influx", "upload.influx-token-file", "LTOWATCH_INFLUX_TOKEN", influx_open}};

HttpPolicy upload_policy(const Settings *settings) {
  return (HttpPolicy){settings_number(settings, "upload.retry-time"),
                      settings_text(settings, "upload.ca-file")};
}

gboolean upload_has_targets(const Settings *settings) {
  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (settings_text(settings, kinds[i].url_key))
      return TRUE;
  return FALSE;
}

static Target *open_target(const Settings *settings, const TargetKind *kind, const Sender *sender,
                           GError **error) {
  const char *url = settings_text(settings, kind->url_key);
  g_autofree char *token = NULL;
  if (!http_check_url(url, error) ||
      !http_read_secret(kind->token_variable, settings_text(settings, kind->token_file_key), &token,
                        error))
    return NULL;
  return kind->open(sender, url, token, error);
}

// A run that is refused does not hold up the rest. The first reason is the one returned.
static guint deliver_all(Context *context, Sender *sender, Target *target, GPtrArray *owed,
                         GError **error) {
  guint sent = 0;
  Delivery delivery = DELIVERY_DONE;
  for (guint i = 0; i < owed->len && delivery != DELIVERY_STOPPED; i++) {
    g_autoptr(Run) run = g_steal_pointer(&owed->pdata[i]);
    if (!sender->is_dry_run)
      progress_status(context->progress, "uploading run %u of %u to %s", i + 1, owed->len,
                      target->name);
    delivery = target_deliver(target, run, sent == i ? error : NULL);
    sent += delivery == DELIVERY_DONE;
    // A server that fails every run gets the wait once, not once a run.
    if (delivery != DELIVERY_DONE)
      sender->policy.retry_seconds = 0;
  }
  return sent;
}

static gboolean upload_to(Context *context, const TargetKind *kind, Sender sender, cJSON *outcome,
                          GError **error) {
  g_autoptr(Target) target = open_target(context->settings, kind, &sender, error);
  g_autoptr(GPtrArray) owed = target ? outbox_owed(sender.view->store, target->name, error) : NULL;
  if (!owed || !record_view_filter_runs(sender.view, owed, error))
    return FALSE;
  guint sent = deliver_all(context, &sender, target, owed, error);
  json_add_text(outcome, "target", target->name);
  json_add_number(outcome, "sent", sent);
  json_add_number(outcome, "owed", owed->len - sent);
  return sent == owed->len;
}

static void take_text(Row *row, gpointer text) {
  *(const char **)text = g_intern_string(row_text(row, 0));
}

// Not today's host, which may change each night while the history goes on. A host's alias is the
// same in every home, so a redacted history is named after its first run.
static gboolean choose_machine(const Settings *settings, Sender *sender, GError **error) {
  sender->machine = settings_text(settings, "upload.machine");
  return sender->machine ||
         store_query(sender->view->store,
                     "SELECT iif(?, 'ltowatch-' || substr(uuid, 1, 8), host) FROM runs"
                     " ORDER BY id LIMIT 1",
                     PARAMETERS(SQL_INTEGER(sender->view->redactor != nullptr)), take_text,
                     &sender->machine, error);
}

gboolean upload_owed_with_outcomes(Context *context, gboolean is_dry_run, cJSON *outcomes,
                                   GError **error) {
  g_autoptr(RecordView) view = publishing_open_view(context, error);
  Sender sender = {view, upload_policy(context->settings), NULL, is_dry_run};
  if (!view || !choose_machine(context->settings, &sender, error))
    return FALSE;
  g_autofree char *lock_path = g_build_filename(context->home, "upload.lock", NULL);
  g_autoptr(Lock) lock = lock_take(lock_path, LOCK_MODE_WAIT, error);
  if (!lock)
    return FALSE;
  g_autoptr(GString) failures = g_string_new(NULL);
  for (const TargetKind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++) {
    if (!settings_text(context->settings, kind->url_key))
      continue;
    g_autoptr(GError) failure = NULL;
    cJSON *outcome = json_append_object(outcomes);
    json_add_text(outcome, "kind", kind->title);
    if (!upload_to(context, kind, sender, outcome, &failure)) {
      json_add_text(outcome, "error", failure->message);
      g_string_append_printf(failures, "cannot upload to %s: %s\n", kind->title, failure->message);
    }
  }
  progress_clear(context->progress);
  return failures->len == 0 ||
         FAIL(error, ERROR_FAILED, "%sWhat is owed is kept for the next upload.", failures->str);
}

gboolean upload_owed(Context *context, GError **error) {
  if (!upload_has_targets(context->settings) || settings_flag(context->settings, "upload.dry-run"))
    return TRUE;
  g_autoptr(cJSON) outcomes = cJSON_CreateArray();
  gboolean is_done = upload_owed_with_outcomes(context, FALSE, outcomes, error);
  const cJSON *outcome;
  cJSON_ArrayForEach (outcome, outcomes)
    if (json_count(outcome, "sent") > 0)
      progress_note(context->progress, "uploaded %s to %s",
                    text_count(json_count(outcome, "sent"), "run").text,
                    json_text(outcome, "target"));
  return is_done;
}
