// Turns the comparisons of a toolchain series into bisections.
#include "results/support/error.h"
#include "suite/drivers/bisect/inquiry.h"
#include "suite/drivers/bisect/removed_share.h"
#include "suite/drivers/comparison_validity.h"
#include "suite/drivers/toolchain_series.h"

#include <math.h>

typedef struct {
  Inquiry *inquiry;
  const char *const *names;
  const ToolchainSeries *series;
  GPtrArray *comparisons; // owns those of `series`
  guint last_index;
  guint input_index; // the input that is being judged
} SeriesSearch;

static Comparison *const *measure_requests(GArray *requests, gpointer data, GError **error) {
  SeriesSearch *search = data;
  GPtrArray *comparisons =
      inquiry_compare(search->inquiry, (MeasureRequest *)requests->data, requests->len, error);
  if (!comparisons)
    return nullptr;
  guint first = search->comparisons->len;
  g_ptr_array_extend_and_steal(search->comparisons, comparisons);
  return (Comparison *const *)search->comparisons->pdata + first;
}

static const SeriesEntry *get_entry(const SeriesSearch *search, guint index) {
  return toolchain_series_get_entry(search->series, search->input_index, index);
}

static Change get_change(const SeriesSearch *search, const char *metric, guint from, guint to) {
  return toolchain_series_get_change(search->series, search->input_index, metric, from, to);
}

static Revision *create_revision(const SeriesSearch *search, guint index) {
  return revision_new(search->names[index], nullptr, nullptr, 0);
}

// Finds the largest regression that toolchain `index` still has, and sets `*baseline_index` to the
// toolchain before it. Returns the highest ratio to that baseline up to `index`; NAN for none.
static double find_unfixed_regression(const SeriesSearch *search, const char *metric, guint index,
                                      guint *baseline_index) {
  double largest_ratio = 1, peak_ratio = NAN;
  for (guint i = 1; i <= index; i++) {
    guint base_index = get_entry(search, i)->base_index;
    Change change = get_change(search, metric, base_index, i);
    if (change.verdict == VERDICT_REGRESSED && change.ratio > largest_ratio &&
        get_change(search, metric, base_index, index).verdict == VERDICT_REGRESSED) {
      largest_ratio = change.ratio;
      *baseline_index = base_index;
    }
  }
  for (guint i = index; largest_ratio > 1 && i > *baseline_index; i--)
    peak_ratio = fmax(peak_ratio, get_change(search, metric, *baseline_index, i).ratio);
  return peak_ratio;
}

static void set_removed_share(const SeriesSearch *search, const char *metric, Step *step) {
  guint base_index = get_entry(search, step->position)->base_index, baseline_index = 0;
  double peak_ratio = find_unfixed_regression(search, metric, base_index, &baseline_index);
  if (isnan(peak_ratio))
    return;
  Change before = get_change(search, metric, baseline_index, base_index);
  Change after = get_change(search, metric, baseline_index, step->position);
  step_set_removed_share(step, search->names[baseline_index], peak_ratio, before.ratio, &after);
}

static void note_unfixed_regression(const SeriesSearch *search, Bisection *bisection) {
  guint baseline_index = 0;
  if (isnan(
          find_unfixed_regression(search, bisection->metric, search->last_index, &baseline_index)))
    return;
  Change remaining = get_change(search, bisection->metric, baseline_index, search->last_index);
  bisection_note(bisection, "The regression since %s is not fixed: %s is still %s against it.",
                 search->names[baseline_index], search->names[search->last_index],
                 text_ratio(remaining.ratio).text);
}

static void add_step(const SeriesSearch *search, guint index, const Change *change,
                     Bisection *bisection) {
  guint base_index = get_entry(search, index)->base_index;
  Step *step = step_new();
  for (guint i = base_index + 1; i <= index; i++)
    g_ptr_array_add(step->candidates, create_revision(search, i));
  step->culprit = step->candidates->len == 1 ? create_revision(search, index) : nullptr;
  step->position = index;
  step->ratio = change->ratio;
  step->low = change->low;
  step->high = change->high;
  step->is_at_least = change->is_at_least;
  step->before = g_strdup(search->names[base_index]);
  step->after = g_strdup(search->names[index]);
  if (bisection->is_for_fix)
    set_removed_share(search, bisection->metric, step);
  g_ptr_array_add(bisection->steps, step);
  bisection->verdict = MAX(bisection->verdict, step->culprit ? BISECTION_FOUND : BISECTION_RANGE);
}

static void add_probe(const SeriesSearch *search, guint index, Bisection *bisection) {
  Change total = index ? get_change(search, bisection->metric, 0, index)
                       : (Change){.ratio = 1, .low = 1, .high = 1};
  Probe probe = {.kind = PROBE_COMMIT,
                 .position = index,
                 .revision = create_revision(search, index),
                 .ratio = total.ratio,
                 .low = total.low,
                 .high = total.high,
                 .failure =
                     index ? g_strdup(get_entry(search, index)->comparison->new.failure) : nullptr};
  g_ptr_array_add(bisection->probes, g_memdup2(&probe, sizeof probe));
}

static void judge_entry(const SeriesSearch *search, guint index, Bisection *bisection) {
  const SeriesEntry *entry = get_entry(search, index);
  const Change *change = comparison_change(entry->comparison, bisection->metric);
  if (!change)
    return;
  const char *from = search->names[entry->base_index], *to = search->names[index];
  bool has_ratio = is_comparison_valid(entry->comparison) && !isnan(change->ratio);
  bool is_bridged =
      index < search->last_index && get_entry(search, index + 1)->base_index == entry->base_index;
  bool is_undecided = has_ratio ? inquiry_may_be_sought(search->inquiry, change) : !is_bridged;
  if (has_ratio && inquiry_is_sought(search->inquiry, change))
    add_step(search, index, change, bisection);
  else if (!has_ratio || change->verdict == VERDICT_BROKEN)
    bisection_note(bisection, "%s to %s was not judged: %s", from, to,
                   change->note ? change->note : verdict_name(change->verdict));
  else if (is_undecided)
    bisection_note(bisection, "%s to %s is %s (%s to %s): too near the threshold to call.", from,
                   to, text_ratio(change->ratio).text, text_ratio(change->low).text,
                   text_ratio(change->high).text);
  if (is_undecided)
    bisection->verdict = MAX(bisection->verdict, BISECTION_INCONCLUSIVE);
  add_probe(search, index, bisection);
}

static void set_total(const SeriesSearch *search, Bisection *bisection) {
  Change total = get_change(search, bisection->metric, 0, search->last_index);
  bisection->ratio = total.ratio;
  bisection->low = total.low;
  bisection->high = total.high;
  bisection->is_at_least = total.is_at_least;
  double log_ratio_sum = 0;
  for (guint i = 0; i < bisection->steps->len; i++)
    log_ratio_sum += log(((const Step *)bisection->steps->pdata[i])->ratio);
  // Releases also improve, so a share is of the sum of the steps, and not of the net change.
  for (guint i = 0; i < bisection->steps->len; i++) {
    Step *step = bisection->steps->pdata[i];
    step->share = log(step->ratio) / log_ratio_sum;
  }
  if (bisection->verdict == BISECTION_NONE && inquiry_is_sought(search->inquiry, &total))
    bisection->verdict = BISECTION_DRIFT;
  if (bisection->steps->len == 0 && inquiry_is_opposite(search->inquiry, &total))
    bisection_conclude_opposite(bisection);
}

static Bisection *judge_metric(const SeriesSearch *search, const Input *input, const char *metric) {
  Bisection *bisection = inquiry_start_bisection(search->inquiry, input->name, metric);
  bisection->old = create_revision(search, 0);
  bisection->new = create_revision(search, search->last_index);
  bisection->length = bisection->relevant = search->last_index;
  add_probe(search, 0, bisection);
  for (guint index = 1; index <= search->last_index; index++)
    judge_entry(search, index, bisection);
  set_total(search, bisection);
  if (bisection->is_for_fix)
    note_unfixed_regression(search, bisection);
  return bisection;
}

// The metrics of all the comparisons, since one that failed or was cut off may lack some.
static GPtrArray *list_metrics(const SeriesSearch *search) {
  GPtrArray *metrics = g_ptr_array_new();
  for (guint index = 1; index <= search->last_index; index++) {
    const GPtrArray *changes = get_entry(search, index)->comparison->changes;
    for (guint i = 0; i < changes->len; i++) {
      char *metric = ((const Change *)changes->pdata[i])->metric;
      if (!g_ptr_array_find_with_equal_func(metrics, metric, g_str_equal, nullptr))
        g_ptr_array_add(metrics, metric);
    }
  }
  return metrics;
}

// Adds the bisections that found something, and puts the first of the others in `*unchanged`.
static bool judge_input(const SeriesSearch *search, gpointer *unchanged, GError **error) {
  const Input *input = search->inquiry->inputs->pdata[search->input_index];
  g_autoptr(GPtrArray) metrics = list_metrics(search);
  for (guint i = 0; i < metrics->len; i++) {
    g_autoptr(Bisection) bisection = judge_metric(search, input, metrics->pdata[i]);
    Change total = get_change(search, bisection->metric, 0, search->last_index);
    bool is_unchanged =
        bisection->verdict == BISECTION_NONE && !inquiry_is_opposite(search->inquiry, &total);
    if (is_unchanged && !*unchanged)
      *unchanged = g_steal_pointer(&bisection);
    else if (!is_unchanged &&
             !inquiry_add_bisection(search->inquiry, input, g_steal_pointer(&bisection), error))
      return false;
  }
  return true;
}

static bool judge_all(SeriesSearch *search, GError **error) {
  Inquiry *inquiry = search->inquiry;
  g_autoptr(GPtrArray) unchanged = g_ptr_array_new_with_free_func((GDestroyNotify)bisection_free);
  g_ptr_array_set_size(unchanged, (int)inquiry->inputs->len);
  for (search->input_index = 0; search->input_index < inquiry->inputs->len; search->input_index++)
    if (!judge_input(search, &unchanged->pdata[search->input_index], error))
      return false;
  if (!inquiry->request->known && !inquiry_check_any_ran(search->comparisons, error))
    return false;
  bool is_all_unchanged = inquiry->bisections->len == 0;
  for (guint i = 0; is_all_unchanged && i < unchanged->len; i++)
    if (unchanged->pdata[i] && !inquiry_add_bisection(inquiry, inquiry->inputs->pdata[i],
                                                      g_steal_pointer(&unchanged->pdata[i]), error))
      return false;
  return true;
}

GPtrArray *bisect_toolchains(Context *context, const char *const *names,
                             const BisectRequest *request, GError **error) {
  g_autoptr(Inquiry) inquiry = inquiry_new(context, names, request, error);
  if (!inquiry)
    return nullptr;
  g_autoptr(GPtrArray) toolchains = g_ptr_array_new();
  for (const char *const *name = names; *name; name++) {
    const Toolchain *toolchain = inquiry_toolchain(inquiry, *name, error);
    if (!toolchain)
      return nullptr;
    g_ptr_array_add(toolchains, (gpointer)toolchain);
  }
  g_autoptr(GPtrArray) comparisons =
      g_ptr_array_new_with_free_func((GDestroyNotify)comparison_free);
  g_auto(ToolchainSeries) series = {
      toolchains, inquiry->inputs, {.metric = request->metric}, measure_requests};
  SeriesSearch search = {inquiry, names, &series, comparisons, toolchains->len - 1};
  series.data = &search;
  return toolchain_series_compare(context, &series, error) && judge_all(&search, error)
             ? inquiry_finish(inquiry, error)
             : nullptr;
}
