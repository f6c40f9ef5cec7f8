// Shapes from public reports of slow compiles. #N is an llvm/llvm-project issue or pull request.
#include "corpora/generators/generator.h"

// #96250: `size` unlikely tests of one bit, whose targets lie beyond the 32 kB that `tbz` reaches.
void write_far_branches(Generated *out, guint size) {
  GString *text = generated_file(out, "branches.c");
  g_string_append(text, "void rare(unsigned);\nvoid test_bits(volatile unsigned *flags) {\n");
  for (guint i = 0; i < size; i++)
    g_string_append_printf(text, "  if (__builtin_expect(*flags & 1u << %u, 0)) rare(%u);\n",
                           generated_below(out, 31), i);
  g_string_append(text, "}\n");
}

// #142584: `size` conditional branches to one block.
void write_shared_exit(Generated *out, guint size) {
  GString *text = generated_file(out, "checks.c");
  g_string_append(text, "int check(unsigned);\nvoid fail(void);\nvoid check_all(void) {\n");
  for (guint i = 0; i < size; i++)
    g_string_append_printf(text, "  if (check(%u)) goto failed;\n", i);
  g_string_append(text, "  return;\nfailed:\n  fail();\n}\n");
}

// #88988: one short sequence `size` times, for the machine outliner.
void write_repeats(Generated *out, guint size) {
  GString *text = generated_file(out, "repeats.c");
  g_string_append(text, "void visit(int, int);\nvoid repeat(void) {\n");
  for (guint i = 0; i < size; i++)
    g_string_append(text, "  visit(1, 2);\n");
  g_string_append(text, "}\n");
}
