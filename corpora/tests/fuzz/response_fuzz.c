// Response files, and the lld and clang lines in them.
#include "corpora/import/clang_flags.h"
#include "corpora/import/link_line.h"
#include "corpora/import/response.h"
#include "results/support/text.h"
#include "results/tests/fuzz/fuzz.h"

#include <string.h>

// What we write must read back as itself, with nothing more to remove.
static void check_settled(const char *const *words) {
  g_autofree char *text = response_join(words);
  g_auto(GStrv) read = response_split(text, strlen(text), QUOTING_GNU, NULL);
  g_assert(g_strv_equal(CONST_STRV(read), words));
  for (char **word = read; *word; word++)
    g_assert(**word != '@');
  g_autoptr(Removals) removals = removals_new();
  g_autoptr(GPtrArray) line = link_line_parse(words, removals, NULL);
  g_auto(GStrv) again = link_line_words(line, TRUE);
  g_assert(g_strv_equal(CONST_STRV(again), words));
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
  g_auto(GStrv) words =
      response_split(bytes, length, length % 2 ? QUOTING_GNU : QUOTING_REPRODUCE, NULL);
  if (!words)
    return 0;
  g_autoptr(Removals) removals = removals_new();
  clang_flags_free(clang_flags_parse(CONST_STRV(words), removals, NULL));
  g_autoptr(GPtrArray) line = link_line_parse(CONST_STRV(words), removals, NULL);
  if (!line)
    return 0;
  link_line_fit(line, OLDEST_LLD, removals);
  g_auto(GStrv) kept = link_line_words(line, TRUE);
  check_settled(CONST_STRV(kept));
  link_line_confine(line, "/nonexistent", "/", removals, NULL);
  return 0;
}
