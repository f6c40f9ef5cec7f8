// Makes the files of one case, in two cache entries that other cases may share. The first holds the
// workload's own files, generated ones and what its [prepare] commands write. The second holds the
// objects that the frozen clang makes of those, beside the other files that the link reads.
#pragma once

#include "corpora/case.h"
#include "suite/inputs/frozen_clang.h"
#include "suite/inputs/input_cache.h"

typedef struct {
  const Case *a_case;
  guint size;
  const char *llvm_source; // or NULL
  bool is_sandboxed;
  FrozenClang clang; // its path is NULL where nothing is compiled beforehand

  CacheEntry *entry; // the latest one opened
  char **sources;
  char **objects;    // one for each source, where there is a clang
  char **ready_made; // what else the command reads
} Preparation;

void preparation_clear(Preparation *preparation);

// Call them in this order, each followed by input_cache_finish().
gboolean preparation_open_sources(Preparation *preparation, InputCache *cache, GError **error);
gboolean preparation_open_objects(Preparation *preparation, InputCache *cache, GError **error);
