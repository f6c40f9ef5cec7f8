#include "suite/measure/conditions.h"

#include "results/support/files.h"
#include "results/support/text.h"
#include "suite/process/machine.h"
#include "suite/process/sandbox.h"
#include "suite/process/scratch.h"

#include <math.h>
#include <sys/statvfs.h>
#include <unistd.h>

Scratch *conditions_scratch(GError **error) {
  // Containers often get a /dev/shm of 64 MB, which one large output would fill.
  const char *memory = "/dev/shm";
  struct statvfs status;
  gboolean has_room = access(memory, W_OK) == 0 && statvfs(memory, &status) == 0 &&
                      (double)status.f_bavail * (double)status.f_frsize > 2e9;
  return scratch_new(has_room ? memory : NULL, error);
}

double conditions_room_bytes(double cap) {
  return fmin(0.9 * machine_free_bytes(), cap);
}

char **conditions_environment(const char *folder) {
  char **environment = process_environment();
  for (const char *const *name = STRV("LANGUAGE", "LLD_REPRODUCE", "LLD_IN_TEST"); *name; name++)
    environment = g_environ_unsetenv(environment, *name);
  const char *const settings[][2] = {{"LC_ALL", "C"},
                                     {"TZ", "UTC"},
                                     {"CCACHE_DISABLE", "1"},
                                     {"SCCACHE_RECACHE", "1"},
                                     {"TMPDIR", folder}};
  for (guint i = 0; i < G_N_ELEMENTS(settings); i++)
    environment = g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE);
  return environment;
}

#define CACHE_OPTION "(?:-thinlto-cache-dir|-plugin-opt[=,]cache-dir|-cache_path_lto)"

// A whole argument's value ends at a comma, as in -Wl; in a script or a response file, at a space.
static char *move_cache(const char *text, gboolean is_one_argument, const char *cache) {
  if (!strstr(text, "cache"))
    return g_strdup(text);
  g_autoptr(GRegex) value =
      g_regex_new(is_one_argument ? CACHE_OPTION "[=,]\\K[^,]+"
                                  : "\"" CACHE_OPTION "=\\K[^\"]+|" CACHE_OPTION
                                    "(?:[=,]|\\s+)\\K(?:\"[^\"]*\"|'[^']*'|[^\\s,\"';]+)",
                  G_REGEX_RAW, 0, NULL);
  return g_regex_replace_literal(value, text, -1, 0, cache, 0, NULL);
}

// `copy` is written only where the file names a cache.
static char *cool_response_file(const char *argument, const char *directory, const char *cache,
                                const char *copy, GError **error) {
  g_autofree char *path = g_canonicalize_filename(argument + 1, directory);
  constexpr size_t MAX_RESPONSE_BYTES = 256 << 20;
  g_autofree char *text = file_read(path, MAX_RESPONSE_BYTES, nullptr, nullptr);
  g_autofree char *moved = text ? move_cache(text, FALSE, cache) : NULL;
  if (g_strcmp0(text, moved) == 0)
    return g_strdup(argument);
  return g_file_set_contents(copy, moved, -1, error) ? g_strconcat("@", copy, NULL) : NULL;
}

static gboolean takes_cache(const char *option) {
  return g_str_has_suffix(option, "-thinlto-cache-dir") ||
         g_str_has_suffix(option, "-cache_path_lto");
}

static char **conditions_cold_command(const char *const *argv, const char *directory,
                                      const char *folder, GError **error) {
  g_autofree char *cache = g_build_filename(folder, "thinlto-cache", NULL);
  g_auto(GStrv) cold = g_new0(char *, g_strv_length((char **)argv) + 1);
  for (guint i = 0; argv[i]; i++) {
    g_autofree char *copy = *argv[i] == '@' ? g_strdup_printf("%s/response-%u", folder, i) : NULL;
    if (i > 0 && takes_cache(argv[i - 1]))
      cold[i] =
          g_str_has_prefix(argv[i], "-Wl,") ? g_strconcat("-Wl,", cache, NULL) : g_strdup(cache);
    else if (copy)
      cold[i] = cool_response_file(argv[i], directory, cache, copy, error);
    else
      cold[i] = move_cache(argv[i], *argv[i] == '-', cache);
    if (!cold[i])
      return NULL;
  }
  return g_steal_pointer(&cold);
}

char **conditions_build_command(const Input *input, const char *const *extra_arguments,
                                const char *bin, const char *run_directory, GError **error) {
  g_autofree char *output = g_build_filename(run_directory, "out", nullptr);
  g_auto(GStrv) filled = input_command(CONST_STRV(input->argv), extra_arguments, bin, output);
  g_auto(GStrv) argv =
      conditions_cold_command(CONST_STRV(filled), input->directory, run_directory, error);
  if (!argv || !input->is_sandboxed)
    return g_steal_pointer(&argv);
  return sandbox_wrap_command(CONST_STRV(argv), run_directory, STRV(input->directory), error);
}
