#include "corpora/generators/generator.h"

#include "results/support/error.h"
#include "results/support/text.h"

// Any seed would do, but another one is another input, and starts every series afresh.
enum { SEED = 111682 };
// Far past what any release links within the hour, and still only some 100 MB of source.
enum { MAX_SIZE = 200000 };

static const Generator generators[] = {
    {"cfi-library", write_cfi_library},
    {"far-branches", write_far_branches},
    {"icf", write_icf},
    {"inst-printer", write_inst_printer},
    {"program", write_program},
    {"repeats", write_repeats},
    {"shared-exit", write_shared_exit},
};

const Generator *generator_find(const char *name, GError **error) {
  const char *names[G_N_ELEMENTS(generators) + 1] = {0};
  for (guint i = 0; i < G_N_ELEMENTS(generators); i++) {
    if (g_ascii_strcasecmp(generators[i].name, name) == 0)
      return &generators[i];
    names[i] = generators[i].name;
  }
  g_autofree char *hint = text_suggest(name, names);
  return FAIL_NULL(error, ERROR_INPUT, "unknown generator '%s'%s", name, hint);
}

static void text_free(gpointer text) {
  g_string_free(text, TRUE);
}

Generated *generator_run(const char *name, guint size, GError **error) {
  const Generator *generator = generator_find(name, error);
  if (!generator)
    return NULL;
  if (size > MAX_SIZE)
    return FAIL_NULL(error, ERROR_INPUT, "a size of %u is above the limit of %d", size, MAX_SIZE);
  Generated *out = g_new(Generated, 1);
  *out = (Generated){g_ptr_array_new_with_free_func(g_free),
                     g_ptr_array_new_with_free_func(text_free), g_rand_new_with_seed(SEED)};
  generator->write(out, size);
  return out;
}

void generated_free(Generated *generated) {
  if (!generated)
    return;
  g_ptr_array_unref(generated->names);
  g_ptr_array_unref(generated->texts);
  g_rand_free(generated->random);
  g_free(generated);
}

GString *generated_file(Generated *out, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_ptr_array_add(out->names, g_strdup_vprintf(format, arguments));
  va_end(arguments);
  GString *text = g_string_new(NULL);
  g_ptr_array_add(out->texts, text);
  return text;
}

guint generated_below(Generated *out, guint limit) {
  return g_rand_int(out->random) % limit;
}
