// A night on a branch: fetch, build, measure, judge and bisect.
#pragma once

#include "suite/drivers/nightly/night.h"

typedef struct {
  const char *branch;
  const char *anchor; // a revision, or NULL
  const char *since;  // a revision from which to fill in the history, or NULL
  guint every;        // commits between those filled in
} BranchOrder;

// A night that fails or runs out of time is recorded as such, and the error is one of its troubles.
// FALSE means that the order itself is wrong, or that the store cannot be written.
gboolean night_on_branch(Night *night, const BranchOrder *order, GError **error);
