#include "results/tests/fuzz/fuzz.h"
#include "suite/cli/commands.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
  g_autofree char *path = g_canonicalize_filename("config.ini", NULL);
  fuzz_write(path, bytes, length);
  g_autofree const OptionGroup **groups = commands_option_groups();
  g_autoptr(Settings) settings = settings_new(groups);
  g_autoptr(GError) error = NULL;
  gboolean is_read = settings_read_config(settings, path, &error);
  g_assert(is_read == !error);
  return 0;
}
