// Time traces and -time-passes text. The script runs it once from seeds of each.
#include "results/tests/fuzz/fuzz.h"
#include "suite/explain/explain.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
  fuzz_write("report", bytes, length);
  g_autoptr(GError) error = NULL;
  g_autoptr(Explanation) explanation = explain_files(NULL, "report", &error);
  g_assert(!explanation != !error);
  if (explanation)
    cJSON_Delete(explanation_to_json(explanation));
  return 0;
}
