#include "suite/process/libraries.h"

#include "results/support/text.h"
#include "suite/process/process.h"

static char **run_ldd(const char *program) {
  g_autofree char *listing = process_run(&(Launch){.argv = STRV("ldd", program)}, nullptr);
  g_auto(GStrv) lines = g_strsplit(listing ? listing : "", "\n", -1);
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  for (char **line = lines; *line; line++) {
    char *library = strchr(*line, '/'), *address = g_strrstr(*line, " (0x");
    if (library && address) {
      *address = '\0';
      g_strv_builder_add(paths, library);
    }
  }
  return g_strv_builder_end(paths);
}

const char *const *libraries_list(const char *program) {
  static GMutex mutex;
  static GHashTable *cache;
  g_mutex_lock(&mutex);
  if (!cache)
    cache = g_hash_table_new(g_str_hash, g_str_equal);
  char **paths = g_hash_table_lookup(cache, program);
  if (!paths) {
    paths = run_ldd(program);
    g_hash_table_insert(cache, g_strdup(program), paths);
  }
  g_mutex_unlock(&mutex);
  return CONST_STRV(paths);
}
