#include "corpora/manifest.h"
#include "corpora/workload.h"
#include "results/support/files.h"
#include "results/support/text.h"
#include "results/tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
  folder_make("workload", NULL);
  fuzz_write("workload/" MANIFEST_FILE, bytes, length);
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) cases = workloads_read(STRV("workload"), &error);
  g_assert(!cases != !error);
  return 0;
}
