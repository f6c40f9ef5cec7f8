// Archives, and the link that `ld.lld --reproduce` records in one.
#pragma once

#include "corpora/import/draft.h"

// A tar in a zip, say, or a compressed .ll file, is two deep.
enum { IMPORT_LIMIT_NESTING = 3 };

// Takes a file out of its archives and compression, in the folder `scratch`. Returns the folder
// that holds a response.txt, or else the one file inside; a plain file is returned as it is.
char *reproduce_unwrap(const char *path, const char *scratch, GError **error);
// Makes such a folder the draft's root/.
gboolean reproduce_take_root(Draft *draft, const char *folder, GError **error);
// The same, and makes its link the draft's.
gboolean reproduce_import(Draft *draft, const char *folder, GError **error);
