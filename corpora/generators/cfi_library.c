// A library of `size` functions, each with a signature of its own and each called directly from
// another file. Full LTO sees that no address is taken and leaves __cfi_check nearly empty. ThinLTO
// cannot, and compiles a case for every signature before any of its threads starts.
#include "corpora/generators/generator.h"

enum { MODULES = 8, CALLS_PER_CALLER = 50 };

// Every second function may be inlined, as in a real library. Full LTO then drops it, while ThinLTO
// keeps it for its jump table.
static void write_functions(Generated *out, GString *text, guint module, guint size) {
  for (guint i = module; i < size; i += MODULES)
    g_string_append_printf(text,
                           "struct s%u { int value; };\n"
                           "%sint f%u(struct s%u *s) {\n"
                           "  return s->value + %u;\n"
                           "}\n",
                           i, i / MODULES % 2 ? "" : "__attribute__((noinline)) ", i, i,
                           generated_below(out, 4000));
}

static void write_callers(GString *text, guint module, guint size) {
  for (guint i = module; i < size; i += MODULES)
    g_string_append_printf(text, "struct s%u; int f%u(struct s%u *);\n", i, i, i);
  for (guint i = module; i < size;) {
    g_string_append_printf(text, "int api%u(void *state) {\n  int sum = 0;\n", i);
    for (guint calls = 0; calls < CALLS_PER_CALLER && i < size; calls++, i += MODULES)
      g_string_append_printf(text, "  sum += f%u(state);\n", i);
    g_string_append(text, "  return sum;\n}\n");
  }
}

void write_cfi_library(Generated *out, guint size) {
  for (guint module = 0; module < MODULES; module++) {
    GString *text = generated_file(out, "module%u.c", module);
    write_functions(out, text, module, size);
    write_callers(text, (module + 1) % MODULES, size);
  }
}
