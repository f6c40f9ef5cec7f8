#include "suite/process/scratch.h"

#include "results/support/error.h"
#include "suite/process/process.h"

#include <errno.h>
#include <poll.h>
#include <sys/stat.h>

struct Scratch {
  char *path;
  Process *remover;
};

Scratch *scratch_new(const char *parent, GError **error) {
  parent = parent ? parent : g_get_tmp_dir();
  g_autofree char *name = g_uuid_string_random();
  g_autoptr(Scratch) scratch = g_new(Scratch, 1);
  scratch->path = g_strdup_printf("%s/ltowatch-%.13s", parent, name);
  // The remover comes first, so that there is no moment at which a kill leaves the folder behind.
  scratch->remover = process_start_remover(scratch->path, error);
  if (!scratch->remover)
    return NULL;
  if (mkdir(scratch->path, 0700) != 0)
    return FAIL_NULL(error, ERROR_FAILED, "cannot make a folder in %s: %s", parent,
                     g_strerror(errno));
  return g_steal_pointer(&scratch);
}

const char *scratch_path(const Scratch *scratch) {
  return scratch->path;
}

void scratch_free(Scratch *scratch) {
  if (!scratch)
    return;
  process_free(scratch->remover);
  g_free(scratch->path);
  g_free(scratch);
}
