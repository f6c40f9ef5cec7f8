// The dependency graph of a finished build, read straight from the files that CMake and Ninja
// leave. Asking Ninja would take seconds, since it prints every header of every object as text.
#pragma once

#include <glib.h>

typedef enum {
  MADE_BY_NOTHING,
  MADE_BY_COMPILER,
  MADE_BY_GENERATOR,
  MADE_BY_LINKER,
  MADE_BY_ALIAS
} Maker;

typedef struct {
  char *path;  // absolute, with no `..`
  guint index; // from 0 to the number of files
  Maker maker;
  GPtrArray *inputs; // of BuildFile, less those that only set the order; NULL for a source
  GPtrArray *order_only_inputs;
  // Of an object file, in shell syntax; else NULL:
  char *flags; // the compiler's options, other than the following
  char *include_options;
} BuildFile;

typedef struct NinjaGraph NinjaGraph;

NinjaGraph *ninja_graph_read(const char *folder, GError **error);
void ninja_graph_free(NinjaGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NinjaGraph, ninja_graph_free)

// A file or target, by a path that is absolute or relative to the folder. It is added if need be.
BuildFile *ninja_graph_file(NinjaGraph *graph, const char *path);
// The object files (BuildFile) that building `targets` needs, including those of generators.
GPtrArray *ninja_graph_list_objects(NinjaGraph *graph, const char *const *targets);
guint ninja_graph_size(const NinjaGraph *graph);
