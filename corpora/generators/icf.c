// Work for identical code folding. Half of the `size` functions fall into a few groups of identical
// ones. The others form chains that look alike but for the last callee, so that each iteration
// tells apart only one more link.
#include "corpora/generators/generator.h"

enum { GROUPS = 16, CHAINS = 8 };

// Callers come first. In the other order, one pass over the sections would settle a whole chain.
static void write_chain(GString *text, guint chain, guint length) {
  for (guint i = 0; i <= length; i++)
    g_string_append_printf(text, "__attribute__((noinline)) int link%u_%u(int);\n", chain, i);
  for (guint i = 0; i < length; i++)
    g_string_append_printf(text, "int link%u_%u(int x) { return link%u_%u(x) + 1; }\n", chain, i,
                           chain, i + 1);
  g_string_append_printf(text, "int link%u_%u(int x) { return x * %u; }\n", chain, length,
                         1001 + 2 * chain);
}

void write_icf(Generated *out, guint size) {
  GString *twins = generated_file(out, "twins.c");
  for (guint i = 0; i < size / 2; i++)
    g_string_append_printf(twins, "int twin%u(int x) { return x + %u; }\n", i,
                           generated_below(out, GROUPS));
  GString *chains = generated_file(out, "chains.c");
  for (guint chain = 0; chain < CHAINS; chain++)
    write_chain(chains, chain, size / 2 / CHAINS);
}
