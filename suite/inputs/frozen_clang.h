// The one clang that makes a case's objects for every toolchain under test. Bitcode reads forward
// only, so by default it is the oldest installed.
#pragma once

#include "suite/context.h"

typedef struct {
  char *path;
  guint major;
} FrozenClang;

// --clang, else the oldest release of at least `min_major`, else the clang on the PATH.
gboolean frozen_clang_find(Context *context, guint min_major, FrozenClang *clang, GError **error);
