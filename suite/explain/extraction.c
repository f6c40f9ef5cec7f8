#include "suite/explain/extraction.h"

#include "corpora/import/bitcode.h"
#include "results/support/error.h"
#include "suite/process/process.h"
#include "suite/process/sandbox.h"
#include "suite/toolchain/release.h"

#include <string.h>

// Every module that calls the function names it too, and each try takes a process.
enum { MOST_TRIES = 100 };

// Oldest first, since every later release reads what an older one writes.
static char **find_extractors(const Toolchain *toolchain) {
  g_auto(GStrv) installed = release_programs("llvm-extract");
  g_autofree char *own = g_build_filename(toolchain->bin, "llvm-extract", NULL);
  return strv_concat(CONST_STRV(installed),
                     toolchain_has(toolchain, "llvm-extract") ? STRV(own) : NULL);
}

// Bitcode keeps its symbols as plain text.
static gboolean is_bitcode_naming(const char *path, const char *name) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
  const char *bytes = file ? g_mapped_file_get_contents(file) : NULL;
  return bytes && bitcode_has_magic(bytes, g_mapped_file_get_length(file)) &&
         memmem(bytes, g_mapped_file_get_length(file), name, strlen(name));
}

// The IR from the first program that can read the module; or NULL.
static char *extract_from(char **programs, const Input *input, const char *module,
                          const char *name) {
  g_autofree char *option = g_strconcat("--func=", name, NULL);
  char *text = NULL;
  for (; *programs && !text; programs++) {
    const char *const *command = STRV(*programs, option, "-S", "-o", "-", module);
    g_auto(GStrv) argv = input->is_sandboxed
                             ? sandbox_wrap_command(command, "/dev/null", STRV(module), NULL)
                             : g_strdupv((char **)command);
    text = argv ? process_run(&(Launch){.argv = CONST_STRV(argv)}, NULL) : NULL;
  }
  return text;
}

gboolean extract_function(Side side, const char *symbol, const char *path, GError **error) {
  g_auto(GStrv) programs = find_extractors(side.toolchain);
  if (!*programs)
    return FAIL(error, ERROR_FAILED, "llvm-extract is missing (Debian: apt install llvm)");
  // The link adds suffixes such as .llvm.123 and .cfi.
  g_autofree char *name = g_strndup(symbol, strcspn(symbol, "."));
  guint tries = 0;
  for (char **file = side.input->files; *name && *file && tries < MOST_TRIES; file++) {
    g_autofree char *module = g_canonicalize_filename(*file, side.input->directory);
    if (!is_bitcode_naming(module, name))
      continue;
    tries++;
    g_autofree char *text = extract_from(programs, side.input, module, name);
    const char *body = text ? strchr(text, '\n') : NULL; // past a comment with the module's path
    if (body && strstr(body, "\ndefine "))
      return g_file_set_contents(path, body + 1, -1, error);
  }
  return FAIL(error, ERROR_FAILED,
              "no input defines it in bitcode that an installed llvm-extract can read");
}
