// Opens and closes the records of `nightly --toolchains`. A record names its toolchains, and stores
// their IDs to tell when a release or a directory was replaced in place.
#pragma once

#include "suite/drivers/nightly/night.h"
#include "suite/drivers/toolchain_series.h"

typedef struct {
  Night *night;
  const ToolchainSeries *series;
  const Landmark *landmarks; // one for each toolchain
  guint input_index;
} SeriesCase;

// Updates and saves the case's records, given the comparisons up to toolchain `index`.
[[nodiscard]] bool series_records_update(const SeriesCase *series_case, guint index,
                                         GError **error);
// Gives the records of the night's findings their steps from the night's bisections.
[[nodiscard]] bool series_records_add_steps(Night *night, GError **error);
