// Every case that is known here, whether or not it can be prepared.
#pragma once

#include "corpora/case.h"
#include "suite/context.h"

// The cases (Case) of the shipped workloads, of --workload-path, and of workloads/ in the home.
GPtrArray *workloads_find(Context *context, GError **error);
// Those of `all` that a glob matches, in the order of the globs. A glob with no slash names
// workloads. One that matches nothing is an error.
GPtrArray *cases_matching(const GPtrArray *all, const char *const *globs, GError **error);
// Why the case cannot be prepared here, with the way to mend that; or NULL.
char *case_unavailable(Context *context, const Case *a_case);
