#include "results/tests/fuzz/fuzz.h"
#include "suite/build/preamble.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
  g_autofree char *text = g_strndup(bytes, length);
  g_auto(Preamble) preamble = preamble_parse(text);
  for (char **include = preamble.includes; *include; include++)
    g_assert(strstr(text, *include));
  return 0;
}
