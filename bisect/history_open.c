// Opens the user's clone, and makes our own repository beside it.
#include "bisect/objects.h"
#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/key.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config, git_config_free)

// These follow the clone's own config, which is included rather than copied so that its remotes
// and credentials work and no secret lands in the cache. No ref holds our objects, so nothing may
// ever collect them.
static const char own_settings[] = "[core]\n"
                                   "bare = true\n"
                                   "repositoryFormatVersion = 0\n"
                                   "autocrlf = false\n"
                                   "fsmonitor = false\n"
                                   "hooksPath = /dev/null\n"
                                   "ignoreStat = false\n"
                                   "sparseCheckout = false\n"
                                   "splitIndex = false\n"
                                   "untrackedCache = false\n"
                                   "[fetch]\n"
                                   "prune = false\n"
                                   "writeCommitGraph = false\n"
                                   "[gc]\n"
                                   "auto = 0\n"
                                   "[http]\n" // a stalled fetch must not hold up a bot for ever
                                   "lowSpeedLimit = 1\n"
                                   "lowSpeedTime = 600\n"
                                   "[index]\n"
                                   "sparse = false\n"
                                   "[maintenance]\n"
                                   "auto = false\n"
                                   "[submodule]\n"
                                   "recurse = false\n";

// libgit2 1.5 leaks a little whenever a regular expression does not match. LeakSanitizer calls
// these two.
// NOLINTBEGIN(bugprone-reserved-identifier)
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
  return "leak:libpcre2";
}

const char *__lsan_default_options(void);
const char *__lsan_default_options(void) {
  return "print_suppressions=0";
}
// NOLINTEND(bugprone-reserved-identifier)

static void tune_libgit2(void) {
  // None of these changes how objects and refs are read.
  const char *extensions[] = {"partialclone", "preciousobjects", "worktreeconfig"};
  git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions, G_N_ELEMENTS(extensions));
  // A tree that we write may name blobs that a partial clone has not fetched.
  git_libgit2_opts(GIT_OPT_ENABLE_STRICT_OBJECT_CREATION, 0);
  git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
  // Each version of a folder is read twice, as a commit's new side and as the next one's old side.
  git_libgit2_opts(GIT_OPT_SET_CACHE_OBJECT_LIMIT, GIT_OBJECT_TREE, (size_t)1 << 19);
  // The defaults would let a long walk hold gigabytes.
  git_libgit2_opts(GIT_OPT_SET_CACHE_MAX_SIZE, (ssize_t)4 << 20);
  git_libgit2_opts(GIT_OPT_SET_MWINDOW_SIZE, (size_t)1 << 20);
  git_libgit2_opts(GIT_OPT_SET_MWINDOW_MAPPED_LIMIT, (size_t)16 << 20);
}

static gboolean open_clone(History *history, const char *path, GError **error) {
  if (!g_file_test(path, G_FILE_TEST_IS_DIR))
    return FAIL(error, ERROR_INPUT, "there is no folder %s: give an llvm-project clone with --repo",
                path);
  if (git_repository_open_ext(&history->clone, path, GIT_REPOSITORY_OPEN_CROSS_FS, NULL) == 0)
    return TRUE;
  const char *cause = git_error_last() ? git_error_last()->message : "";
  if (strstr(cause, "safe.directory") || strstr(cause, "not owned"))
    return FAIL(error, ERROR_INPUT,
                "the clone at %s belongs to another user; if you trust it, run "
                "`git config --global --add safe.directory` with its path",
                path);
  if (strstr(cause, "could not find repository"))
    return FAIL(error, ERROR_INPUT, "%s is not in a git clone: give llvm-project's with --repo",
                path);
  return FAIL(error, ERROR_INPUT, "cannot read the clone at %s: %s%s", path, cause,
              strstr(cause, "extension") ? " (it must use SHA-1, and files for its refs)" : "");
}

static void append_quoted(GString *config, const char *before, const char *text,
                          const char *after) {
  g_autoptr(GString) escaped = g_string_new(text);
  g_string_replace(escaped, "\\", "\\\\", 0);
  g_string_replace(escaped, "\"", "\\\"", 0);
  g_string_append_printf(config, "%s\"%s\"%s", before, escaped->str, after);
}

// git reads extensions.partialClone through no include, so it is said again in its newer form.
static int note_promisor(const git_config_entry *entry, void *config) {
  if (g_str_has_prefix(entry->name, "extensions."))
    append_quoted(config, "[remote ", entry->value, "]\npromisor = true\n");
  else
    g_string_append(config, "# The clone is partial.\n");
  return 0;
}

// NULL text removes the file.
static gboolean keep_file(const char *folder, const char *name, const char *text, GError **error) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autofree char *held = NULL;
  g_file_get_contents(path, &held, NULL, NULL);
  if (!text)
    path_remove(path);
  if (!text || g_strcmp0(held, text) == 0)
    return TRUE;
  g_autofree char *lock_path = g_build_filename(folder, "writing.lock", NULL);
  g_autoptr(Lock) lock = lock_take(lock_path, LOCK_MODE_WAIT, error);
  return lock && parent_make(path, error) && file_replace(path, text, error);
}

static gboolean write_config(History *history, const char *common, HistoryFetch fetch,
                             GError **error) {
  g_autoptr(git_config) theirs = NULL;
  if (!objects_check(git_repository_config_snapshot(&theirs, history->clone),
                     "read the clone's config", error))
    return FALSE;
  g_autoptr(GString) config = g_string_new(NULL);
  git_config_foreach_match(theirs, "^(extensions\\.partialclone|remote\\..*\\.promisor)$",
                           note_promisor, config);
  history->fetch = config->len > 0 ? fetch : NULL;
  g_autofree char *included = g_build_filename(common, "config", NULL);
  append_quoted(config, "[include]\npath = ", included, "\n");
  g_string_append(config, own_settings);
  return keep_file(history->git_dir, "config", config->str, error);
}

// Each file is checked every time, which also mends what a kill or a damaged cache left.
static gboolean make_own(History *history, const char *common, GError **error) {
  g_autofree char *borrowed = g_strdup_printf("%s/objects\n", common);
  g_autofree char *edge_path = g_build_filename(common, "shallow", NULL);
  g_autofree char *edge = NULL;
  history->is_shallow = g_file_get_contents(edge_path, &edge, NULL, NULL) && *edge;
  g_autofree char *refs = g_build_filename(history->git_dir, "refs", NULL);
  g_autofree char *packs = g_build_filename(history->git_dir, "objects", "pack", NULL);
  return folder_make(refs, error) && folder_make(packs, error) &&
         keep_file(history->git_dir, "HEAD", "ref: refs/heads/none\n", error) &&
         keep_file(history->git_dir, "objects/info/alternates", borrowed, error) &&
         keep_file(history->git_dir, "shallow", edge, error);
}

static char *own_path(const char *folder, const char *common) {
  g_autoptr(Key) key = key_new("repository 1");
  key_add(key, "clone", common);
  g_autofree char *name = key_finish(key);
  return g_strdup_printf("%s/%s.git", folder, name);
}

History *history_open(const char *path, const char *folder, HistoryFetch fetch, GError **error) {
  if (!objects_check(git_libgit2_init(), "start libgit2", error))
    return NULL;
  tune_libgit2();
  g_autoptr(History) history = g_new0(History, 1);
  if (!open_clone(history, path, error))
    return NULL;
  g_autofree char *common = g_canonicalize_filename(git_repository_commondir(history->clone), NULL);
  history->git_dir = own_path(folder, common);
  gboolean is_open =
      make_own(history, common, error) && write_config(history, common, fetch, error) &&
      objects_check(git_repository_open_bare(&history->own, history->git_dir),
                    "open our repository", error) &&
      objects_check(git_repository_odb(&history->odb, history->own), "open its objects", error);
  return is_open ? g_steal_pointer(&history) : NULL;
}

void history_free(History *history) {
  if (!history)
    return;
  git_odb_free(history->odb);
  git_repository_free(history->own);
  git_repository_free(history->clone);
  git_libgit2_shutdown();
  g_free(history->git_dir);
  g_free(history);
}

const char *history_git_dir(const History *history) {
  return history->git_dir;
}

const char *history_clone_git_dir(const History *history) {
  return git_repository_path(history->clone);
}

const char *history_clone_work_tree(const History *history) {
  return git_repository_workdir(history->clone);
}
