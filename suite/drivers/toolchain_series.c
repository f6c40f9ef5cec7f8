#include "suite/drivers/toolchain_series.h"

#include "suite/drivers/comparison_validity.h"
#include "suite/engine/engine.h"

#include <math.h>

void toolchain_series_clear(ToolchainSeries *series) {
  g_clear_pointer(&series->entries, g_free);
}

static SeriesEntry *get_entry(const ToolchainSeries *series, guint input_index, guint index) {
  return &series->entries[index * series->inputs->len + input_index];
}

const SeriesEntry *toolchain_series_get_entry(const ToolchainSeries *series, guint input_index,
                                              guint index) {
  return get_entry(series, input_index, index);
}

static bool is_usable(const Toolchain *toolchain, const Input *input, const ComparisonSide *side) {
  return is_side_valid(side) && (!input->tool || toolchain_has(toolchain, input->tool));
}

// The toolchain to compare `index` with. The entry before `index` must be final.
static guint select_base_index(const ToolchainSeries *series, guint input_index, guint index) {
  if (index == 1)
    return 0;
  const SeriesEntry *previous = get_entry(series, input_index, index - 1);
  const Input *input = series->inputs->pdata[input_index];
  bool is_skipped =
      is_usable(series->toolchains->pdata[previous->base_index], input,
                &previous->comparison->old) &&
      !is_usable(series->toolchains->pdata[index - 1], input, &previous->comparison->new);
  return is_skipped ? previous->base_index : index - 1;
}

// Makes the entries of `first` final. Those after it, up to `end`, are measured in the same batch
// on the assumption that no toolchain is skipped.
static bool compare_batch(ToolchainSeries *series, guint first, guint end, guint batch_count,
                          GError **error) {
  g_autoptr(GArray) requests = g_array_new(false, false, sizeof(MeasureRequest));
  g_autoptr(GPtrArray) pending_entries = g_ptr_array_new();
  for (guint index = first; index < end; index++)
    for (guint i = 0; i < series->inputs->len; i++) {
      SeriesEntry *entry = get_entry(series, i, index);
      guint base_index = index == first ? select_base_index(series, i, index) : index - 1;
      if (entry->comparison && entry->base_index == base_index)
        continue;
      entry->base_index = base_index;
      MeasureRequest request = series->options;
      request.old = (Side){series->toolchains->pdata[base_index], series->inputs->pdata[i]};
      request.new = (Side){series->toolchains->pdata[index], series->inputs->pdata[i]};
      request.batch_count = batch_count;
      g_array_append_val(requests, request);
      g_ptr_array_add(pending_entries, entry);
    }
  if (requests->len == 0)
    return true;
  Comparison *const *comparisons = series->measure(requests, series->data, error);
  for (guint i = 0; comparisons && i < pending_entries->len; i++)
    ((SeriesEntry *)pending_entries->pdata[i])->comparison = comparisons[i];
  return comparisons != nullptr;
}

bool toolchain_series_compare(Context *context, ToolchainSeries *series, GError **error) {
  guint count = series->toolchains->len, input_count = MAX(series->inputs->len, 1);
  series->entries = g_new0(SeriesEntry, count * input_count);
  // A batch has just enough toolchains to occupy the engine, so that results are reported early.
  guint batch_size = MAX((engine_width(context) + input_count - 1) / input_count, 1);
  guint batch_count = (count - 2) / batch_size + 1;
  for (guint index = 1; index < count; index++) {
    guint end = (index - 1) % batch_size == 0 ? MIN(index + batch_size, count) : index + 1;
    if (!compare_batch(series, index, end, batch_count, error) ||
        (series->on_compared && !series->on_compared(index, series->data, error)))
      return false;
  }
  return true;
}

static Verdict judge_interval(const Change *change) {
  double limit = 1 + change->threshold;
  if (change->low > limit)
    return VERDICT_REGRESSED;
  if (change->high < 1 / limit)
    return VERDICT_IMPROVED;
  return change->high <= limit && change->low >= 1 / limit ? VERDICT_UNCHANGED
                                                           : VERDICT_INCONCLUSIVE;
}

Change toolchain_series_get_change(const ToolchainSeries *series, guint input_index,
                                   const char *metric, guint from, guint to) {
  const SeriesEntry *last = get_entry(series, input_index, to);
  const Change *last_change = comparison_change(last->comparison, metric);
  if (last_change && last->base_index == from && is_comparison_valid(last->comparison))
    return *last_change;
  Change total = last_change ? *last_change : (Change){.verdict = VERDICT_NOT_CHECKED};
  // The errors of the comparisons are independent, so the intervals add in quadrature.
  double ratio = 1, lower_width = 0, upper_width = 0;
  guint index = to;
  while (index > from) {
    const SeriesEntry *entry = get_entry(series, input_index, index);
    const Change *change = comparison_change(entry->comparison, metric);
    if (!change || !is_comparison_valid(entry->comparison))
      break;
    ratio *= change->ratio;
    lower_width = hypot(lower_width, log(change->ratio / change->low));
    upper_width = hypot(upper_width, log(change->high / change->ratio));
    total.is_at_least |= change->is_at_least;
    index = entry->base_index;
  }
  total.ratio = index == from ? ratio : NAN;
  total.low = total.ratio / exp(lower_width);
  total.high = total.ratio * exp(upper_width);
  if (total.verdict != VERDICT_FAILED && total.verdict != VERDICT_NOT_CHECKED)
    total.verdict = judge_interval(&total);
  return total;
}

bool is_regression_recovered(const Change *since_baseline, double regression_ratio) {
  return since_baseline->ratio <= fmin(1 + since_baseline->threshold, sqrt(regression_ratio));
}
