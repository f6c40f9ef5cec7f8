// The flags of a clang or gcc command, sorted by the step that needs them. A flag that is not known
// to be safe is removed.
#pragma once

#include "corpora/import/removals.h"

// Each array holds words and ends with NULL. On a command line, follow `compile` with a harmless
// flag: should its last one take a value after all, it must not part another flag from its own.
typedef struct {
  GPtrArray *compile;    // shape the code; every step gets them
  GPtrArray *llvm;       // each behind -mllvm
  GPtrArray *reads;      // the same, but each is `FLAG=PATH` of a file to read
  GPtrArray *preprocess; // of no use once the source is preprocessed
  GPtrArray *link;       // with the inputs among them, each behind -Xlinker
  GPtrArray *inputs;
  char *language; // from -x; or NULL
  char *output;   // from -o; or NULL
  char *target;   // from --target; or NULL
} ClangFlags;

// `words` hold neither the program nor a response file.
ClangFlags *clang_flags_parse(const char *const *words, Removals *removals, GError **error);
void clang_flags_free(ClangFlags *flags);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClangFlags, clang_flags_free)
