// Folders of inputs in the cache, which appear whole or not at all. Open each, fill those that are
// not ready and give them their commands, then finish them together. A miss takes the cache's one
// lock, so a second ltowatch waits for the first one's work instead of repeating it.
#pragma once

#include "results/support/files.h"
#include "suite/context.h"

typedef struct {
  char *workload;
  char *path;
  char *part;          // where it is being filled; NULL once it is ready
  GPtrArray *commands; // of char **: they may run in any order, and write into `part`
  char *workplace;     // where they run; NULL: in `part`
  char **files;        // once it is ready
  char *digest;        // of their contents, once it is ready
} CacheEntry;

typedef struct {
  Progress *progress;
  char *root;
  char *digests; // for file_list_digest()
  Lock *lock;
  GPtrArray *entries;
} InputCache;

InputCache *input_cache_new(Context *context, GError **error);
void input_cache_free(InputCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InputCache, input_cache_free)

// The entry belongs to the cache. `is_new` tells the caller to fill it: it is neither ready nor
// being filled for another case. A damaged entry is new again.
CacheEntry *input_cache_open(InputCache *cache, const char *workload, const char *key,
                             gboolean *is_new, GError **error);
// Runs all commands, a core each. Each entry is kept as soon as its own are done.
gboolean input_cache_finish(InputCache *cache, GError **error);
