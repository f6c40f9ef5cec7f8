// Joins a link line to a compilation database: each object that the database can make gives way to
// its source, so that both kinds of LTO can be had however the project was built.
#pragma once

#include "corpora/import/compile_commands.h"
#include "corpora/import/unit.h"

typedef struct {
  const CompileCommands *commands;
  const char *directory;          // where the link runs
  const char *const *extra_flags; // added to every compile
  Draft *draft;                   // hears of removed flags, and of what is taken as built
  GPtrArray *units;               // of Unit: filled in
} Project;

// The line with our objects in place of the project's, also of those in its static libraries.
// Whatever else it names is taken as it was built. Empties `line`.
GPtrArray *project_substitute(const Project *project, GPtrArray *line, GError **error);
