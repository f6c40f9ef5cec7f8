#include "corpora/import/bitcode.h"
#include "corpora/import/link_line.h"
#include "corpora/import/response.h"
#include "corpora/import/unpack.h"
#include "results/support/files.h"
#include "results/support/text.h"
#include "results/support/typed.h"

#include <string.h>

static void test_response_round_trip(void) {
  static const char letters[] = "a \t\r\n\"'\\#@-=\xC3\xA9";
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < 2000; round++) {
    char words[3][7] = {0};
    for (guint i = 0; i < G_N_ELEMENTS(words); i++)
      for (int j = g_rand_int_range(random, 0, 6); j >= 0; j--)
        words[i][j] = letters[g_rand_int_range(random, 0, sizeof letters - 1)];
    g_autofree char *text = response_join(STRV(words[0], words[1], words[2]));
    g_auto(GStrv) read = response_split(text, strlen(text), QUOTING_GNU, NULL);
    g_assert_cmpstrv(read, STRV(words[0], words[1], words[2]));
  }
}

static void test_path_confine(void) {
  static const char *const cases[][2] = {{"/a//b/./c", "a/b/c"}, {"a/../b", "b"}, {"..a", "..a"},
                                         {"a/../..", NULL},      {"/../a", NULL}, {"/", ""}};
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *place = path_confine(cases[i][0]);
    g_assert_cmpstr(place, ==, cases[i][1]);
  }
}

static void test_link_spelling(void) {
  static const char *const cases[][2] = {
      {"-lm -L dir -Tlink.ld", "--library=m --library-path=dir --script=link.ld"},
      {"-export-dynamic -emain -omagic", "--export-dynamic --entry=main"},
      {"-O2 -melf_x86_64 -znow '-(' '-)'", "-O 2 -m elf_x86_64 -z now --start-group --end-group"},
      {"-plugin-opt O3 -plugin-opt=mcpu=a -plugin-opt=-x",
       "--lto-O3 --plugin-opt=mcpu=a --mllvm=-x"},
      {"-mllvm -inline-threshold -mllvm 9 -mllvm -y", "--mllvm=-inline-threshold=9 --mllvm=-y"},
      {"--call-graph-profile-sort=none", "--no-call-graph-profile-sort"},
      {"-plugin-opt=mllvm -plugin-opt=script -z @file --oformat= -shared=x", ""},
      {"--plugin-opt=O=O2 --plugin-opt=O --lto-O==2 --lto-O= --lto-CGO --lto-O=2", "--lto-O2"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_auto(GStrv) given = typed_words(cases[i][0], NULL);
    g_autoptr(Removals) removals = removals_new();
    g_autoptr(GPtrArray) line = link_line_parse(CONST_STRV(given), removals, NULL);
    g_auto(GStrv) words = link_line_words(line, TRUE);
    g_autofree char *text = g_strjoinv(" ", words);
    g_assert_cmpstr(text, ==, cases[i][1]);
  }
}

static void test_llvm_options_that_tune_stay(void) {
  static const char *const options[] = {"-import-instr-limit=5",
                                        "-enable-machine-outliner=never",
                                        "-regalloc-enable-advisor=release",
                                        "-hot-cold-split=true",
                                        "-emulated-tls=0",
                                        "-generate-arange-section",
                                        "-debugger-tune=lldb",
                                        "-import-hot-multiplier=1.5",
                                        "-enable-ext-tsp-block-placement",
                                        "-disable-auto-upgrade-debug-info"};
  for (guint i = 0; i < G_N_ELEMENTS(options); i++)
    g_assert_cmpstr(llvm_option_fault(options[i]), ==, NULL);
}

static void test_bitcode_cut_anywhere(void) {
  g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
  g_autofree char *path = g_build_filename(folder, "empty.bc", NULL);
  g_autofree char *bytes = NULL;
  gsize length;
  g_assert_true(g_spawn_sync(NULL,
                             (char **)STRV("clang-14", "--target=arm64-apple-macos11", "-flto=thin",
                                           "-c", "-xc", "/dev/null", "-o", path),
                             NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
  g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));
  path_remove(folder);
  guint refused = 0;
  for (gsize cut = 1; cut <= length; cut++) {
    g_autofree char *part = g_memdup2(bytes, cut);
    Bitcode bitcode;
    if (!bitcode_read(part, cut, &bitcode, NULL)) {
      g_assert_cmpuint(++refused, ==, cut);
      continue;
    }
    g_assert_cmpuint(bitcode.major, ==, 14);
    g_assert_cmpstr(triple_target(bitcode.triple), ==, "AArch64");
    g_assert_true(bitcode.is_thin);
  }
  g_assert_cmpuint(refused, >, length / 2);
  g_assert_cmpuint(refused, <, length);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/import/response-round-trip", test_response_round_trip);
  g_test_add_func("/import/path-confine", test_path_confine);
  g_test_add_func("/import/link-spelling", test_link_spelling);
  g_test_add_func("/import/llvm-options-that-tune-stay", test_llvm_options_that_tune_stay);
  g_test_add_func("/import/bitcode-cut-anywhere", test_bitcode_cut_anywhere);
  return g_test_run();
}
