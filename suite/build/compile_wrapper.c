// ltowatch-compile COMPILER ARGUMENT...
//
// ccache runs this in the build directory, in place of the compiler, on a cache miss only. It adds
// the precompiled header that pch_plan.h assigned to the object file, building that first if it is
// missing or stale. ccache and Ninja see only the plain command and its plain dependencies, so
// their keys are independent of the plan. If anything fails, the plain command decides.
#include "results/support/files.h"
#include "results/support/text.h"
#include "suite/build/depfile.h"
#include "suite/build/pch_plan.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  const char *const *argv;
  bool is_clang;
  char **chain; // PCH IDs, from the root down
} Compilation;

static const char *get_option_value(const char *const *argv, const char *option) {
  int index = strv_index(argv, option);
  return index >= 0 ? argv[index + 1] : nullptr;
}

static char **read_chain(const char *object) {
  g_autofree char *index = nullptr;
  g_autofree char *key = g_strconcat("\n", object, "\t", nullptr);
  char *line =
      g_file_get_contents(PCH_INDEX, &index, nullptr, nullptr) ? strstr(index, key) : nullptr;
  if (!line)
    return nullptr;
  line += strlen(key);
  return g_strsplit(strsep(&line, "\n"), " ", -1);
}

static char *get_pch_path(const char *id, const char *suffix) {
  return g_strconcat(PCH_DIRECTORY "/", id, suffix, nullptr);
}

// In nanoseconds; -1 if the file is missing.
static gint64 get_mtime(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 ? status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec
                                  : -1;
}

static bool is_up_to_date(const char *output, const char *depfile) {
  gint64 output_time = get_mtime(output);
  g_auto(GStrv) inputs = output_time >= 0 ? depfile_read(depfile) : nullptr;
  for (char **input = inputs; input && *input; input++) {
    gint64 input_time = get_mtime(*input);
    if (input_time < 0 || input_time > output_time)
      return false;
  }
  return inputs != nullptr;
}

// Runs `arguments` with the PCH `id` (or none). Diagnostics are discarded if the compiler fails.
static bool run_compiler(const Compilation *compilation, const char *const *arguments,
                         const char *id) {
  g_autofree char *pch = id ? get_pch_path(id, compilation->is_clang ? ".h.gch" : ".h") : nullptr;
  // GCC uses a PCH only if it is the first include.
  g_auto(GStrv) head =
      g_strdupv((char **)(!id                     ? STRV(arguments[0])
                          : compilation->is_clang ? STRV(arguments[0], "-include-pch", pch)
                                                  : STRV(arguments[0], "-include", pch,
                                                         "-fpch-deps", "-Werror=invalid-pch")));
  g_auto(GStrv) argv = strv_concat(CONST_STRV(head), arguments + 1);
  g_autofree char *diagnostics = nullptr;
  int status;
  if (!g_spawn_sync(nullptr, argv, nullptr, G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                    nullptr, nullptr, nullptr, &diagnostics, &status, nullptr) ||
      status != 0)
    return false;
  fputs(diagnostics, stderr);
  return true;
}

static bool compile_pch(const Compilation *compilation, const char *id, const char *parent) {
  g_autofree char *source = get_pch_path(id, ".h");
  g_autofree char *output = get_pch_path(id, ".h.gch");
  g_autofree char *partial = get_pch_path(id, ".part");
  g_autofree char *depfile = get_pch_path(id, ".d");
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (const char *const *argument = compilation->argv; *argument; argument++)
    if (g_strv_contains(STRV("-o", "-c", "-MT", "-MF"), *argument) && argument[1])
      argument++;
    else
      g_strv_builder_add(builder, *argument);
  if (compilation->is_clang)
    g_strv_builder_add(builder, "-fpch-instantiate-templates");
  g_strv_builder_add_many(builder, "-w", "-MF", depfile, "-o", partial, "-x", "c++-header", "-c",
                          source, nullptr);
  g_auto(GStrv) arguments = g_strv_builder_end(builder);
  path_remove(output);
  return run_compiler(compilation, CONST_STRV(arguments), parent) &&
         path_rename(partial, output, nullptr);
}

// Brings the first `length` PCHs of the chain up to date, and returns how many of them are usable.
static guint update_chain(const Compilation *compilation, guint length) {
  if (length == 0)
    return 0;
  const char *id = compilation->chain[length - 1];
  g_autofree char *output = get_pch_path(id, ".h.gch");
  g_autofree char *depfile = get_pch_path(id, ".d");
  g_autofree char *failure_mark = get_pch_path(id, ".failed");
  g_autofree char *lock_path = get_pch_path(id, ".lock");
  g_autoptr(Lock) lock = lock_take(lock_path, LOCK_MODE_WAIT, nullptr);
  // The dependency file covers the ancestors' headers too.
  if (lock && is_up_to_date(output, depfile))
    return length;
  guint usable = update_chain(compilation, length - 1);
  if (!lock || usable < length - 1 || get_mtime(failure_mark) >= 0)
    return usable;
  if (compile_pch(compilation, id, usable ? compilation->chain[usable - 1] : nullptr))
    return length;
  file_put(failure_mark, "", 0, 0666, nullptr);
  return usable;
}

static bool remove_pch_dependencies(const char *depfile) {
  g_autofree char *text = nullptr;
  if (!g_file_get_contents(depfile, &text, nullptr, nullptr))
    return false;
  g_autoptr(GRegex) regex =
      g_regex_new("(?<=[^\\\\] )(?:\\\\.|\\S)*?" PCH_DIRECTORY "/[0-9a-f]{24}\\.h(\\.gch)?(?=\\s)",
                  G_REGEX_RAW, 0, nullptr);
  g_autofree char *filtered = g_regex_replace_literal(regex, text, -1, 0, "", 0, nullptr);
  return filtered && file_put(depfile, filtered, -1, 0666, nullptr);
}

static bool compile_with_pch(const char *const *argv, bool is_clang) {
  const char *object = get_option_value(argv, "-o"), *depfile = get_option_value(argv, "-MF");
  g_auto(GStrv) chain = object && depfile ? read_chain(object) : nullptr;
  Compilation compilation = {argv, is_clang, chain};
  guint usable = chain ? update_chain(&compilation, g_strv_length(chain)) : 0;
  if (usable == 0)
    return false;
  if (run_compiler(&compilation, argv, chain[usable - 1]) && remove_pch_dependencies(depfile))
    return true;
  fprintf(stderr, "ltowatch-compile: retrying %s without its precompiled header\n", object);
  return false;
}

int main(int argc, char **argv) {
  if (argc < 2) {
    fputs("usage: ltowatch-compile COMPILER ARGUMENT...\n", stderr);
    return 2;
  }
  if (compile_with_pch(CONST_STRV(argv + 1),
                       g_strcmp0(g_getenv(PCH_FORMAT_VARIABLE), "clang") == 0))
    return 0;
  execvp(argv[1], argv + 1);
  perror(argv[1]);
  return 127;
}
