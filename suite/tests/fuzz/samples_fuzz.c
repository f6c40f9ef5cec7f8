// What a traced run leaves beside its trace: perf's listing, and the pipeline that it printed.
#include "results/tests/fuzz/fuzz.h"
#include "suite/explain/cpu_clock.h"
#include "suite/explain/sampling.h"
#include "suite/explain/trace_flags.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
  fuzz_write("listing", bytes, length);
  g_autoptr(Profile) profile = profile_new();
  g_autoptr(GArray) clock = cpu_clock_new();
  g_autoptr(GArray) memory_clock = cpu_clock_new();
  g_autoptr(GError) error = NULL;
  gboolean is_read = sampling_read("listing", profile, clock, memory_clock, &error);
  g_assert(is_read == !error);
  g_autofree char *text = g_strndup(bytes, length);
  trace_flags_read_pipeline(text, profile);
  return 0;
}
