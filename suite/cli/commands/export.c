#include "results/store/exports.h"
#include "results/support/error.h"
#include "results/support/files.h"
#include "suite/cli/command.h"
#include "suite/drivers/publishing.h"
#include "suite/explain/filing.h"
#include "suite/process/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static gboolean write_file(const RecordView *view, const char *path, ExportCounts *counts,
                           GError **error) {
  FILE *stream = fopen(path, "we");
  if (!stream)
    return FAIL(error, ERROR_INPUT, "%s", g_strerror(errno));
  gboolean is_read = export_write(view, stream, counts, error);
  // Pipes and devices cannot be synchronized, and give EINVAL.
  gboolean is_written =
      fflush(stream) == 0 && !ferror(stream) && (fsync(fileno(stream)) == 0 || errno == EINVAL);
  is_written &= fclose(stream) == 0;
  return is_read && (is_written || FAIL(error, ERROR_FAILED, "%s", g_strerror(errno)));
}

// Writes through a pipe or character device. Otherwise renames a private temporary file over
// `path`, or over its target if it is a symbolic link, so concurrent exports cannot interleave.
static gboolean replace_file(const RecordView *view, const char *path, ExportCounts *counts,
                             GError **error) {
  struct stat status;
  bool exists = stat(path, &status) == 0;
  if (exists && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode)))
    return write_file(view, path, counts, error);
  g_autofree char *resolved_path = realpath(path, nullptr);
  const char *target_path = resolved_path ? resolved_path : path;
  if (!file_check_replaceable(target_path, EXPORT_SIGNATURE, error))
    return false;
  g_autofree char *parent_directory = g_path_get_dirname(target_path);
  g_autoptr(Scratch) scratch = scratch_new(parent_directory, error);
  if (!scratch)
    return false;
  g_autofree char *temporary_path = g_build_filename(scratch_path(scratch), "export", nullptr);
  if (!write_file(view, temporary_path, counts, error))
    return false;
  if (exists && chmod(temporary_path, status.st_mode & 0777) != 0)
    return FAIL(error, ERROR_FAILED, "%s", g_strerror(errno));
  return path_rename(temporary_path, target_path, error);
}

static bool is_standard_output(const char *path) {
  struct stat file, output;
  return !path || g_str_equal(path, "-") ||
         (stat(path, &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
          file.st_dev == output.st_dev && file.st_ino == output.st_ino);
}

static Status run_export(Context *context, GError **error) {
  const char *path = context->arguments[0];
  g_autoptr(RecordView) view = publishing_open_view(context, error);
  ExportCounts counts = {0};
  if (!view)
    return STATUS_ERROR;
  if (is_standard_output(path))
    return export_write(view, stdout, &counts, error) ? STATUS_DONE : STATUS_ERROR;
  if (!replace_file(view, path, &counts, error)) {
    g_prefix_error(error, "cannot write %s: ", path);
    return STATUS_ERROR;
  }
  export_print_counts(&counts, "exported", settings_flag(context->settings, "json"));
  return STATUS_DONE;
}

const Command export_command = {
    .name = "export",
    .usage = "[FILE]",
    .summary = "write the recorded runs and regressions as JSON",
    .details = "Writes to FILE, or to standard output. `ltowatch load` reads it into another home. "
               "An existing FILE is replaced only if it is an export or empty.",
    .max_arguments = 1,
    .groups = {&redaction_options},
    .run = run_export};
