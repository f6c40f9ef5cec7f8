#include "suite/toolchain/places.h"

#include "results/support/key.h"

static char *chosen_or_cached(const Context *context, const char *chosen, const char *name) {
  return chosen ? g_strdup(chosen) : g_build_filename(context->cache, name, NULL);
}

Places places_of(const Context *context) {
  const Settings *settings = context->settings;
  gboolean is_slurm = g_str_equal(settings_text(settings, "engine"), "slurm");
  return (Places){
      chosen_or_cached(context, settings_text(settings, "toolchain-store"), "toolchains"),
      g_build_filename(context->cache, "unpacked", NULL),
      chosen_or_cached(context, is_slurm ? settings_text(settings, "slurm.trees") : NULL, "trees"),
      g_build_filename(context->cache, "logs", NULL),
      g_build_filename(context->cache, "build-times", NULL)};
}

char *places_get_times_path(const Places *places, const char *compiler_id) {
  g_autoptr(Key) key = key_new("build times 1");
  key_add(key, "compiler", compiler_id);
  g_autofree char *name = key_finish(key);
  return g_strdup_printf("%s/%s.json", places->times, name);
}

void places_clear(Places *places) {
  g_free(places->shelf);
  g_free(places->copies);
  g_free(places->trees);
  g_free(places->logs);
  g_free(places->times);
}
