// Compares each toolchain of a list with its predecessor, for `bisect --toolchains` and `nightly
// --toolchains`. Releases both regress and improve, so there is no binary search. A toolchain that
// fails on an input is skipped for that input: the next one is compared with the last that worked.
#pragma once

#include "suite/measure/measure.h"

// The result for one toolchain and one input.
typedef struct {
  guint base_index; // the toolchain on the old side of `comparison`
  const Comparison *comparison;
} SeriesEntry;

typedef struct {
  const GPtrArray *toolchains; // of Toolchain, oldest first; at least two
  const GPtrArray *inputs;     // of Input
  MeasureRequest options;      // copied into each request; its sides are ignored
  // Returns a comparison for each MeasureRequest. The comparisons must outlive the series.
  Comparison *const *(*measure)(GArray *requests, gpointer data, GError **error);
  // Optional. Called for each index from 1, in order, as soon as its entries are final.
  bool (*on_compared)(guint index, gpointer data, GError **error);
  gpointer data;
  SeriesEntry *entries; // allocated by toolchain_series_compare()
} ToolchainSeries;

void toolchain_series_clear(ToolchainSeries *series);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ToolchainSeries, toolchain_series_clear)

[[nodiscard]] bool toolchain_series_compare(Context *context, ToolchainSeries *series,
                                            GError **error);

// `index` is at least 1.
const SeriesEntry *toolchain_series_get_entry(const ToolchainSeries *series, guint input_index,
                                              guint index);
// The change from toolchain `from` to the later toolchain `to`: the product of the comparisons
// between them. Its ratio is NAN unless valid comparisons connect the two. It owns no memory.
Change toolchain_series_get_change(const ToolchainSeries *series, guint input_index,
                                   const char *metric, guint from, guint to);
// Whether `since_baseline` shows that a regression of `regression_ratio` is gone. The square root
// keeps a regression just above the threshold from being fixed by a value just below it.
bool is_regression_recovered(const Change *since_baseline, double regression_ratio);
