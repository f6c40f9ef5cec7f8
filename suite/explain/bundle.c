#include "suite/explain/bundle.h"

#include "results/support/files.h"
#include "suite/explain/extraction.h"
#include "suite/inputs/file_list.h"
#include "suite/process/process.h"

extern const char bundle_script[];

// Every step of every bisection gets a bundle.
static const double INPUTS_LIMIT_BYTES = 1e9;

static double inputs_bytes(const Input *input) {
  double bytes = 0;
  for (char **file = input->files; *file; file++) {
    g_autofree char *path = g_canonicalize_filename(*file, input->directory);
    bytes += path_bytes(path);
  }
  return bytes;
}

static void append_setting(GString *settings, const char *name, const char *const *words,
                           gboolean is_list) {
  g_string_append_printf(settings, "%s=%s", name, is_list ? "(" : "");
  for (const char *const *word = words; word && *word; word++) {
    g_autofree char *quoted = g_shell_quote(*word);
    g_string_append_printf(settings, "%s%s", word == words ? "" : " ", quoted);
  }
  g_string_append(settings, is_list ? ")\n" : "\n");
}

static gboolean write_script(const char *folder, Side before, Side after, const char *metric,
                             const char *inputs, GError **error) {
  const Input *input = after.input;
  metric = g_str_equal(metric, "instructions") ? "cpu" : metric;
  gboolean has_one_thread = g_strv_contains(STRV("cpu", "memory"), metric);
  char **extra = has_one_thread                ? input->one_thread
                 : g_str_equal(metric, "wall") ? NULL
                                               : input->inspect;
  g_autoptr(GString) settings = g_string_new(NULL);
  append_setting(settings, "old_bin", STRV(before.toolchain->bin), FALSE);
  append_setting(settings, "new_bin", STRV(after.toolchain->bin), FALSE);
  append_setting(settings, "metric", STRV(metric), FALSE);
  append_setting(settings, "inputs", STRV(inputs), FALSE);
  g_autofree char *guard = process_installed_path(GUARD_PATH);
  append_setting(settings, "guard", STRV(input->is_sandboxed ? guard : ""), FALSE);
  append_setting(settings, "command", CONST_STRV(input->argv), TRUE);
  append_setting(settings, "extra", CONST_STRV(extra), TRUE);
  g_autoptr(GString) script = g_string_new(bundle_script);
  g_string_replace(script, "# SETTINGS\n", settings->str, 1);
  g_autofree char *path = g_build_filename(folder, "rerun.sh", NULL);
  return file_put(path, script->str, -1, 0777, error);
}

static void add_hot_function(const char *folder, Side before, const Explanation *explanation,
                             GString *contents) {
  const Cost *pass = explanation ? explanation_top_pass(explanation) : NULL;
  if (!pass || !pass->raw_function)
    return;
  g_autofree char *path = g_build_filename(folder, "hot-function.ll", NULL);
  g_autoptr(GError) failure = NULL;
  if (extract_function(before, pass->raw_function, path, &failure))
    g_string_append(contents, " The hot function alone is in bundle/hot-function.ll.");
  else
    g_string_append_printf(contents, " The hot function was not extracted: %s.", failure->message);
}

char *bundle_write(const char *folder, Side before, Side after, const char *metric,
                   const Explanation *explanation, double max_bytes, GError **error) {
  const Input *input = after.input;
  g_autofree char *copy = g_build_filename(folder, "inputs", NULL);
  double bytes = inputs_bytes(input);
  gboolean is_copied = bytes <= MIN(max_bytes, INPUTS_LIMIT_BYTES);
  if (!folder_make(is_copied ? copy : folder, error) ||
      (is_copied && !file_list_copy(input->directory, CONST_STRV(input->files), copy, error)) ||
      !write_script(folder, before, after, metric, is_copied ? "inputs" : input->directory, error))
    return NULL;
  GString *contents = g_string_new("bundle/rerun.sh runs it with both toolchains and needs no "
                                   "ltowatch; on another machine, give it their two bin folders.");
  g_string_append_printf(
      contents,
      is_copied ? " The inputs (%s) are in bundle/inputs."
                : " The inputs (%s) are too large to copy, so it reads them where they are.",
      text_bytes(bytes).text);
  add_hot_function(folder, before, explanation, contents);
  g_string_append(contents, " Bundles beyond --bundles-size are deleted, oldest first.");
  return g_string_free(contents, FALSE);
}
