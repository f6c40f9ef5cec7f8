#include "suite/drivers/publishing.h"

#include "results/support/files.h"

static char *get_marker_path(const Context *context) {
  return g_build_filename(context->home, "redact", nullptr);
}

RecordView *publishing_open_view(Context *context, GError **error) {
  g_autofree char *marker_path = get_marker_path(context);
  bool is_redacted = settings_flag(context->settings, "filing.redact") ||
                     g_file_test(marker_path, G_FILE_TEST_EXISTS);
  Store *store = context_store(context, error);
  return store ? record_view_new(store, is_redacted, error) : nullptr;
}

bool publishing_persist_redaction(const Context *context, GError **error) {
  g_autofree char *marker_path = get_marker_path(context);
  if (!settings_flag(context->settings, "filing.redact") ||
      g_file_test(marker_path, G_FILE_TEST_EXISTS))
    return true;
  return folder_make(context->home, error) &&
         file_put(marker_path,
                  "`ltowatch nightly --redact` has run in this home. While this file exists,\n"
                  "notifications, dashboards, digests, exports and uploads are redacted.\n",
                  -1, 0666, error);
}
