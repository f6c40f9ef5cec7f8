#include "suite/inputs/frozen_clang.h"

#include "results/support/error.h"
#include "results/support/text.h"
#include "suite/process/process.h"
#include "suite/toolchain/release.h"

static gboolean find_release(guint min_major, FrozenClang *clang) {
  g_autoptr(GArray) majors = release_majors("clang");
  for (guint i = 0; i < majors->len; i++) {
    clang->major = g_array_index(majors, guint, i);
    if (clang->major >= min_major) {
      g_autofree char *bin = release_bin(clang->major);
      clang->path = g_build_filename(bin, "clang", NULL);
      return TRUE;
    }
  }
  return FALSE;
}

static gboolean find_program(const char *program, FrozenClang *clang, GError **error) {
  g_autofree char *path = process_find_tool(program, "clang", error);
  if (!path)
    return FALSE;
  clang->path = g_canonicalize_filename(path, NULL);
  g_autofree char *version = process_run(&(Launch){STRV(clang->path, "-dumpversion")}, error);
  if (!version)
    return FALSE;
  clang->major = (guint)g_ascii_strtoull(version, NULL, 10);
  return clang->major > 0 || FAIL(error, ERROR_INPUT, "%s does not give its version", clang->path);
}

gboolean frozen_clang_find(Context *context, guint min_major, FrozenClang *clang, GError **error) {
  const char *chosen = settings_text(context->settings, "clang");
  if (!chosen && find_release(min_major, clang))
    return TRUE;
  if (!find_program(chosen ? chosen : "clang", clang, error))
    return FALSE;
  return clang->major >= min_major ||
         FAIL(error, ERROR_INPUT,
              "it needs clang %u or later, and %s is %u: install one, or name it with --clang",
              min_major, clang->path, clang->major);
}
