// Finds workloads: each is a folder with a manifest.ini, and takes the folder's name.
#pragma once

#include "corpora/case.h"

// The cases (Case) of all workloads under `roots`, by workload name. A root is a folder of
// workloads or one workload; a missing one holds none. A faulty manifest, or one name twice, is an
// error.
GPtrArray *workloads_read(const char *const *roots, GError **error);

// Fails on a name that cannot stand for a workload, a mode or a counter.
gboolean workload_name_check(const char *name, GError **error);
