#include "suite/explain/reproducing.h"

#include "results/support/text.h"

char *reproducing_command(const Context *context, const char *const *sides, const char *case_name,
                          const char *metric, guint size) {
  g_autofree char *size_word = g_strdup_printf("%u", size);
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add_many(words, "ltowatch", "compare", NULL);
  g_strv_builder_addv(words, (const char **)sides);
  if (case_name && !context->command)
    g_strv_builder_add_many(words, "-w", case_name, NULL);
  g_strv_builder_add_many(words, "--metric", metric, size ? "--size" : NULL, size_word, NULL);
  if (context->command) {
    g_strv_builder_add(words, "--");
    g_strv_builder_addv(words, (const char **)context->command);
  }
  g_auto(GStrv) argv = g_strv_builder_end(words);
  return text_command(CONST_STRV(argv));
}
