// Finds passes and functions in the source text of a commit. It needs no build tree and no debug
// information, and leads to the header for a function that is defined in one.
#pragma once

#include "bisect/definitions.h"
#include "bisect/history.h"
#include "bisect/reads.h"

// The paths are interned. Reads each file of `reads` once, however many names there are: under a
// second for LLVM.
gboolean origins_find(History *history, const char *commit, const Reads *reads, Origin *origins,
                      guint count, GError **error);
