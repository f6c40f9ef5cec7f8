#include "suite/drivers/nightly/ladder.h"

#include "results/store/unfinished_series.h"
#include "results/support/error.h"
#include "results/support/key.h"
#include "suite/drivers/bisect.h"
#include "suite/drivers/comparison_validity.h"
#include "suite/drivers/nightly/budgets.h"
#include "suite/drivers/nightly/judge.h"
#include "suite/drivers/nightly/records.h"
#include "suite/drivers/nightly/series_records.h"
#include "suite/drivers/recording.h"

typedef struct {
  Night *night;
  const char *const *names;
  GPtrArray *toolchains;
  Landmark *landmarks; // one for each toolchain
  ToolchainSeries series;
} SeriesRun;

static void series_run_clear(SeriesRun *series_run) {
  for (guint i = 0; i < series_run->toolchains->len; i++)
    landmark_clear(&series_run->landmarks[i]);
  g_free(series_run->landmarks);
  g_ptr_array_unref(series_run->toolchains);
  toolchain_series_clear(&series_run->series);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SeriesRun, series_run_clear)

static gboolean take_toolchain(guint index, Toolchain *toolchain, const char *failure,
                               gpointer data, GError **error) {
  ((SeriesRun *)data)->toolchains->pdata[index] = toolchain;
  return toolchain || FAIL(error, ERROR_UNBUILDABLE, "%s", failure);
}

static bool prepare_toolchains(SeriesRun *series_run, GError **error) {
  Night *night = series_run->night;
  ToolchainOrder order = {series_run->names, night->needs, take_toolchain, .data = series_run};
  if (!toolchain_get_many(night->context, &order, error))
    return false;
  for (guint i = 0; i < series_run->toolchains->len; i++)
    if (!landmark_of_toolchain(night->context, series_run->toolchains->pdata[i],
                               &series_run->landmarks[i], error))
      return false;
  g_autoptr(Key) key = key_new("toolchain series 1");
  key_add_strv(key, "toolchain", series_run->names);
  g_autofree char *series_key = key_finish(key);
  const Toolchain *first = series_run->toolchains->pdata[0];
  return (night->series_uuid = unfinished_series_begin(night->store, series_key, error)) &&
         night_follow(night, first->revision ? BRANCH_OF_REVISIONS : BRANCH_OF_RELEASES, error);
}

static Comparison *const *measure_requests(GArray *requests, gpointer data, GError **error) {
  Night *night = ((SeriesRun *)data)->night;
  for (guint i = 0; i < requests->len; i++) {
    MeasureRequest *request = &g_array_index(requests, MeasureRequest, i);
    request->requires_wall = records_require_wall(night, request->new.input->name);
  }
  return night_measure(night, requests, error);
}

// For each input, the comparison that gives toolchain `index` its points. The first toolchain uses
// the old side of the second one's, and runs unpaired where the second one fails.
static GPtrArray *get_point_sources(const SeriesRun *series_run, guint index, GError **error) {
  const ToolchainSeries *series = &series_run->series;
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  for (guint i = 0; i < series->inputs->len; i++) {
    const Comparison *comparison = toolchain_series_get_entry(series, i, MAX(index, 1))->comparison;
    if (index == 0 && !is_comparison_valid(comparison)) {
      g_autoptr(GArray) requests = g_array_new(false, false, sizeof(MeasureRequest));
      MeasureRequest request = series->options;
      request.new = (Side){series->toolchains->pdata[0], series->inputs->pdata[i]};
      g_array_append_val(requests, request);
      Comparison *const *unpaired = night_measure(series_run->night, requests, error);
      if (!unpaired)
        return nullptr;
      comparison = unpaired[0];
    }
    g_ptr_array_add(sources, (gpointer)comparison);
  }
  return g_steal_pointer(&sources);
}

// The change from the first toolchain to toolchain `index`, for the metric of `change`.
static Change get_change_since_anchor(const SeriesRun *series_run, guint input_index, guint index,
                                      const Comparison *source, const Change *change) {
  if (index > 0)
    return toolchain_series_get_change(&series_run->series, input_index, change->metric, 0, index);
  Change identity = *change;
  if (source->old.toolchain && change->verdict != VERDICT_NOT_CHECKED) {
    identity.verdict = VERDICT_UNCHANGED;
    identity.ratio = identity.low = identity.high = 1;
    identity.new_value = change->old_value;
  }
  return identity;
}

static bool add_points(const SeriesRun *series_run, guint input_index, guint index,
                       const Comparison *source, Run *run, GError **error) {
  Night *night = series_run->night;
  const Landmark *first = &series_run->landmarks[0];
  g_autoptr(Watch) watch = watches_get(night->store, night->branch, source->new.case_name, error);
  if (!watch || (g_strcmp0(watch->anchor.name, first->name) != 0 &&
                 !watch_move_anchor(night->store, watch, first, error)))
    return false;
  landmark_copy(&watch->last, &series_run->landmarks[index]);
  for (guint i = 0; i < source->changes->len; i++) {
    Change total =
        get_change_since_anchor(series_run, input_index, index, source, source->changes->pdata[i]);
    Point point = judge_point(watch, source, &total);
    g_array_append_val(run->points, point);
  }
  if (index > 0)
    run_add_solo_seconds(run, source);
  return watches_save(night->store, watch, error);
}

// Reused comparisons give the UUID that the killed run gave, and the store ignores the duplicate.
// An invalid comparison is repeated, and so has another row ID each time.
static char *make_run_uuid(const SeriesRun *series_run, guint index, const GPtrArray *sources) {
  g_autoptr(Key) key = key_new("toolchain series run 1");
  g_autofree char *index_text = g_strdup_printf("%u", index);
  key_add(key, "series", series_run->night->series_uuid);
  key_add(key, "index", index_text);
  key_add(key, "toolchain", ((const Toolchain *)series_run->toolchains->pdata[index])->id);
  for (guint i = 0; i < sources->len; i++) {
    const Comparison *source = sources->pdata[i];
    g_autofree char *row_id = g_strdup_printf("%ld", is_comparison_valid(source) ? source->id : 0);
    key_add_strv(key, "comparison", STRV(source->new.case_name, row_id));
  }
  return key_finish(key);
}

static bool judge_case(const SeriesRun *series_run, guint input_index, guint index,
                       const Comparison *comparison, GError **error) {
  Night *night = series_run->night;
  for (guint i = 0; i < comparison->changes->len; i++)
    g_array_append_vals(night->findings,
                        &(Finding){comparison, comparison->changes->pdata[i], index}, 1);
  if (comparison_failure(comparison) || has_new_failure(comparison)) {
    night_note_failure(night, comparison, &comparison->old);
    night_note_failure(night, comparison, &comparison->new);
  }
  SeriesCase series_case = {night, &series_run->series, series_run->landmarks, input_index};
  return series_records_update(&series_case, index, error);
}

// Stores the toolchain's run, and the records that it opens or closes, in one transaction.
static bool record_toolchain(const SeriesRun *series_run, guint index, GError **error) {
  Night *night = series_run->night;
  g_autoptr(GPtrArray) sources = get_point_sources(series_run, index, error);
  Run *run = sources ? run_of_toolchain(night->context, series_run->toolchains->pdata[index],
                                        &series_run->landmarks[index], error)
                     : nullptr;
  if (!run)
    return false;
  g_ptr_array_add(night->runs, run);
  g_free(run->uuid);
  run->uuid = make_run_uuid(series_run, index, sources);
  g_autoptr(Transaction) transaction = store_begin(night->store, error);
  for (guint i = 0; transaction && i < sources->len; i++)
    if (!add_points(series_run, i, index, sources->pdata[i], run, error) ||
        (index > 0 && !judge_case(series_run, i, index, sources->pdata[i], error)))
      return false;
  return transaction && night_record(night, run, error) && transaction_commit(transaction, error);
}

static bool on_compared(guint index, gpointer data, GError **error) {
  const SeriesRun *series_run = data;
  progress_note(series_run->night->context->progress, "Compared %s (%u of %u)",
                series_run->names[index], index, series_run->toolchains->len - 1);
  return (index > 1 || record_toolchain(series_run, 0, error)) &&
         record_toolchain(series_run, index, error);
}

static bool judge_budgets(const SeriesRun *series_run, GError **error) {
  Night *night = series_run->night;
  guint last_index = series_run->toolchains->len - 1;
  g_autoptr(GArray) requests = g_array_new(false, false, sizeof(MeasureRequest));
  g_autoptr(GPtrArray) inputs =
      budgets_request(night, series_run->toolchains->pdata[last_index], requests, error);
  if (!inputs || requests->len == 0)
    return inputs != nullptr;
  for (guint i = 0; i < requests->len; i++)
    g_array_index(requests, MeasureRequest, i).batch_count = last_index + 1;
  Comparison *const *comparisons = night_measure(night, requests, error);
  return comparisons && budgets_judge(night, comparisons, requests->len,
                                      &series_run->landmarks[last_index], error);
}

static bool explain_steps(const SeriesRun *series_run, GError **error) {
  Night *night = series_run->night;
  GPtrArray *bisections =
      bisect_toolchains(night->context, series_run->names,
                        &(BisectRequest){night->cases, .known = night->comparisons}, error);
  if (!bisections)
    return false;
  g_ptr_array_extend_and_steal(night->bisections, bisections);
  g_autoptr(Transaction) transaction = store_begin(night->store, error);
  return transaction && series_records_add_steps(night, error) &&
         unfinished_series_remove(night->store, night->series_uuid, error) &&
         transaction_commit(transaction, error);
}

static bool run_series(SeriesRun *series_run, GError **error) {
  Night *night = series_run->night;
  guint major;
  if (!toolchain_oldest_major(night->context, series_run->names, &major, error))
    return false;
  g_autoptr(GPtrArray) inputs = inputs_prepare(night->context, night->cases, major, 0, error);
  if (!inputs || !prepare_toolchains(series_run, error))
    return false;
  // A case's time is shared among its pairs, so that a long list still takes minutes.
  double seconds =
      settings_number(night->context->settings, "case-time") / (series_run->toolchains->len - 1);
  series_run->series = (ToolchainSeries){
      series_run->toolchains, inputs,      {.is_nightly = true, .seconds = seconds},
      measure_requests,       on_compared, series_run};
  return toolchain_series_compare(night->context, &series_run->series, error) &&
         judge_budgets(series_run, error) && explain_steps(series_run, error);
}

gboolean night_on_ladder(Night *night, const char *const *names, GError **error) {
  guint count = g_strv_length((char **)names);
  g_auto(SeriesRun) series_run = {night, names,
                                  g_ptr_array_new_with_free_func((GDestroyNotify)toolchain_free),
                                  g_new0(Landmark, count)};
  g_ptr_array_set_size(series_run.toolchains, (int)count);
  if (run_series(&series_run, error))
    return TRUE;
  if (!error_is(*error, ERROR_OUT_OF_TIME))
    return FALSE;
  night_note_error(night, error);
  Run *run = run_new(night->branch ? night->branch : BRANCH_OF_RELEASES, names[count - 1]);
  run->outcome = RUN_OUT_OF_TIME;
  g_ptr_array_add(night->runs, run);
  return night_follow(night, run->branch, error) && night_record(night, run, error);
}
