// The headers that a translation unit is certain to include through preambles (preamble.h), found
// without running the preprocessor. Generated headers are excluded, since they may not exist yet.
#pragma once

#include "bisect/reads.h"

typedef struct {
  guint index;    // in the graph's list of headers
  char *spelling; // for an #include directive: "\"/absolute/path.h\"" or "<vector>"
  double weight;  // estimated parsing cost, in bytes of source
  Steps *closure; // indices of this header and of all that it includes
} Header;

typedef struct IncludeGraph IncludeGraph;

// Only headers below `source_directory`, and system headers, enter the graph.
IncludeGraph *include_graph_new(const char *source_directory);
void include_graph_free(IncludeGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IncludeGraph, include_graph_free)

// The Headers of the translation unit `path`, in the order of their first inclusion. `directories`
// is its -I search path.
GPtrArray *include_graph_scan(IncludeGraph *graph, const char *path,
                              const char *const *directories);
// Every Header seen so far, by index.
const GPtrArray *include_graph_get_headers(const IncludeGraph *graph);
