#include "suite/context.h"

#include "bisect/history.h"
#include "results/store/store.h"
#include "results/support/error.h"
#include "results/support/files.h"
#include "suite/engine/cluster.h"

void context_clear(Context *context) {
  history_free(context->history);
  store_close(context->store);
  cluster_free(context->cluster);
  progress_free(context->progress);
  settings_free(context->settings);
  g_strfreev(context->arguments);
  g_strfreev(context->command);
  g_free(context->home);
  g_free(context->cache);
  host_compiler_free(context->compiler);
}

char *context_folder(const char *root, const char *name, GError **error) {
  g_autofree char *path = g_build_filename(root, name, NULL);
  return folder_make(path, error) ? g_steal_pointer(&path) : NULL;
}

Store *context_store(Context *context, GError **error) {
  if (!context->store && folder_make(context->home, error)) {
    g_autofree char *path = g_build_filename(context->home, "store.sqlite", NULL);
    context->store = store_open(path, error);
  }
  return context->store;
}

gboolean context_has_time(const Context *context, GError **error) {
  return !context->deadline || g_get_monotonic_time() < context->deadline ||
         FAIL(error, ERROR_OUT_OF_TIME, "the time budget is used up");
}
