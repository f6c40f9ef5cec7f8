// Comparisons with their raw samples, and what they have shown of each host's noise.
#pragma once

#include "results/comparison.h"
#include "results/store/store.h"

// Sets the comparison's id. `reuse_key` may be NULL.
gboolean store_add_comparison(Store *store, Comparison *comparison, const char *reuse_key,
                              GError **error);
Comparison *store_get_comparison(Store *store, gint64 id, GError **error);
// The id of the newest comparison with this key, or 0.
gboolean store_find_comparison(Store *store, const char *reuse_key, gint64 *id, GError **error);

// Folds in a standard deviation seen with `freedom` degrees of freedom. Old sightings fade.
gboolean store_add_noise(Store *store, const char *host, Method method, double noise,
                         double freedom, GError **error);
// {HOST: {METHOD: standard deviation}}, for the hosts on which enough was seen.
cJSON *store_get_noise(Store *store, GError **error);
