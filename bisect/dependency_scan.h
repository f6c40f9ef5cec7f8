// Predicts what the build of a commit reads, for plans made before it is configured. The compiled
// files follow from LLVM's directory layout, and their dependencies from their #include directives.
#pragma once

#include "bisect/history.h"
#include "bisect/reads.h"

typedef struct {
  const char *const *projects;     // LLVM_ENABLE_PROJECTS
  const char *const *targets;      // LLVM_TARGETS_TO_BUILD
  const char *const *tools;        // Ninja's targets
  const char *const *unused_ports; // of lld: "COFF", "MachO", "MinGW", "Wasm"
} BuildScope;

typedef struct {
  char *path;
  double bytes;
} SourceFile;

// Fills the empty `reads`, and returns the compiled files (SourceFile), indexed by step number.
[[nodiscard]] GArray *scan_dependencies(History *history, const char *commit,
                                        const BuildScope *scope, Reads *reads, GError **error);
// The steps of `reads` that the differences between two commits rerun.
[[nodiscard]] Steps *find_changed_steps(History *history, const char *old, const char *new,
                                        const Reads *reads, GError **error);
