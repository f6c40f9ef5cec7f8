// Takes one function out of a case's bitcode, with llvm-extract.
#pragma once

#include "suite/measure/measure.h"

// Writes it to `path` as text IR, with declarations of all it uses. `symbol` is as traces have it.
gboolean extract_function(Side side, const char *symbol, const char *path, GError **error);
