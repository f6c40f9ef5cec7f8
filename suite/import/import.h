// Makes a workload in the home from a user's own link or compile. It appears whole or not at all.
#pragma once

#include "corpora/import/draft.h"
#include "suite/context.h"

typedef struct {
  const char *file;
  const char *name;
  const char *const *flags;   // for compiles; may be empty
  const char *const *link;    // a project's link line, or one file's lld options; may be empty
  const char *const *command; // the words after `--`: whichever of those two the file calls for
  const char *link_directory; // or NULL
  guint oldest_lld;           // or 0
  gboolean replaces;
} ImportRequest;

// The draft that comes back lies in its final folder. A name that is taken is an error, unless
// the same import made it, or `replaces` is set and another import did.
Draft *import_run(Context *context, const ImportRequest *request, GError **error);
