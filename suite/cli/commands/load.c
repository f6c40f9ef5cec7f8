#include "results/store/exports.h"
#include "results/support/error.h"
#include "suite/cli/command.h"

#include <errno.h>

static gboolean load_file(Store *store, const char *path, ExportCounts *counts, GError **error) {
  if (g_str_equal(path, "-"))
    return export_load(store, stdin, counts, error);
  FILE *stream = fopen(path, "re");
  if (!stream)
    return FAIL(error, ERROR_INPUT, "%s", g_strerror(errno));
  gboolean is_loaded = export_load(store, stream, counts, error);
  fclose(stream);
  return is_loaded;
}

static Status run_load(Context *context, GError **error) {
  Store *store = context_store(context, error);
  if (!store)
    return STATUS_ERROR;
  ExportCounts counts = {0};
  if (!load_file(store, context->arguments[0], &counts, error)) {
    g_prefix_error(error, "nothing was loaded from %s: ", context->arguments[0]);
    return STATUS_ERROR;
  }
  export_print_counts(&counts, "loaded", settings_flag(context->settings, "json"));
  return STATUS_DONE;
}

const Command load_command = {
    .name = "load",
    .usage = "FILE",
    .summary = "add the runs and regressions of an export",
    .details = "FILE is what `ltowatch export` wrote, or - for standard input. What the store has "
               "already is passed over, so a newer export of the same bot can be loaded on top.",
    .min_arguments = 1,
    .max_arguments = 1,
    .run = run_load};
