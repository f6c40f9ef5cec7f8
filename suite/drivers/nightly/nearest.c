#include "suite/drivers/nightly/nearest.h"

#include "results/support/error.h"
#include "suite/source/source.h"

// Over three days of LLVM. A build that is broken for longer is broken by the recipe or the host.
enum { MAX_COMMITS_BACK = 512 };

void nearest_clear(Nearest *nearest) {
  toolchain_free(nearest->toolchain);
  g_free(nearest->breakage);
  g_free(nearest->first_broken_commit);
}

// The tip first.
static GPtrArray *commits_back(History *history, const char *tip, const char *floor) {
  GPtrArray *commits = g_ptr_array_new_with_free_func(g_free);
  for (char *commit = g_strdup(tip); commit;) {
    g_ptr_array_add(commits, commit);
    gboolean is_last = commits->len > MAX_COMMITS_BACK || g_strcmp0(commit, floor) == 0;
    g_auto(GStrv) parents = is_last ? NULL : history_parents(history, commit, NULL);
    commit = parents ? g_strdup(parents[0]) : NULL;
  }
  return commits;
}

// Each commit tried lies between the best that builds and the oldest that does not, so it replaces
// one of them.
static gboolean try_commit(Context *context, const char *commit, const Needs *needs,
                           Nearest *nearest, gboolean *builds, GError **error) {
  g_autoptr(GError) failure = NULL;
  Toolchain *toolchain = toolchain_get(context, commit, needs, &failure);
  *builds = toolchain != NULL;
  if (toolchain) {
    toolchain_free(nearest->toolchain);
    nearest->toolchain = toolchain;
  } else if (error_is(failure, ERROR_UNBUILDABLE)) {
    g_free(nearest->breakage);
    nearest->breakage = g_strdup(failure->message);
    g_free(nearest->first_broken_commit);
    nearest->first_broken_commit = g_strdup(commit);
  } else {
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
  }
  return TRUE;
}

gboolean nearest_build(Context *context, const char *tip, const char *floor, const Needs *needs,
                       Nearest *nearest, GError **error) {
  g_autoptr(GPtrArray) commits = commits_back(context->history, tip, floor);
  // The commits before `broken` are taken not to build. Steps double until one builds, since a
  // breakage is usually fresh, and then halve.
  guint broken = 0, built = commits->len;
  while (broken < built) {
    guint next =
        nearest->toolchain ? (broken + built) / 2 : MIN(broken ? 2 * broken - 1 : 0, built - 1);
    gboolean builds;
    if (!try_commit(context, commits->pdata[next], needs, nearest, &builds, error))
      return FALSE;
    if (builds)
      built = next;
    else
      broken = next + 1;
  }
  return TRUE;
}
