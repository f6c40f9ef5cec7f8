// A throwaway clone for tests, filled through the `git` program, and its History.
#pragma once

#include "bisect/changes.h"
#include "results/support/files.h"
#include "results/support/text.h"

typedef struct {
  char *folder;
  char *clone;
  History *history;
  GStringChunk *texts; // all that these functions return
  Reads *reads;
  guint commits;
} Sandbox;

// The output, or NULL where git fails.
static inline const char *sandbox_git(Sandbox *box, const char *const *arguments) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, "git", "-c", "user.name=test", "-c",
                          "user.email=test@example.invalid", "-c", "maintenance.auto=false", NULL);
  g_strv_builder_addv(builder, (const char **)arguments);
  g_auto(GStrv) argv = g_strv_builder_end(builder);
  g_autofree char *path = g_strconcat("PATH=", g_getenv("PATH"), NULL);
  g_autofree char *output = NULL;
  int status;
  g_assert_true(g_spawn_sync(box->clone, argv, (char **)STRV(path, "GIT_CONFIG_NOSYSTEM=1"),
                             G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output,
                             NULL, &status, NULL));
  return status == 0 ? g_string_chunk_insert(box->texts, g_strchomp(output)) : NULL;
}
#define GIT(box, ...) sandbox_git(box, STRV(__VA_ARGS__))

// Takes a text for the sandbox to free.
static inline const char *sandbox_keep(Sandbox *box, char *text) {
  const char *kept = text ? g_string_chunk_insert(box->texts, text) : NULL;
  g_free(text);
  return kept;
}

// `files` is PATH, TEXT, PATH, TEXT and so on; an empty text deletes the file.
static inline const char *sandbox_commit(Sandbox *box, const char *const *files) {
  for (; *files; files += 2) {
    g_autofree char *path = g_build_filename(box->clone, files[0], NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    path_remove(path);
    if (*files[1])
      g_assert_true(folder_make(folder, NULL) &&
                    g_file_set_contents_full(path, files[1], -1, 0, 0666, NULL));
  }
  const char *subject = sandbox_keep(box, g_strdup_printf("%u", ++box->commits));
  g_assert_nonnull(GIT(box, "add", "--all"));
  g_assert_nonnull(GIT(box, "commit", "--allow-empty", "-m", subject));
  return sandbox_keep(box, history_resolve(box->history, "HEAD", NULL));
}
#define COMMIT(box, ...) sandbox_commit(box, STRV(__VA_ARGS__))

// Notes that the build reads `path` when it compiles each of `steps`.
static inline void sandbox_reads(Sandbox *box, const char *path, const char *const *steps) {
  for (Steps *set = reads_add(box->reads, path); *steps; steps++)
    steps_add(set, reads_step(box->reads, *steps));
}

static inline GPtrArray *sandbox_changes(Sandbox *box, const char *old, const char *new) {
  g_autoptr(GError) error = NULL;
  GPtrArray *changes = changes_list(box->history, old, new, box->reads, &error);
  g_assert_no_error(error);
  return changes;
}

static inline void sandbox_set_up(Sandbox *box, G_GNUC_UNUSED gconstpointer data) {
  box->folder = g_dir_make_tmp("ltowatch-test-XXXXXX", NULL);
  box->clone = g_build_filename(box->folder, "clone", NULL);
  box->texts = g_string_chunk_new(4096);
  box->reads = reads_new();
  g_assert_true(folder_make(box->clone, NULL));
  g_assert_nonnull(GIT(box, "init", "-b", "main"));
  box->history = history_open(box->clone, box->folder, NULL, NULL);
  g_assert_nonnull(box->history);
}

static inline void sandbox_tear_down(Sandbox *box, G_GNUC_UNUSED gconstpointer data) {
  history_free(box->history);
  reads_free(box->reads);
  path_remove(box->folder);
  g_string_chunk_free(box->texts);
  g_free(box->clone);
  g_free(box->folder);
}

#define SANDBOX_TEST(name) static void name(Sandbox *box, G_GNUC_UNUSED gconstpointer data)
#define SANDBOX_ADD(name)                                                                          \
  g_test_add("/" #name, Sandbox, NULL, sandbox_set_up, name, sandbox_tear_down)
