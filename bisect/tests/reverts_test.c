#include "bisect/reverts.h"
#include "bisect/tests/sandbox.h"

enum { COMMITS = 24, LINES = 12 };

static const char *replay(Sandbox *box, const char *base, const GPtrArray *group, Replay direction,
                          guint *conflict) {
  g_autoptr(GError) error = NULL;
  char *commit = reverts_replay(box->history, base, (const Changeset *const *)group->pdata,
                                group->len, direction, conflict, &error);
  g_assert_no_error(error);
  return sandbox_keep(box, commit);
}

static const char *tree_of(Sandbox *box, const char *commit) {
  return commit ? sandbox_keep(box, history_tree(box->history, commit, NULL)) : NULL;
}

static const char *tree_by_git(Sandbox *box, const char *base, const GPtrArray *group,
                               Replay direction) {
  GIT(box, "reset", "--hard", base);
  for (guint i = 0; i < group->len; i++) {
    const Changeset *change = group->pdata[direction == REPLAY_APPLY ? i : group->len - 1 - i];
    if (!GIT(box, direction == REPLAY_APPLY ? "cherry-pick" : "revert", "-n", change->hash))
      return NULL;
  }
  return GIT(box, "write-tree");
}

// Each commit rewrites one line of one of three files, or deletes the file.
static const char *commit_at_random(Sandbox *box, GRand *random, guint lines[][LINES]) {
  const char *paths[] = {"a.c", "lib/b.c", "lib/deep/c.c"};
  int file = g_rand_int_range(random, 0, 3);
  lines[file][g_rand_int_range(random, 0, LINES)] = box->commits + 1;
  g_autoptr(GString) text = g_string_new(NULL);
  for (int i = 0; i < LINES; i++)
    g_string_append_printf(text, "line %d of %d: %u\n", i, file, lines[file][i]);
  reads_add(box->reads, paths[file]);
  return COMMIT(box, paths[file], g_rand_int_range(random, 0, 8) ? text->str : "");
}

SANDBOX_TEST(replays_agree_with_git) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  guint lines[3][LINES] = {0}, conflicts = 0;
  const char *old = NULL, *new = NULL;
  for (int i = 0; i < COMMITS; i++) {
    new = commit_at_random(box, random, lines);
    old = i <= 5 ? new : old;
  }
  g_autoptr(GPtrArray) changes = sandbox_changes(box, old, new);
  for (guint trial = 0; trial < 40; trial++) {
    g_autoptr(GPtrArray) group = g_ptr_array_new();
    for (guint i = 0; i < changes->len; i++)
      if (g_rand_int_range(random, 0, 8) == 0)
        g_ptr_array_add(group, changes->pdata[i]);
    Replay direction = trial % 2 ? REPLAY_APPLY : REPLAY_REVERT;
    const char *base = direction == REPLAY_APPLY ? old : new;
    const char *ours = replay(box, base, group, direction, NULL);
    const char *theirs = tree_by_git(box, base, group, direction);
    if (theirs)
      g_assert_cmpstr(tree_of(box, ours), ==, theirs);
    g_assert_cmpstr(replay(box, base, group, direction, NULL), ==, ours);
    conflicts += !ours;
  }
  g_assert_true(conflicts > 5 && conflicts < 35);
  g_assert_cmpstr(tree_of(box, replay(box, new, changes, REPLAY_REVERT, NULL)), ==,
                  tree_of(box, old));
}

SANDBOX_TEST(only_edits_to_the_same_lines_conflict) {
  // What a later commit made of "a slow z", and what reverting "slow" leaves of that.
  const char *const cases[][2] = {{"a\nnew\nslow\nz\n", "a\nnew\nz\n"},
                                  {"a\nslow\nnew\nz\n", "a\nnew\nz\n"},
                                  {"A\nslow\nZ", "A\nZ"},
                                  {"a\nslower\nz\n", NULL}};
  sandbox_reads(box, "a.c", STRV("a.o"));
  const char *old = COMMIT(box, "a.c", "a\nz\n");
  g_autoptr(GPtrArray) changes = sandbox_changes(box, old, COMMIT(box, "a.c", "a\nslow\nz\n"));
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    const char *commit = replay(box, COMMIT(box, "a.c", cases[i][0]), changes, REPLAY_REVERT, NULL);
    g_autofree char *text = commit ? history_read_file(box->history, commit, "a.c", NULL) : NULL;
    g_assert_cmpstr(text, ==, cases[i][1]);
  }
  g_assert_null(replay(box, COMMIT(box, "a.c", "a\nother\nz\n"), changes, REPLAY_APPLY, NULL));
}

SANDBOX_TEST(a_file_and_a_folder_trade_places) {
  const char *old = COMMIT(box, "top", "1", "lib/a", "1");
  COMMIT(box, "lib/a", "", "lib/a/deep/b", "1");
  const char *new = COMMIT(box, "top", "", "top/c", "1");
  g_autoptr(GPtrArray) changes = sandbox_changes(box, old, new);
  g_assert_cmpstr(tree_of(box, replay(box, new, changes, REPLAY_REVERT, NULL)), ==,
                  tree_of(box, old));
  g_assert_cmpstr(tree_of(box, replay(box, old, changes, REPLAY_APPLY, NULL)), ==,
                  tree_of(box, new));
  g_assert_cmpstr(replay(box, new, changes, REPLAY_APPLY, NULL), ==, new);
}

SANDBOX_TEST(only_what_is_built_can_conflict) {
  sandbox_reads(box, "a.c", STRV("a.o"));
  const char *old = COMMIT(box, "a.c", "1\n", "a.ll", "1\n");
  COMMIT(box, "a.c", "2\n", "a.ll", "2\n");
  COMMIT(box, "a.ll", "3\n");
  const char *new = COMMIT(box, "a.ll", "4\n");
  g_autoptr(GPtrArray) changes = sandbox_changes(box, old, new);
  g_ptr_array_set_size(changes, 2);
  guint conflict = 0;
  g_assert_null(replay(box, new, changes, REPLAY_REVERT, &conflict));
  g_assert_cmpuint(conflict, ==, 1);
  g_ptr_array_set_size(changes, 1);
  const char *reverted = replay(box, new, changes, REPLAY_REVERT, NULL);
  g_assert_cmpstr(sandbox_keep(box, history_read_file(box->history, reverted, "a.c", NULL)), ==,
                  "1\n");
  g_assert_cmpstr(sandbox_keep(box, history_resolve(box->history, reverted, NULL)), ==, reverted);
  g_assert_null(GIT(box, "cat-file", "-e", reverted));
}

SANDBOX_TEST(twins_are_found_by_content) {
  sandbox_reads(box, "a.c", STRV("a.o"));
  const char *old = COMMIT(box, "a.c", "start\n");
  COMMIT(box, "a.c", "start\na\nb\nc\nd\n");
  COMMIT(box, "a.c", "other\nstart\na\nb\nc\nd\n");
  COMMIT(box, "a.c", "other\nstart\n");
  COMMIT(box, "a.c", "other\nstart\na\nb\n  mended\n  c\nd\n");
  const char *new = COMMIT(box, "a.c", "other\nstart\na\nb\n  mended\n  c\n");
  g_autoptr(GPtrArray) changes = sandbox_changes(box, old, new);
  g_autoptr(GArray) twins = reverts_find_twins(box->history, changes, 3, NULL);
  const Twin expected[] = {{0, FALSE}, {2, TRUE}};
  g_assert_cmpmem(twins->data, twins->len * sizeof(Twin), expected, sizeof expected);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  SANDBOX_ADD(replays_agree_with_git);
  SANDBOX_ADD(only_edits_to_the_same_lines_conflict);
  SANDBOX_ADD(a_file_and_a_folder_trade_places);
  SANDBOX_ADD(only_what_is_built_can_conflict);
  SANDBOX_ADD(twins_are_found_by_content);
  return g_test_run();
}
