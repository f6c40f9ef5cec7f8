// Bisects along first parents for the commit at which a case or the build started or stopped
// failing. A probe passes or fails, so this is a plain binary search.
#pragma once

#include "suite/drivers/nightly/night.h"

// Searches for the culprit of an open failure record or, with `is_fix_pending`, for its fix, and
// saves the record. A failure that does not reproduce is dismissed.
[[nodiscard]] bool failure_search_run(Night *night, Regression *record, GError **error);
