#include "corpora/import/compile_commands.h"
#include "results/tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
  g_autoptr(GError) error = NULL;
  g_autoptr(CompileCommands) commands =
      compile_commands_parse(bytes, length, "/nonexistent", &error);
  g_assert(!commands != !error);
  return 0;
}
