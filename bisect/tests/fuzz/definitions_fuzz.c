// The first line names a symbol and a pass, and all of the input is C++ to look for them in.
#include "bisect/definitions.h"
#include "results/tests/fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
  g_autofree char *text = g_strndup(bytes, length);
  g_autofree char *name = g_strndup(text, strcspn(text, "\n"));
  g_free(origin_function_name(name));
  Origin origins[] = {{name}, {name, .is_pass = TRUE}};
  g_autoptr(Definitions) search = definitions_new(origins, G_N_ELEMENTS(origins));
  definitions_scan(search, "a.cpp", text);
  g_assert(!origins[0].path == !origins[0].certainty);
  return 0;
}
