// Plans the precompiled headers (PCHs) of a configured build directory.
//
// The PCHs form a tree, in which each one extends its parent. A translation unit gets a PCH only if
// it includes every header in it. So it sees no extra declaration, its dependency file lists what
// it would list without the PCH, and an edited header invalidates only PCHs whose users must be
// recompiled anyway. ltowatch-compile (compile_wrapper.c) builds them on demand.
#pragma once

#include "suite/source/ninja_graph.h"

// In the build directory. It holds ID.h for each PCH, and the index.
#define PCH_DIRECTORY "ltowatch-pch"
// A line for each object file: its path in the build directory, a tab, and the IDs of its PCHs from
// the root down, separated by spaces.
#define PCH_INDEX PCH_DIRECTORY "/index"
// The environment variable that tells ltowatch-compile the compiler's kind: "clang" or "gcc".
#define PCH_FORMAT_VARIABLE "PCH_FORMAT"

// Writes the plan for the object files (BuildFile) in `objects`, and removes PCHs that it no longer
// uses. `tree` is the real path of the directory that holds source/ and build/.
[[nodiscard]] bool pch_plan_write(const char *tree, const GPtrArray *objects, bool is_clang,
                                  GError **error);
