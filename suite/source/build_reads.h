// Learns what a finished build read, for bisect/reads.h.
#pragma once

#include <glib.h>

// Writes to `path` the files under `tree`/source that Ninja's `targets` in `tree`/build depend on.
gboolean build_reads_write(const char *tree, const char *const *targets, const char *path,
                           GError **error);
