#include "corpora/import/clang_flags.h"

#include "corpora/import/word_list.h"
#include "results/support/error.h"

#include <string.h>

typedef enum {
  USE_NONE,
  USE_COMPILE,
  USE_COMPILE_IF_NO_PATH,
  USE_LLVM,
  USE_FRONTEND,
  USE_READS,
  USE_PREPROCESS,
  USE_LINK,
  USE_INPUT,
  USE_LANGUAGE,
  USE_OUTPUT,
  USE_TARGET,
} Use;

// Each list is one for word_list_matches().
typedef struct {
  const char *separate; // flags whose value is the next word
  const char *whole;
  Use use;
  const char *reason; // for USE_NONE; NULL where it needs no mention
} Rule;

// The first that matches counts.
static const Rule rules[] = {
    {"-o --output", "--output=*", USE_OUTPUT},
    {"-x", "-xc -xc++", USE_LANGUAGE},
    {"-target", "--target=*", USE_TARGET},
    {"-mllvm", "-mllvm=*", USE_LLVM},
    {"-Xclang", "", USE_FRONTEND},
    {"-Xlinker -L -l -T -u -e -z", "-Wl,*", USE_LINK},
    {"-D -U -I -isystem -iquote -idirafter -isysroot -include -imacros --sysroot",
     "-D* -U* -I* -isystem* -iquote* -idirafter* -isysroot* -Wp,-D* -Wp,-U* --sysroot=* "
     "--gcc-toolchain=* --gcc-install-dir=* -nostdinc* -nostdlibinc -stdlib=* -undef "
     "-fmacro-prefix-map=* -ffile-prefix-map=* -fdebug-prefix-map=*",
     USE_PREPROCESS},
    {"-MF -MT -MQ -MJ -serialize-diagnostics --serialize-diagnostics",
     "-M* -Wp,-M* -save-temps* --save-temps* -save-stats* -gsplit-dwarf* --coverage -coverage "
     "-ftest-coverage -fprofile-arcs -fstack-usage -fsave-optimization-record* "
     "-foptimization-record* -fproc-stat-report* -fcrash-diagnostics* -fthin-link-bitcode* "
     "-fmodules* -fmodule-* -fcxx-modules -fimplicit-module* -fcodegen-data* -fdump-* -gen-*",
     USE_NONE, REASON_WRITES},
    {"-B -Xassembler -Xpreprocessor -wrapper",
     "-B* -fplugin* -fpass-plugin* -fno-integrated-* -foffload* -fopenmp-targets* --ld-path=* "
     "-fthinlto-distributor*",
     USE_NONE, REASON_RUNS},
    {"", "-ftime-* -fmem-report -R* -v -H", USE_NONE, REASON_TRACE},
    {"", "-flto-jobs=*", USE_NONE, REASON_THREADS},
    {"", "-fsyntax-only -fdriver-only -fthinlto-index=* -###", USE_NONE, REASON_SKIPS},
    {"-Xanalyzer --param -include-pch -arch --config -module-dependency-dir -mmlir "
     "-meabi -mthread-model -resource-dir -dumpdir -fdebug-compilation-dir -filelist -framework "
     "-gcc-toolchain",
     "-Wa,* -Wp,*", USE_NONE, REASON_UNKNOWN},
    // Each case sets the step, the kind of LTO and the linker, and wants no warnings.
    {"",
     "-c -S -E -emit-llvm -flto -flto=* -fno-lto -ffat-lto-objects -fno-fat-lto-objects "
     "-fuse-ld=* -fuse-linker-plugin -W* -w -pedantic* -pipe -Qunused-arguments "
     "-fcolor-diagnostics -fno-color-diagnostics -fdiagnostics-* -fmessage-length=* "
     "-no-canonical-prefixes",
     USE_NONE},
    {"",
     "-fprofile-use=* -fprofile-instr-use=* -fprofile-sample-use=* -fauto-profile=* "
     "-fprofile-list=* -fprofile-remapping-file=* -fmemory-profile-use=* -fsanitize-ignorelist=* "
     "-fsanitize-blacklist=*",
     USE_READS},
    // These paths only become text in the program.
    {"", "-fprofile-generate=* -fprofile-instr-generate=* -fcs-profile-generate=*", USE_COMPILE},
    {"", "-f* -m* -O* -g* -std=* --std=* -ansi -pthread -pg", USE_COMPILE_IF_NO_PATH},
    {"",
     "-L* -l* -T* -shared* -static* -pie -no-pie -nopie -r -s -rdynamic -nostdlib* -nostartfiles "
     "-nodefaultlibs -nolibc -rtlib=* --rtlib=* -unwindlib=* --unwindlib=*",
     USE_LINK},
    {"", "-o*", USE_OUTPUT},
    {"", "-* @*", USE_NONE, REASON_UNKNOWN},
    {"", "*", USE_INPUT},
};

static const Rule *rule_find(const char *word, gboolean *is_separate) {
  const Rule *rule = rules;
  while (!(*is_separate = word_list_matches(rule->separate, word)) &&
         !word_list_matches(rule->whole, word))
    rule++;
  return rule;
}

static void words_add(GPtrArray *words, const char *first, const char *second) {
  g_ptr_array_add(words, g_strdup(first));
  if (second)
    g_ptr_array_add(words, g_strdup(second));
}

// `next` is the value where that is a word of its own.
static const char *flag_value(const char *word, const char *next) {
  gboolean has_long_name = word[1] == '-' || word[1] == 'm';
  return next ? next : has_long_name ? strchr(word, '=') + 1 : word + 2;
}

static void text_replace(char **text, const char *value) {
  g_free(*text);
  *text = g_strdup(value);
}

// `option` is the value of -Xclang, or two of them joined by a newline: an option and its own
// value.
static const char *take_frontend_option(ClangFlags *flags, const char *option) {
  g_auto(GStrv) parts = g_strsplit(option, "\n", 2);
  if (*option != '-' || g_str_equal(parts[0], "-mllvm"))
    return REASON_UNKNOWN;
  if (word_list_matches("-load -plugin* -add-plugin -fpass-plugin*", parts[0]))
    return REASON_RUNS;
  if (word_list_matches("-emit-* -ast-* -fsyntax-only", parts[0]))
    return REASON_SKIPS;
  if (word_list_matches("-fdebug-pass-* -ftime-* -print-stats", parts[0]))
    return REASON_TRACE;
  if (strchr(option, '/') || g_str_has_prefix(option, "-include"))
    return REASON_PATH;
  for (char **part = parts; *part; part++)
    words_add(flags->llvm, "-Xclang", *part);
  return NULL;
}

// Returns why the flag is removed, or NULL.
static const char *flags_take(ClangFlags *flags, const Rule *rule, const char *word,
                              const char *next) {
  const char *fault = NULL;
  switch (rule->use) {
  case USE_NONE:
    return rule->reason;
  case USE_LLVM:
    if (!(fault = llvm_option_fault(flag_value(word, next))))
      words_add(flags->llvm, "-mllvm", flag_value(word, next));
    return fault;
  case USE_FRONTEND:
    return take_frontend_option(flags, flag_value(word, next));
  case USE_COMPILE_IF_NO_PATH:
    if (strchr(word, '/'))
      return REASON_PATH;
    G_GNUC_FALLTHROUGH;
  case USE_COMPILE:
    words_add(flags->compile, word, NULL);
    break;
  case USE_READS:
    words_add(flags->reads, word, NULL);
    break;
  case USE_PREPROCESS:
    words_add(flags->preprocess, word, next);
    break;
  case USE_LINK:
    words_add(flags->link, word, next);
    break;
  case USE_INPUT:
    words_add(flags->inputs, word, NULL);
    words_add(flags->link, "-Xlinker", word);
    break;
  case USE_LANGUAGE:
    text_replace(&flags->language, flag_value(word, next));
    break;
  case USE_OUTPUT:
    text_replace(&flags->output, flag_value(word, next));
    break;
  case USE_TARGET:
    if (!value_is_plain(flag_value(word, next)))
      return "it is no target triple";
    text_replace(&flags->target, flag_value(word, next));
  }
  return NULL;
}

// An option and its value can take four words: `-Xclang -target-cpu -Xclang generic`, CMake's
// `-Xclang -include -Xclang HEADER`, which stands in for a precompiled header, and
// `-mllvm -inline-threshold -mllvm 100`. Returns them as one value.
static char *joined_value(const char *const *words) {
  if (!words[1] || !words[2] || !words[3] || !g_str_equal(words[0], words[2]))
    return NULL;
  if (g_str_equal(words[0], "-Xclang") && g_str_equal(words[1], "-include"))
    return g_strdup(words[3]);
  if (g_str_equal(words[0], "-Xclang") &&
      (*words[3] != '-' || word_list_matches("-mllvm -target-feature -plugin-arg-*", words[1])))
    return g_strconcat(words[1], "\n", words[3], NULL);
  if (g_str_equal(words[0], "-mllvm") && !strchr(words[1], '=') && *words[3] != '-')
    return g_strconcat(words[1], "=", words[3], NULL);
  return NULL;
}

static ClangFlags *clang_flags_new(void) {
  ClangFlags *flags = g_new0(ClangFlags, 1);
  GPtrArray **lists[] = {&flags->compile,    &flags->llvm, &flags->reads,
                         &flags->preprocess, &flags->link, &flags->inputs};
  for (guint i = 0; i < G_N_ELEMENTS(lists); i++)
    *lists[i] = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  return flags;
}

ClangFlags *clang_flags_parse(const char *const *words, Removals *removals, GError **error) {
  g_autoptr(ClangFlags) flags = clang_flags_new();
  while (*words) {
    if (g_str_equal(*words, "-cc1"))
      return FAIL_NULL(error, ERROR_INPUT, "these are flags of clang -cc1: give the driver's");
    g_autofree char *joined = joined_value(words);
    const char *word = joined && g_str_equal(*words, "-Xclang") && g_str_equal(words[1], "-include")
                           ? "-include"
                           : *words;
    gboolean is_separate;
    const Rule *rule = rule_find(word, &is_separate);
    if (is_separate && !words[1])
      return FAIL_NULL(error, ERROR_INPUT, "the flags end before the value of %s", word);
    const char *next = joined ? joined : is_separate ? words[1] : NULL;
    const char *fault = next && *next == '@' ? REASON_UNKNOWN : flags_take(flags, rule, word, next);
    if (fault) {
      g_autofree char *written = g_strjoin(" ", word, next, NULL);
      removals_add(removals, written, fault);
    }
    words += joined ? 4 : 1 + is_separate;
  }
  return g_steal_pointer(&flags);
}

void clang_flags_free(ClangFlags *flags) {
  if (!flags)
    return;
  g_ptr_array_unref(flags->compile);
  g_ptr_array_unref(flags->llvm);
  g_ptr_array_unref(flags->reads);
  g_ptr_array_unref(flags->preprocess);
  g_ptr_array_unref(flags->link);
  g_ptr_array_unref(flags->inputs);
  g_free(flags->language);
  g_free(flags->output);
  g_free(flags->target);
  g_free(flags);
}
