#include "bisect/origins.h"
#include "bisect/suspects.h"
#include "bisect/tests/sandbox.h"

#include <math.h>

#define GVN(in_block, in_run)                                                                      \
  "bool GVNPass::processBlock(BasicBlock *BB) {\n  " in_block "\n}\n"                              \
  "PreservedAnalyses GVNPass::run(Function &F,\n   Manager &AM) {\n  " in_run "\n}\n"

static const char *commit_sources(Sandbox *box) {
  const char *const *files = STRV(
      "A/Caller.cpp", "void f() { if (walk(1)) { GVNPass::run(F); } x = y ? walk(2) : 3; }\n",
      "Analysis/Walk.cpp", "namespace llvm {\nstatic int walk(int (*f)(int)) {\n}\n}\n",
      "CodeGen/Place.cpp", "char c = '\"'; INITIALIZE_PASS(Place, \"Block Placement\", false)\n",
      "Scalar/DSE.cpp", "PreservedAnalyses DSEPass::run(Function &F) {\n}\n", "Scalar/GVN.cpp",
      GVN("one();", "two();"), "Scalar/LICM.cpp", "// nothing\n", "include/Map.h",
      "template <class T> class Map {\n  T find(T key) const { return key; }\n};\n",
      "include/Tree.h", "void Tree<T<int>, B>::grow() {}\nvoid *operator new(size_t) {}\n",
      "include/Set.h", "class Map;\nstruct Set {\n  int find(int key) { return key; }\n};\n");
  for (const char *const *file = files; *file; file += 2)
    sandbox_reads(box, *file,
                  g_str_has_suffix(*file, "Map.h") ? STRV("Scalar/GVN.cpp", "other") : STRV(*file));
  return sandbox_commit(box, files);
}

SANDBOX_TEST(names_lead_to_their_files) {
  const char *commit = commit_sources(box);
  const struct {
    Origin origin;
    const char *path;
  } cases[] = {
      {{"GVNPass", TRUE}, "Scalar/GVN.cpp"},
      {{"llvm::DSEPass", TRUE}, "Scalar/DSE.cpp"},
      {{"Block Placement", TRUE}, "CodeGen/Place.cpp"},
      {{"llvm::GVNPass::processBlock(llvm::BasicBlock*) [clone .part.0]"}, "Scalar/GVN.cpp"},
      {{"(anonymous namespace)::walk.isra.0"}, "Analysis/Walk.cpp"},
      {{"llvm::walk"}, "Analysis/Walk.cpp"},
      {{"std::pair<int, int> llvm::Map<std::pair<int, int> >::find(int) const"}, "include/Map.h"},
      {{"Set::find"}, "include/Set.h"},
      {{"llvm::Tree<int, false>::grow"}, "include/Tree.h"},
      {{"operator new(unsigned long)"}, NULL},
      {{"OtherPass", TRUE}, NULL},
      {{"malloc"}, NULL},
      {{"llvm::Map<int>::operator<(int)"}, NULL},
      {{""}, NULL}};
  Origin origins[G_N_ELEMENTS(cases)];
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
    origins[i] = cases[i].origin;
  g_assert_true(origins_find(box->history, commit, box->reads, origins, G_N_ELEMENTS(cases), NULL));
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpstr(origins[i].path, ==, cases[i].path);
}

static Cost *add_cost(Explanation *explanation, CostKind kind, const char *name, double delta) {
  Cost *cost = cost_new(name, name);
  cost->delta_seconds = delta;
  cost->is_clear = delta != 0;
  g_ptr_array_add(explanation->costs[kind], cost);
  return cost;
}

static double weight(const GPtrArray *changes, guint index) {
  return ((const Changeset *)changes->pdata[index])->weight;
}

SANDBOX_TEST(nearer_commits_rank_higher) {
  const char *old = commit_sources(box);
  COMMIT(box, "Scalar/GVN.cpp", GVN("slow();", "two();"));
  COMMIT(box, "Scalar/GVN.cpp", GVN("slow();", "three();"));
  COMMIT(box, "include/Map.h", "// changed\n");
  COMMIT(box, "Scalar/DSE.cpp", "PreservedAnalyses DSEPass::run(Function &F) {\n  more();\n}\n");
  COMMIT(box, "Scalar/LICM.cpp", "// changed\n");
  const char *new = COMMIT(box, "Analysis/Walk.cpp", "// changed\n");
  g_autoptr(GPtrArray) changes = sandbox_changes(box, old, new);
  for (int sign = 1; sign >= -1; sign -= 2) {
    g_autoptr(Explanation) explanation = explanation_new();
    add_cost(explanation, COSTS_PASSES, "GVNPass", sign);
    add_cost(explanation, COSTS_PASSES, "DSEPass", 0);
    add_cost(explanation, COSTS_SYMBOLS, "llvm::GVNPass::processBlock", sign);
    g_assert_true(
        suspects_rank(box->history, changes, box->reads, new, explanation, sign < 0, NULL));
    for (guint i = 1; i < changes->len; i++)
      g_assert_cmpfloat(weight(changes, i - 1), >, weight(changes, i));
    g_assert_cmpfloat(weight(changes, 5), ==, 1);
    g_assert_cmpstr(((Changeset *)changes->pdata[0])->reason, ==,
                    "changes processBlock in Scalar/GVN.cpp");
  }
  g_autoptr(Explanation) swamped = explanation_new();
  add_cost(swamped, COSTS_PASSES, "GVNPass", 1)->cause = CAUSE_MORE_CODE;
  add_cost(swamped, COSTS_PASSES, "DSEPass", 0);
  g_assert_true(suspects_rank(box->history, changes, box->reads, new, swamped, FALSE, NULL));
  g_assert_cmpfloat(weight(changes, 3), >, 0.8 * weight(changes, 0));

  g_autoptr(Explanation) memory = explanation_new();
  Cost *hungry = add_cost(memory, COSTS_MEMORY, "DSEPass", NAN);
  hungry->old_bytes = 1e6;
  hungry->bytes = 9e6;
  g_assert_true(suspects_rank(box->history, changes, box->reads, new, memory, FALSE, NULL));
  g_assert_cmpfloat(weight(changes, 3), >, 10 * weight(changes, 0));
  g_assert_true(suspects_rank(box->history, changes, box->reads, new, NULL, FALSE, NULL));
  g_assert_cmpfloat(weight(changes, 0), ==, 1);
}

SANDBOX_TEST(a_new_caller_of_a_hot_helper_leads) {
  const char *old = commit_sources(box);
  COMMIT(box, "Scalar/LICM.cpp", "void f() { sidewalk(); }\n");
  const char *new = COMMIT(box, "CodeGen/Place.cpp", "void g() { walk(0); }\n");
  g_autoptr(GPtrArray) changes = sandbox_changes(box, old, new);
  g_autoptr(Explanation) explanation = explanation_new();
  add_cost(explanation, COSTS_SYMBOLS, "llvm::walk", 1);
  g_assert_true(suspects_rank(box->history, changes, box->reads, new, explanation, FALSE, NULL));
  g_assert_cmpfloat(weight(changes, 0), ==, 1);
  g_assert_cmpfloat(weight(changes, 1), >, 5);
  g_assert_cmpstr(((Changeset *)changes->pdata[1])->reason, ==, "changes a call of walk");
}

SANDBOX_TEST(with_more_code_a_pass_that_did_not_grow_leads) {
  const char *old = commit_sources(box);
  COMMIT(box, "Scalar/GVN.cpp", GVN("one();", "three();"));
  const char *new = COMMIT(box, "Scalar/DSE.cpp", "PreservedAnalyses DSEPass::run(int) {\n}\n");
  g_autoptr(GPtrArray) changes = sandbox_changes(box, old, new);
  g_autoptr(Explanation) explanation = explanation_new();
  add_cost(explanation, COSTS_PASSES, "Block Placement", 1)->cause = CAUSE_MORE_CODE;
  Cost *grown = add_cost(explanation, COSTS_PASSES, "GVNPass", 0);
  Cost *same = add_cost(explanation, COSTS_PASSES, "DSEPass", 0);
  grown->old_seconds = same->old_seconds = same->seconds = 0.001;
  grown->seconds = 0.003;
  g_assert_true(suspects_rank(box->history, changes, box->reads, new, explanation, FALSE, NULL));
  g_assert_cmpfloat(weight(changes, 1), >, 2 * weight(changes, 0));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  SANDBOX_ADD(names_lead_to_their_files);
  SANDBOX_ADD(nearer_commits_rank_higher);
  SANDBOX_ADD(a_new_caller_of_a_hot_helper_leads);
  SANDBOX_ADD(with_more_code_a_pass_that_did_not_grow_leads);
  return g_test_run();
}
