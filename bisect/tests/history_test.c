// Walks and relevance, with the `git` program as the judge.
#include "bisect/dependency_scan.h"
#include "bisect/tests/sandbox.h"
#include "results/support/error.h"

enum { GRAPH_SIZE = 40 };

// With `spread` 0 every commit has the same date; else dates are that far out of order.
static void make_graph(Sandbox *box, GRand *random, int spread, const char **commits) {
  g_autofree char *path = g_build_filename(box->folder, "commit", NULL);
  for (int i = 0; i < GRAPH_SIZE; i++) {
    g_autoptr(GString) text = g_string_new("tree 4b825dc642cb6eb9a060e54bf8d69288fbee4904\n");
    int first = i - g_rand_int_range(random, 1, 4), second = i - g_rand_int_range(random, 4, 16);
    if (i > 0)
      g_string_append_printf(text, "parent %s\n", commits[MAX(first, 0)]);
    if (second > 0 && g_rand_boolean(random))
      g_string_append_printf(text, "parent %s\n", commits[second]);
    int date = 1000 + (spread ? i + g_rand_int_range(random, 0, spread) : 0);
    g_string_append_printf(text, "author a <a> %d +0000\ncommitter a <a> %d +0000\n\n%d\n", date,
                           date, i);
    g_assert_true(g_file_set_contents_full(path, text->str, -1, 0, 0666, NULL));
    commits[i] = GIT(box, "hash-object", "-w", "-t", "commit", path);
  }
}

static void check_walks(Sandbox *box, const char *old, const char *new) {
  g_autofree char *base = history_merge_base(box->history, old, new, NULL);
  g_assert_nonnull(strstr(GIT(box, "merge-base", "--all", old, new), base));
  // Not OLD..NEW, which git gets wrong where dates are out of order.
  const char *behind = GIT(box, "rev-list", old);
  g_auto(GStrv) line =
      g_strsplit(GIT(box, "rev-list", "--first-parent", "--reverse", new), "\n", 0);
  g_autoptr(GPtrArray) ours = history_first_parents(box->history, old, new, NULL);
  guint count = 0;
  for (char **commit = line; *commit; commit++) {
    if (strstr(behind, *commit))
      continue;
    g_assert_cmpuint(count, <, ours->len);
    g_assert_cmpstr(ours->pdata[count++], ==, *commit);
  }
  g_assert_cmpuint(ours->len, ==, count);
}

SANDBOX_TEST(walks_agree_with_git) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  const int spreads[] = {0, 1, 30};
  for (guint i = 0; i < G_N_ELEMENTS(spreads); i++) {
    const char *commits[GRAPH_SIZE];
    make_graph(box, random, spreads[i], commits);
    for (int trial = 0; trial < 30; trial++) {
      const char *old = commits[g_rand_int_range(random, 0, GRAPH_SIZE)];
      check_walks(box, old, commits[g_rand_int_range(random, 0, GRAPH_SIZE)]);
    }
  }
}

SANDBOX_TEST(bad_revisions_are_explained) {
  const char *first = COMMIT(box, "a", "1");
  GIT(box, "tag", "-a", "-m", "release", "llvmorg-15.0.6");
  g_assert_cmpstr(sandbox_keep(box, history_resolve(box->history, "llvmorg-15.0.6", NULL)), ==,
                  first);
  GIT(box, "switch", "--orphan", "apart");
  const char *apart = COMMIT(box, "b", "1");
  GError *errors[3] = {NULL};
  g_assert_null(history_resolve(box->history, "llvmorg-15.06", &errors[0]));
  g_assert_null(history_resolve(box->history, "HEAD:b", &errors[1]));
  g_assert_null(history_merge_base(box->history, first, apart, &errors[2]));
  const char *words[] = {"did you mean 'llvmorg-15.0.6'", "not a commit", "no common ancestor"};
  for (guint i = 0; i < G_N_ELEMENTS(errors); i++) {
    g_assert_true(error_is(errors[i], ERROR_INPUT));
    g_assert_nonnull(strstr(errors[i]->message, words[i]));
    g_error_free(errors[i]);
  }
}

// A character for each commit: its number of steps, or a dash where it is not relevant.
static const char *summary(Sandbox *box, const char *old, const char *new) {
  g_autoptr(GPtrArray) changes = sandbox_changes(box, old, new);
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < changes->len; i++) {
    const Changeset *change = changes->pdata[i];
    g_string_append_c(text, changeset_is_relevant(change) ? '0' + steps_count(change->steps) : '-');
  }
  return sandbox_keep(box, g_string_free(text, FALSE));
}

SANDBOX_TEST(relevance_and_cost_follow_the_reads) {
  sandbox_reads(box, "lib/a.c", STRV("a.o"));
  sandbox_reads(box, "lib/b.c", STRV("b.o"));
  sandbox_reads(box, "include/a.h", STRV("a.o", "b.o", "c.o"));
  const char *old = COMMIT(box, "lib/a.c", "1", "lib/unused.c", "1", "test/a.ll", "1");
  COMMIT(box, "lib/a.c", "2", "lib/b.c", "1");
  COMMIT(box, "lib/unused.c", "2", "test/brief.ll", "1");
  COMMIT(box, "include/a.h", "1", "lib/a.c", "3");
  COMMIT(box, "lib/brief.c", "1");
  COMMIT(box, "lib/Brief/pass.c", "1");
  COMMIT(box, "lib/brief.c", "", "lib/Brief", "");
  COMMIT(box, "test/brief.ll", "");
  const char *new = COMMIT(box, "lib/b.c", "");
  g_assert_cmpstr(summary(box, old, new), ==, "2-3000-1");
}

SANDBOX_TEST(a_merge_counts_against_its_first_parent) {
  sandbox_reads(box, "a.c", STRV("a.o"));
  const char *old = COMMIT(box, "a.c", "1", "notes", "1");
  GIT(box, "switch", "-c", "side");
  const char *side = COMMIT(box, "a.c", "2");
  GIT(box, "switch", "main");
  COMMIT(box, "notes", "2");
  GIT(box, "merge", "-m", "Merge", "side");
  const char *new = GIT(box, "rev-parse", "HEAD");
  g_assert_cmpstr(summary(box, old, new), ==, "-1");
  g_autoptr(GPtrArray) changes = sandbox_changes(box, old, new);
  g_assert_null(((Changeset *)changes->pdata[0])->merged);
  g_assert_cmpstr(((Changeset *)changes->pdata[1])->merged, ==, side);
}

SANDBOX_TEST(a_scan_follows_includes_within_the_scope) {
  const char *commit = COMMIT(
      box, "llvm/lib/IR/A.cpp", "#include \"llvm/A.h\"", "llvm/include/llvm/A.h",
      "#include \"llvm/B.h\"", "llvm/include/llvm/B.h", "#include \"llvm/A.h\"",
      "llvm/include/llvm/Unused.h", "1", "lld/CMakeLists.txt", "1", "lld/wasm/A.cpp", "1",
      "llvm/lib/Target/AArch64/MC/A.cpp", "#include \"AArch64Gen.inc\"\n#include \"llvm/B.h\"",
      "llvm/lib/Target/AArch64/A.td", "1", "llvm/lib/Target/X86/A.cpp", "1", "llvm/test/A.cpp", "1",
      "clang/lib/A.cpp", "1", "lld/README.md", "1");
  BuildScope scope = {STRV("lld"), STRV("AArch64"), STRV("lld"), STRV("Wasm")};
  g_autoptr(GArray) sources = scan_dependencies(box->history, commit, &scope, box->reads, NULL);
  g_assert_cmpuint(sources->len, ==, 2);
  g_autofree const char **paths = reads_paths(box->reads);
  g_assert_cmpstrv(paths, STRV("lld/CMakeLists.txt", "llvm/include/llvm/A.h",
                               "llvm/include/llvm/B.h", "llvm/lib/IR/A.cpp",
                               "llvm/lib/Target/AArch64/A.td", "llvm/lib/Target/AArch64/MC/A.cpp"));
  g_assert_cmpuint(steps_count(reads_find(box->reads, "llvm/include/llvm/A.h")), ==, 2);
  g_assert_cmpuint(steps_count(reads_find(box->reads, "llvm/lib/Target/AArch64/A.td")), ==, 1);
}

SANDBOX_TEST(saved_reads_join_by_step_name) {
  g_autofree char *path = g_build_filename(box->folder, "reads", NULL);
  g_autoptr(Reads) saved = reads_new();
  for (int i = 0; i < 200; i++) {
    guint step = reads_step(saved, sandbox_keep(box, g_strdup_printf("%d.o", i)));
    steps_add(reads_add(saved, i % 2 ? "odd.h" : "a folder/even.h"), step);
  }
  reads_add(saved, "CMakeLists.txt");
  sandbox_reads(box, "odd.h", STRV("199.o", "other.o"));
  g_assert_true(reads_save(saved, path, NULL) && reads_load(box->reads, path, NULL));
  g_assert_cmpuint(reads_step_count(box->reads), ==, 201);
  g_assert_cmpuint(steps_count(reads_find(box->reads, "odd.h")), ==, 101);
  g_assert_cmpuint(steps_count(reads_find(box->reads, "CMakeLists.txt")), ==, 0);
  g_assert_true(reads_enters(box->reads, "a folder"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  SANDBOX_ADD(walks_agree_with_git);
  SANDBOX_ADD(bad_revisions_are_explained);
  SANDBOX_ADD(relevance_and_cost_follow_the_reads);
  SANDBOX_ADD(a_merge_counts_against_its_first_parent);
  SANDBOX_ADD(a_scan_follows_includes_within_the_scope);
  SANDBOX_ADD(saved_reads_join_by_step_name);
  return g_test_run();
}
