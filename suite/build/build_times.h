// The costs that earlier builds measured, for estimates. There is a file for each compiler.
#pragma once

#include "results/support/json.h"

// The document has:
//   files           for each source path: [CPU seconds to compile it, size in bytes]
//   cold_seconds    the time of a build in a new tree, less its compiles
//   warm_seconds    the same in a configured tree
//   tree_bytes      of the largest build tree
//   toolchain_bytes of the largest stored toolchain
// A missing or damaged file gives an empty document.
cJSON *build_times_read(const char *path);

typedef struct {
  const char *tree;         // the real path of the directory that holds source/ and build/
  const GPtrArray *objects; // of BuildFile: all that the targets need
  char **compiled_sources;  // the paths that ccache missed, as the compiler was given them
  bool is_cold;
  guint job_count;
  double seconds;
  double ninja_cpu_seconds; // with all that it started
  double toolchain_bytes;
} FinishedBuild;

// Merges a build's times into the file. A failure only leaves later estimates less exact.
void build_times_record(const char *path, const FinishedBuild *build);
