// Chooses the C and C++ compilers that build revisions.
#pragma once

#include <glib.h>

typedef struct {
  char *c, *cxx; // paths
  char *id;      // both version lines, and the host's architecture
} HostCompiler;

void host_compiler_free(HostCompiler *compiler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostCompiler, host_compiler_free)

// In order of precedence: CMAKE_C_COMPILER and CMAKE_CXX_COMPILER in `cmake_arguments`; CC and CXX;
// the newest clang on the PATH that finds the C++ library; cc and c++.
[[nodiscard]] HostCompiler *host_compiler_choose(const char *const *cmake_arguments,
                                                 GError **error);
// HostCompiler.id for two paths.
[[nodiscard]] char *host_compiler_identify(const char *c, const char *cxx, GError **error);
// Whether the C++ compiler of a HostCompiler.id is clang.
bool host_compiler_is_clang(const char *id);
