#include "suite/import/import.h"

#include "corpora/import/reproduce.h"
#include "corpora/manifest.h"
#include "corpora/workload.h"
#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/text.h"
#include "suite/import/installation.h"
#include "suite/import/sources.h"
#include "suite/inputs/cases.h"
#include "suite/process/scratch.h"

#include <errno.h>
#include <glib/gstdio.h>

static gboolean check_file(const char *path, GError **error) {
  GStatBuf status;
  if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
    return FAIL(error, ERROR_INPUT, "%s", g_strerror(errno));
  if (!S_ISREG(status.st_mode))
    return FAIL(error, ERROR_INPUT, "it is not a plain file; pack a folder with tar first");
  return status.st_size > 0 || FAIL(error, ERROR_INPUT, "it is empty");
}

// Two workloads of one name would stop every other command.
static gboolean check_name(Context *context, const char *name, GError **error) {
  if (!workload_name_check(name, error))
    return FALSE;
  // The home's own are left out, so that --replace can mend a damaged one.
  Context elsewhere = {.settings = context->settings, .home = (char *)"/dev/null"};
  g_autoptr(GPtrArray) cases = workloads_find(&elsewhere, error);
  for (guint i = 0; cases && i < cases->len; i++)
    if (g_str_equal(((Case *)cases->pdata[i])->workload, name))
      return FAIL(error, ERROR_INPUT, "there is a workload '%s' already: choose another --name",
                  name);
  return cases != NULL;
}

static gboolean fill(const Import *import, GError **error) {
  const ImportRequest *request = import->request;
  if (!check_file(request->file, error))
    return FALSE;
  g_autofree char *path = reproduce_unwrap(request->file, import->scratch, error);
  if (!path)
    return FALSE;
  g_autofree char *lower = g_ascii_strdown(path, -1);
  if (!g_file_test(path, G_FILE_TEST_IS_DIR))
    return check_file(path, error) &&
           (g_str_has_suffix(lower, ".json") ? import_project : import_file)(import, path, error);
  if (*request->flags || *request->link || *request->command)
    return FAIL(error, ERROR_INPUT, "a recorded link has its own line, and takes no other flags");
  return reproduce_import(import->draft, path, error);
}

static gboolean describe(Draft *draft, const char *file, GError **error) {
  g_autofree char *name = g_path_get_basename(file);
  g_autofree char *why = g_strconcat(IMPORT_WHY_PREFIX, name, NULL);
  if (!draft_write_manifest(draft, why, error))
    return FALSE;
  g_autoptr(GPtrArray) cases = workloads_read(STRV(draft->folder), error);
  return cases != NULL;
}

static Draft *import_in(Context *context, const ImportRequest *request, const char *scratch,
                        const char *folder, GError **error) {
  g_autofree char *draft_folder = context_folder(scratch, "draft", error);
  if (!draft_folder)
    return NULL;
  g_autoptr(Draft) draft = draft_new(draft_folder);
  draft->oldest_lld = request->oldest_lld;
  progress_status(context->progress, "Importing %s", request->file);
  if (!fill(&(Import){context, request, draft, scratch}, error) ||
      !describe(draft, request->file, error)) {
    g_prefix_error(error, "cannot import %s: ", request->file);
    return NULL;
  }
  if (!installation_publish(context, draft, folder, request->replaces, error))
    return NULL;
  g_free(draft->folder);
  draft->folder = g_strdup(folder);
  return g_steal_pointer(&draft);
}

Draft *import_run(Context *context, const ImportRequest *request, GError **error) {
  if (!check_name(context, request->name, error))
    return NULL;
  g_autofree char *workloads = context_folder(context->home, "workloads", error);
  g_autofree char *lock_path = g_build_filename(context->home, "import.lock", NULL);
  g_autoptr(Lock) lock = workloads ? lock_take(lock_path, LOCK_MODE_WAIT, error) : NULL;
  if (!lock)
    return NULL;
  // Beside the workloads, so that one rename publishes. Making it afresh clears what a power cut
  // left; a mere kill leaves nothing in it.
  g_autofree char *parts = g_build_filename(workloads, ".import", NULL);
  g_autofree char *folder = g_build_filename(workloads, request->name, NULL);
  Scratch *scratch = folder_make_fresh(parts, error) ? scratch_new(parts, error) : NULL;
  Draft *draft = scratch ? import_in(context, request, scratch_path(scratch), folder, error) : NULL;
  scratch_free(scratch);
  path_remove(parts);
  return draft;
}
