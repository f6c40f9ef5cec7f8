// Builds a branch's tip, or the nearest commit before it that builds.
#pragma once

#include "suite/toolchain/toolchain.h"

typedef struct {
  Toolchain *toolchain;      // NULL where none was found
  char *breakage;            // which commit broke the build, and how; NULL where the tip builds
  char *first_broken_commit; // that commit
} Nearest;

void nearest_clear(Nearest *nearest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Nearest, nearest_clear)

// Goes back along first parents, no further than `floor`, which may be NULL.
gboolean nearest_build(Context *context, const char *tip, const char *floor, const Needs *needs,
                       Nearest *nearest, GError **error);
