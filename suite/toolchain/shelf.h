// The toolchain store: a folder of built toolchains, which several hosts may read and write at
// once. An entry is KEY/ with toolchain.tar.zst and its checksum, and appears by one rename.
// Programs run from an unpacked copy in the cache. An entry or a copy is in use while its file
// `lock` is locked, and its time of change is its last use.
#pragma once

#include "results/support/files.h"

// The file in each toolchain that says what its build read.
#define SHELF_READS "ltowatch-reads"

// Adds `paths`, which are relative to `folder`. An entry that is there already stays.
gboolean shelf_put(const char *shelf, const char *key, const char *folder, const char *const *paths,
                   GError **error);
gboolean shelf_has(const char *shelf, const char *copies, const char *key);
// Makes `copies`/KEY hold the toolchain, and adds to `locks` what keeps it there. Sets `is_found`
// to FALSE where there is no such entry, or a damaged one, which it removes.
gboolean shelf_take(const char *shelf, const char *copies, const char *key, GPtrArray *locks,
                    gboolean *is_found, GError **error);

typedef struct {
  guint kept, removed;
  double kept_bytes, removed_bytes;
} ShelfTally;

// Removes the least recently used entries, or copies, that are not in use until the rest fit.
ShelfTally shelf_trim(const char *folder, double cap_bytes);
