// The imports that need clang or lld: one source or bitcode file, and a whole project.
#pragma once

#include "suite/import/import.h"

typedef struct {
  Context *context;
  const ImportRequest *request;
  Draft *draft;
  const char *scratch;
} Import;

// Confines a command that reads the imported files, unless --no-sandbox is given: it may write only
// to the import's scratch directory, and read that and `readable_paths`.
[[nodiscard]] char **import_confine_command(const Import *import, const char *const *argv,
                                            const char *const *readable_paths, GError **error);

// `path` is the request's file, out of any archive.
gboolean import_file(const Import *import, const char *path, GError **error);
gboolean import_project(const Import *import, const char *path, GError **error);
