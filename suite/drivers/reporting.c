#include "suite/drivers/reporting.h"

#include "results/site/site.h"
#include "results/support/files.h"
#include "results/upload/http.h"
#include "suite/drivers/publishing.h"
#include "suite/measure/measure.h"

const OptionGroup site_options = {
    "report", (const Option[]){{"html", OPTION_PATH, "DIR", NULL, "write the dashboard here"},
                               {"commit-url", OPTION_TEXT, "URL", NULL,
                                "what stands before a hash in the dashboard's links to commits"},
                               {0}}};

static gboolean add_commit_url(cJSON *options, const char *url, GError **error) {
  if (url && !http_check_url(url, error)) {
    g_prefix_error(error, "--commit-url: ");
    return FALSE;
  }
  g_autofree char *shown = url ? http_public_url(url) : NULL;
  json_add_text(options, "commit_url", shown);
  return TRUE;
}

typedef struct {
  const Settings *settings;
  cJSON *json;
} Thresholds;

static void add_threshold(Row *row, gpointer data) {
  const Thresholds *thresholds = data;
  const char *metric = row_text(row, 0);
  json_add_number(thresholds->json, metric, measure_threshold(thresholds->settings, metric));
}

gboolean report_write_site(Context *context, GError **error) {
  const char *folder = settings_text(context->settings, "report.html");
  if (!folder)
    return TRUE;
  g_autoptr(cJSON) options = cJSON_CreateObject();
  Thresholds thresholds = {context->settings, cJSON_AddObjectToObject(options, "thresholds")};
  g_autoptr(RecordView) view = publishing_open_view(context, error);
  if (!view ||
      !store_query(view->store, "SELECT DISTINCT metric FROM series", NULL, add_threshold,
                   &thresholds, error) ||
      !add_commit_url(options, settings_text(context->settings, "report.commit-url"), error))
    return FALSE;
  g_autofree char *lock_path = g_build_filename(context->home, "site.lock", NULL);
  // A read-only home has no lock to take, and no night that could be writing the same site.
  G_GNUC_UNUSED g_autoptr(Lock) lock = lock_take(lock_path, LOCK_MODE_WAIT, NULL);
  return site_write(view, folder, options, error);
}
