// Brings commits into our own repository: from a branch's upstream, and from the clone.
#include "suite/source/source.h"

#include "results/support/files.h"
#include "results/support/key.h"
#include "results/support/text.h"
#include "suite/source/git.h"

#include <sys/stat.h>

typedef struct {
  char *remote; // NULL: there is none
  char *ref;    // on the remote; with none, in the clone
} Upstream;

static void upstream_clear(Upstream *upstream) {
  g_free(upstream->remote);
  g_free(upstream->ref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Upstream, upstream_clear)

static char *ask_config(const Git *git, const char *section, const char *name, const char *key) {
  g_autofree char *full = g_strjoin(".", section, name, key, NULL);
  return git_run(git, STRV("config", "--get", full), NULL);
}

// `branch` is a local branch, REMOTE/NAME, or a name that only `origin` has, as in a fresh clone.
static Upstream find_upstream(History *history, const char *branch) {
  Git git = {history_clone_git_dir(history)};
  g_autofree char *local = g_strconcat("refs/heads/", branch, NULL);
  if (git_do(&git, STRV("show-ref", "--verify", "--quiet", local), NULL)) {
    g_autofree char *remote = ask_config(&git, "branch", branch, "remote");
    g_autofree char *ref = ask_config(&git, "branch", branch, "merge");
    return remote && ref && !g_str_equal(remote, ".")
               ? (Upstream){g_steal_pointer(&remote), g_steal_pointer(&ref)}
               : (Upstream){NULL, g_steal_pointer(&local)};
  }
  const char *slash = strchr(branch, '/');
  g_autofree char *prefix = slash ? g_strndup(branch, slash - branch) : NULL;
  g_autofree char *prefix_url = prefix ? ask_config(&git, "remote", prefix, "url") : NULL;
  if (prefix_url)
    return (Upstream){g_steal_pointer(&prefix), g_strconcat("refs/heads", slash, NULL)};
  g_autofree char *named = history_resolve(history, branch, NULL);
  g_autofree char *origin_url = named ? NULL : ask_config(&git, "remote", "origin", "url");
  return origin_url ? (Upstream){g_strdup("origin"), g_steal_pointer(&local)}
                    : (Upstream){NULL, g_strdup(branch)};
}

// Removes the temporary files of a `git fetch` or `git pack-objects` that was killed.
static void remove_stale_packs(const Git *git) {
  g_autofree char *packs = g_build_filename(git->git_dir, "objects", "pack", NULL);
  g_auto(GStrv) names = folder_list(packs);
  for (char **name = names; *name; name++) {
    g_autofree char *pack = g_build_filename(packs, *name, NULL);
    if (g_str_has_prefix(*name, "tmp_") && path_age(pack) > G_TIME_SPAN_HOUR)
      path_remove(pack);
  }
}

// Clears what a killed fetch left, and a ref whose commit the clone has since dropped.
static void tidy_before_fetch(const Git *git, const char *ref) {
  g_autofree char *path = g_build_filename(git->git_dir, ref, NULL);
  g_autofree char *lock = g_strconcat(path, ".lock", NULL);
  g_autofree char *edge_lock = g_build_filename(git->git_dir, "shallow.lock", NULL);
  path_remove(lock);
  path_remove(edge_lock);
  if (!git_do(git, STRV("rev-list", "--quiet", "--max-count=1", ref, "--"), NULL))
    path_remove(path);
  remove_stale_packs(git);
}

static char *fetch_upstream(History *history, const Upstream *upstream, GError **error) {
  g_autoptr(Key) key = key_new("upstream 1");
  key_add_strv(key, "branch", STRV(upstream->remote, upstream->ref));
  g_autofree char *name = key_finish(key);
  g_autofree char *ref = g_strconcat("refs/upstream/", name, NULL);
  g_autofree char *refspec = g_strdup_printf("+%s:%s", upstream->ref, ref);
  // A remote's path may be relative to the clone.
  const char *top = history_clone_work_tree(history);
  // A branch may name a URL for its remote, with a password in it, and commands get printed.
  gboolean is_url = strchr(upstream->remote, ':') != NULL;
  g_autofree char *url = g_strconcat("GIT_CONFIG_VALUE_0=", upstream->remote, NULL);
  const char *const *named = STRV("GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=remote.its-url.url", url);
  Git git = {history_git_dir(history), .directory = top ? top : history_clone_git_dir(history),
             .variables = is_url ? named : NULL};
  g_autofree char *lock_path = g_build_filename(git.git_dir, "fetching", NULL);
  g_autoptr(Lock) lock = lock_take(lock_path, LOCK_MODE_WAIT, error);
  if (!lock)
    return NULL;
  tidy_before_fetch(&git, ref);
  return git_do(&git,
                STRV("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--refmap=", "--",
                     is_url ? "its-url" : upstream->remote, refspec),
                error)
             ? history_resolve(history, ref, error)
             : NULL;
}

char *source_fetch_branch(Context *context, const char *branch, GError **error) {
  History *history = source_history(context, error);
  if (!history)
    return NULL;
  g_auto(Upstream) upstream = find_upstream(history, branch);
  if (!upstream.remote)
    return history_resolve(history, upstream.ref, error);
  progress_status(context->progress, "fetching %s", branch);
  char *tip = fetch_upstream(history, &upstream, error);
  if (!tip)
    g_prefix_error(error, "cannot fetch the branch '%s': ", branch);
  return tip;
}

bool source_retain_commit(Context *context, const char *commit, GError **error) {
  // About a week of LLVM. The whole history would take gigabytes.
  static const char depth_option[] = "--max-count=1000";
  Git git = {history_git_dir(context->history)};
  remove_stale_packs(&git);
  // The objects that a partial clone lacks are not fetched.
  g_autofree char *objects = git_run(
      &git, STRV("rev-list", "--objects", "--missing=allow-any", depth_option, commit, "--"),
      error);
  if (!objects)
    return false;
  g_autofree char *pack_directory = g_build_filename(git.git_dir, "objects", "pack", nullptr);
  g_auto(GStrv) file_names = folder_list(pack_directory);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, "pack-objects", "--quiet", "--non-empty", nullptr);
  // --keep-pack excludes the objects that our repository has already.
  for (char **name = file_names; *name; name++) {
    g_autofree char *option = g_strconcat("--keep-pack=", *name, nullptr);
    if (g_str_has_suffix(*name, ".pack"))
      g_strv_builder_add(builder, option);
  }
  g_autofree char *pack_prefix = g_build_filename(pack_directory, "pack", nullptr);
  g_strv_builder_add(builder, pack_prefix);
  g_auto(GStrv) arguments = g_strv_builder_end(builder);
  g_autofree char *lines = g_strconcat(objects, "\n", nullptr);
  git.input = lines;
  return git_do(&git, CONST_STRV(arguments), error);
}
