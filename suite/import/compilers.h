// Brings sources into a draft with the oldest clang that reads them all, so that their bitcode
// suits the most linkers. The compiler that their own commands name is never run.
#pragma once

#include "suite/import/sources.h"

// Sets the draft's `min_clang` and `sources`, and its triple if it has none: the clang's own, since
// that is what flags with no --target mean.
gboolean compilers_take(const Import *import, const GPtrArray *units, GError **error);
// What a command that may fail writes to standard error.
char *compilers_complaints(const char *const *argv, const char *directory, GError **error);
