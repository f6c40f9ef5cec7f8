#include "suite/build/host_compiler.h"

#include "results/support/text.h"
#include "suite/process/process.h"

#include <sys/utsname.h>

// The versions to look for as clang++-N. Clang 11 added -fpch-instantiate-templates.
static constexpr int MIN_CLANG_MAJOR = 11;
static constexpr int MAX_CLANG_MAJOR = 99;

void host_compiler_free(HostCompiler *compiler) {
  if (!compiler)
    return;
  g_free(compiler->c);
  g_free(compiler->cxx);
  g_free(compiler->id);
  g_free(compiler);
}

static const char *get_requested_compiler(const char *const *cmake_arguments, const char *language,
                                          const char *variable) {
  const char *name = g_getenv(variable);
  g_autofree char *pattern = g_strdup_printf("^-DCMAKE_%s_COMPILER(:\\w+)?=", language);
  for (; *cmake_arguments; cmake_arguments++)
    if (g_regex_match_simple(pattern, *cmake_arguments, 0, 0))
      name = strchr(*cmake_arguments, '=') + 1;
  return name && *name ? name : nullptr;
}

// A clang can be installed without the headers of a C++ library, or pick a GCC that lacks them.
static bool is_usable_clang(const char *name) {
  g_autofree char *path = g_find_program_in_path(name);
  g_autofree char *output =
      path ? process_run(&(Launch){STRV(path, "-x", "c++", "-fsyntax-only", "-"),
                                   .input = "#include <cstddef>\n"},
                         nullptr)
           : nullptr;
  return output != nullptr;
}

// The suffix of the clang to use, such as "-22" or ""; nullptr if there is none. Clang compiles
// LLVM faster than GCC, and far faster with precompiled headers.
static char *find_clang_suffix(void) {
  for (int major = MAX_CLANG_MAJOR; major >= MIN_CLANG_MAJOR; major--) {
    g_autofree char *name = g_strdup_printf("clang++-%d", major);
    if (is_usable_clang(name))
      return g_strdup(name + strlen("clang++"));
  }
  return is_usable_clang("clang++") ? g_strdup("") : nullptr;
}

HostCompiler *host_compiler_choose(const char *const *cmake_arguments, GError **error) {
  const char *c = get_requested_compiler(cmake_arguments, "C", "CC");
  const char *cxx = get_requested_compiler(cmake_arguments, "CXX", "CXX");
  // A user who names only one compiler expects the system's default for the other.
  g_autofree char *suffix = c || cxx ? nullptr : find_clang_suffix();
  g_autofree char *default_c = suffix ? g_strconcat("clang", suffix, nullptr) : g_strdup("cc");
  g_autofree char *default_cxx = suffix ? g_strconcat("clang++", suffix, nullptr) : g_strdup("c++");
  g_autoptr(HostCompiler) compiler = g_new0(HostCompiler, 1);
  if (!(compiler->c = process_find_tool(c ? c : default_c, "clang", error)) ||
      !(compiler->cxx = process_find_tool(cxx ? cxx : default_cxx, "clang", error)) ||
      !(compiler->id = host_compiler_identify(compiler->c, compiler->cxx, error)))
    return nullptr;
  return g_steal_pointer(&compiler);
}

char *host_compiler_identify(const char *c, const char *cxx, GError **error) {
  g_autoptr(GString) id = g_string_new(nullptr);
  for (const char *const *path = STRV(c, cxx); *path; path++) {
    g_autofree char *version = process_run(&(Launch){.argv = STRV(*path, "--version")}, error);
    if (!version)
      return nullptr;
    g_string_append_printf(id, "%.*s; ", (int)strcspn(version, "\n"), version);
  }
  struct utsname system;
  uname(&system);
  return g_strconcat(id->str, system.machine, nullptr);
}

bool host_compiler_is_clang(const char *id) {
  return g_regex_match_simple("; [^;]*clang version [^;]*; [^;]*$", id, G_REGEX_RAW, 0);
}
