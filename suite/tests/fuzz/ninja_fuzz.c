// The input is build.ninja, a NUL, and .ninja_deps.
#include "results/tests/fuzz/fuzz.h"
#include "suite/source/ninja_graph.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
  size_t first = strnlen(bytes, length), second = MIN(first + 1, length);
  fuzz_write("build.ninja", bytes, first);
  fuzz_write(".ninja_deps", bytes + second, length - second);
  g_autofree char *folder = g_get_current_dir();
  g_autoptr(GError) error = NULL;
  g_autoptr(NinjaGraph) graph = ninja_graph_read(folder, &error);
  g_assert(!graph != !error);
  return 0;
}
