#include "results/support/ini.h"
#include "results/tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GKeyFile) ini = ini_parse(bytes, length, "input", "top", &error);
  g_assert(!ini != !error);
  return 0;
}
