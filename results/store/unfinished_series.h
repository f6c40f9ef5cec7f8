// The `nightly --toolchains` runs that were started and did not finish. The same command continues
// such a run under its UUID, and so reuses its comparisons and records no toolchain twice.
#pragma once

#include "results/store/store.h"

// Returns the UUID of the unfinished run with this `key`, which is added if there is none.
[[nodiscard]] char *unfinished_series_begin(Store *store, const char *key, GError **error);
[[nodiscard]] bool unfinished_series_remove(Store *store, const char *uuid, GError **error);
