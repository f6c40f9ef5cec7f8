#include "suite/source/source.h"

#include "results/support/error.h"
#include "results/support/text.h"
#include "suite/source/git.h"

#include <sys/stat.h>

// The request that git itself makes when a partial clone lacks an object.
static gboolean fetch_objects(const char *git_dir, const char *const *hashes, GError **error) {
  g_autofree char *lines = g_strjoinv("\n", (char **)hashes);
  Git git = {git_dir, .input = lines};
  g_autofree char *key =
      git_ask(&git, STRV("config", "--get-regexp", "^remote\\..*\\.promisor$", "true"));
  if (!key)
    return FAIL(error, ERROR_FAILED, "the clone lacks the object %s, and has no remote for it",
                hashes[0]);
  *strrchr(key, '.') = '\0';
  if (git_do(&git,
             STRV("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags",
                  "--no-write-fetch-head", "--filter=blob:none", "--stdin", "--",
                  key + strlen("remote.")),
             error))
    return TRUE;
  g_prefix_error(error, "the clone is partial, and its missing files cannot be fetched: ");
  return FALSE;
}

History *source_history(Context *context, GError **error) {
  if (!context->history) {
    const char *repo = settings_text(context->settings, "repo");
    g_autofree char *path = repo ? g_strdup(repo) : g_get_current_dir();
    g_autofree char *folder = g_build_filename(context->cache, "repositories", NULL);
    context->history = history_open(path, folder, fetch_objects, error);
  }
  return context->history;
}
