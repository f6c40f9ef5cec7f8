// Turns manifests into cases.
#pragma once

#include "corpora/case.h"

#define MANIFEST_FILE "manifest.ini"
// `import` writes this file, and starts `why` with this prefix. Either marks a workload as
// imported.
#define IMPORT_REMOVALS_FILE "removed.txt"
#define IMPORT_REMOVALS_HEADING "Options that the import removed:"
#define IMPORT_WHY_PREFIX "Imported from "

typedef struct {
  char *name; // the folder's
  char *folder;
  char *path;
  char *like; // the workload that it starts from, or NULL
  GKeyFile *ini;
} Manifest;

Manifest *manifest_read(const char *folder, GError **error);
void manifest_free(Manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Manifest, manifest_free)

// Also for a directory whose manifest is damaged.
bool manifest_is_imported(const char *directory);

// Adds a workload's cases to `cases`. `lineage` holds its manifest last, after the one that it is
// like, and so on.
gboolean manifest_add_cases(const GPtrArray *lineage, GPtrArray *cases, GError **error);
