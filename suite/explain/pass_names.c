#include "suite/explain/pass_names.h"

#include <string.h>

const char *phase_name(Phase phase) {
  static const char *const names[] = {"frontend", "link", "LTO setup", "optimise", "codegen"};
  return names[phase];
}

typedef struct {
  const char *from, *to;
} Renaming;

// The legacy pass manager's descriptions, and older class names, of today's optimiser passes.
static const Renaming optimiser_names[] = {
    {"SROA", "SROAPass"},
    {"GVN", "GVNPass"},
    {"Aggressive Dead Code Elimination", "ADCEPass"},
    {"Alignment from assumptions", "AlignmentFromAssumptionsPass"},
    {"Bit-Tracking Dead Code Elimination", "BDCEPass"},
    {"Call-site splitting", "CallSiteSplittingPass"},
    {"Combine pattern based expressions", "AggressiveInstCombinePass"},
    {"Combine redundant instructions", "InstCombinePass"},
    {"Conditionally eliminate dead library calls", "LibCallsShrinkWrapPass"},
    {"Dead Store Elimination", "DSEPass"},
    {"Delete dead loops", "LoopDeletionPass"},
    {"Early CSE", "EarlyCSEPass"},
    {"Early CSE w/ MemorySSA", "EarlyCSEPass"},
    {"Float to int", "Float2IntPass"},
    {"Function Integration/Inlining", "InlinerPass"},
    {"Global Value Numbering", "GVNPass"},
    {"Hoist/decompose integer division and remainder", "DivRemPairsPass"},
    {"Induction Variable Simplification", "IndVarSimplifyPass"},
    {"Jump Threading", "JumpThreadingPass"},
    {"Loop Distribution", "LoopDistributePass"},
    {"Loop Invariant Code Motion", "LICMPass"},
    {"Loop Load Elimination", "LoopLoadEliminationPass"},
    {"Loop Sink", "LoopSinkPass"},
    {"Loop Vectorization", "LoopVectorizePass"},
    {"Loop-Closed SSA Form Pass", "LCSSAPass"},
    {"Lower 'expect' Intrinsics", "LowerExpectIntrinsicPass"},
    {"Lower type metadata", "LowerTypeTestsPass"},
    {"MemCpy Optimization", "MemCpyOptPass"},
    {"MergedLoadStoreMotion", "MergedLoadStoreMotionPass"},
    {"Optimize scalar/vector ops", "VectorCombinePass"},
    {"Promote Memory to Register", "PromotePass"},
    {"Reassociate expressions", "ReassociatePass"},
    {"Recognize loop idioms", "LoopIdiomRecognizePass"},
    {"Remove redundant instructions", "InstSimplifyPass"},
    {"Rotate Loops", "LoopRotatePass"},
    {"SLP Vectorizer", "SLPVectorizerPass"},
    {"Simplify the CFG", "SimplifyCFGPass"},
    {"Sparse Conditional Constant Propagation", "SCCPPass"},
    {"Tail Call Elimination", "TailCallElimPass"},
    {"Unroll loops", "LoopUnrollPass"},
    {"Unswitch loops", "SimpleLoopUnswitchPass"},
    {"Value Propagation", "CorrelatedValuePropagationPass"},
    {0},
};

// These keep the phase that they ran in.
static const Renaming other_names[] = {
    {"Block Frequency Analysis", "BlockFrequencyAnalysis"},
    {"Branch Probability Analysis", "BranchProbabilityAnalysis"},
    {"Canonicalize natural loops", "LoopSimplifyPass"},
    {"Dominator Tree Construction", "DominatorTreeAnalysis"},
    {"Memory SSA", "MemorySSAAnalysis"},
    {"Module Verifier", "VerifierPass"},
    {"Natural Loop Information", "LoopAnalysis"},
    {"Post-Dominator Tree Construction", "PostDominatorTreeAnalysis"},
    {"Scalar Evolution Analysis", "ScalarEvolutionAnalysis"},
    {"Simple Register Coalescing", "Register Coalescer"},
    {"Verifier", "VerifierPass"},
    {"VerifierAnalysis", "VerifierPass"},
    {"Demote shared symbols", "Demote symbols"},
    {"Demote shared and lazy symbols", "Demote symbols"},
    // The legacy pass manager gives its module passes, such as the outliner, no span of their own.
    {"OptModule", "Module-level codegen"},
    {0},
};

static const char wrappers[] =
    "Pass ?Manager|PassAdaptor|ManagerProxy|CGSCCProxy|RepeatedPass|InlinerWrapperPass|"
    "^InvalidateAnalysisPass|^(OptFunction|ExecuteLinker|ExecuteCompiler|Link|Backend|Optimizer|"
    "opt|codegen|CodeGenPasses|PerFunctionPasses|PerModulePasses|Thin backend|"
    "Run (regular LTO|ThinLTO.*))$";
static const char analyses[] = "^(\\w+Analysis|\\w+AA|AAManager)$";

// The first match counts. What is left is a class name, and so a pass of the new pass manager.
static const struct {
  const char *pattern;
  Phase phase;
} phase_patterns[] = {
    {"^(OptModule|OptFunction|codegen|CodeGenPasses|Backend)$", PHASE_CODEGEN},
    {"^(ExecuteCompiler|Frontend|Source|Parse[A-Z]|Instantiate|CodeGen |Debug(Type|Function|Global|"
     "Const)|Evaluate|PerformPending|BuildCFG|Module [A-Z]|ReadAST|WriteAST|is[A-Z])",
     PHASE_FRONTEND},
    {"LTO|^Thin( backend|Link)|^Import functions|metadata$|debug info$|^Drop dead symbols|"
     "type test calls$",
     PHASE_LTO_SETUP},
    {"<|^Verifier", PHASE_OPTIMISE},
    {" |^(ExecuteLinker|Link|ICF|markLive)$", PHASE_LINK},
};

static gboolean matches(const char *pattern, const char *name) {
  return g_regex_match_simple(pattern, name, G_REGEX_RAW, 0);
}

static const char *renamed(const Renaming *renamings, const char *name) {
  for (; renamings->from; renamings++)
    if (strcmp(renamings->from, name) == 0)
      return renamings->to;
  return NULL;
}

static Phase event_phase(const char *name) {
  for (gsize i = 0; i < G_N_ELEMENTS(phase_patterns); i++)
    if (matches(phase_patterns[i].pattern, name))
      return phase_patterns[i].phase;
  return PHASE_OPTIMISE;
}

// Releases differ in namespaces and in the template arguments after the first.
static char *without_spelling(const char *raw_name) {
  GString *name = g_string_new(raw_name);
  g_string_replace(name, "llvm::", "", 0);
  g_string_replace(name, "(anonymous namespace)::", "", 0);
  g_string_replace(name, "{anonymous}::", "", 0);
  const char *arguments = strchr(name->str, '<');
  const char *comma = arguments ? strchr(arguments, ',') : NULL;
  if (comma)
    g_string_append_c(g_string_truncate(name, comma - name->str), '>');
  return g_string_free(name, FALSE);
}

PassName pass_name_lookup(const char *raw_name, gboolean is_legacy) {
  g_autofree char *plain = without_spelling(raw_name);
  const char *optimiser_name = renamed(optimiser_names, plain);
  const char *name = optimiser_name ? optimiser_name : renamed(other_names, plain);
  return (PassName){
      .name = g_strdup(name ? name : plain),
      .phase = optimiser_name ? PHASE_OPTIMISE
               : is_legacy    ? PHASE_CODEGEN
                              : event_phase(plain),
      .is_wrapper = matches(wrappers, plain),
      .is_analysis = !is_legacy && matches(analyses, plain),
  };
}

// Up to LLVM 15 the detail of a module pass is the module's file, and up to 17 that of a loop pass
// is the name of its header block.
static gboolean is_file_or_block(const char *detail, const char *last_dot) {
  static const char *const endings[] = {".o",    ".obj",  ".bc",  ".ll",   ".lo",     ".c",
                                        ".cc",   ".cpp",  ".cxx", ".i",    ".ii",     ".m",
                                        ".cond", ".body", ".inc", ".loop", ".header", NULL};
  return g_strv_contains(endings, last_dot) || strchr(detail, '/') || strstr(detail, " at ") ||
         g_str_has_prefix(detail, "for.") || g_str_has_prefix(detail, "while.") ||
         g_str_has_prefix(detail, "do.") || g_str_has_suffix(last_dot, ".o)");
}

const char *pass_detail_function(char *detail) {
  if (!detail || strchr("[<%", *detail) || g_str_has_prefix(detail, "loop %"))
    return NULL;
  if (*detail == '(') {
    char *end = detail + strcspn(detail, ",)");
    if (*end != ')' || end == detail + 1)
      return NULL;
    *end = '\0';
    return detail + 1;
  }
  const char *last_dot = strrchr(detail, '.');
  return last_dot && is_file_or_block(detail, last_dot) ? NULL : detail;
}
