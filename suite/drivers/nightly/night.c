#include "suite/drivers/nightly/night.h"

#include "results/support/clock.h"
#include "results/support/error.h"
#include "suite/drivers/comparison_validity.h"
#include "suite/drivers/recording.h"

static Lock *night_lock(Context *context, GError **error) {
  if (!folder_make(context->home, error))
    return NULL;
  g_autofree char *path = g_build_filename(context->home, "nightly.lock", NULL);
  Lock *lock = lock_take(path, LOCK_MODE_TRY, NULL);
  if (lock)
    return lock;
  progress_note(context->progress, "Waiting for the night that is running in %s", context->home);
  return lock_take(path, LOCK_MODE_WAIT, error);
}

// Before hours of building, not after.
static gboolean check_metric(Context *context, const GPtrArray *cases, GError **error) {
  if (!settings_text(context->settings, "metric"))
    return TRUE;
  g_autoptr(GPtrArray) inputs = inputs_prepare(context, cases, 0, 0, error);
  return inputs && measure_check_metric(context->settings, inputs, error);
}

Night *night_new(Context *context, GError **error) {
  g_autoptr(Night) night = g_new(Night, 1);
  *night = (Night){.context = context,
                   .runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free),
                   .comparisons = g_ptr_array_new_with_free_func((GDestroyNotify)comparison_free),
                   .findings = g_array_new(FALSE, FALSE, sizeof(Finding)),
                   .budgets = g_array_new(FALSE, FALSE, sizeof(Finding)),
                   .bisections = g_ptr_array_new_with_free_func((GDestroyNotify)bisection_free),
                   .troubles = g_ptr_array_new_null_terminated(1, g_free, TRUE)};
  night->cases = cases_select(context, NULL, error);
  if (!night->cases || !check_metric(context, night->cases, error))
    return NULL;
  night->store = context_store(context, error);
  night->lock = night->store ? night_lock(context, error) : NULL;
  if (!night->lock)
    return NULL;
  night->needs = cases_needs(night->cases);
  night->started = clock_now();
  return g_steal_pointer(&night);
}

void night_free(Night *night) {
  if (!night)
    return;
  g_clear_pointer(&night->cases, g_ptr_array_unref);
  g_clear_pointer(&night->records, g_ptr_array_unref);
  g_free(night->tip);
  g_free(night->series_uuid);
  needs_free(night->needs);
  lock_release(night->lock);
  g_ptr_array_unref(night->runs);
  g_ptr_array_unref(night->comparisons);
  g_array_unref(night->findings);
  g_array_unref(night->budgets);
  g_ptr_array_unref(night->bisections);
  g_ptr_array_unref(night->troubles);
  g_free(night);
}

gboolean night_follow(Night *night, const char *branch, GError **error) {
  night->branch = g_intern_string(branch);
  g_clear_pointer(&night->records, g_ptr_array_unref);
  night->records = regressions_list(night->store, branch, error);
  return night->records != NULL;
}

void night_add_error(Night *night, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (!g_ptr_array_find_with_equal_func(night->troubles, message, g_str_equal, NULL))
    g_ptr_array_add(night->troubles, g_steal_pointer(&message));
}

void night_note_error(Night *night, GError **error) {
  if (error_is(*error, ERROR_OUT_OF_TIME))
    night->is_out_of_time = TRUE;
  else
    night_add_error(night, "%s", (*error)->message);
  g_clear_error(error);
}

void night_note_failure(Night *night, const Comparison *comparison, const ComparisonSide *side) {
  if (!is_side_valid(side))
    night_add_error(night, "%s: %s", side->case_name, get_failure_message(comparison, side));
}

Case *night_case(const Night *night, const char *name) {
  for (guint i = 0; i < night->cases->len; i++)
    if (g_str_equal(case_name(night->cases->pdata[i]), name))
      return night->cases->pdata[i];
  return NULL;
}

// A baseline has run before, so one failure of it may be transient.
static bool retry_failed_baselines(Context *context, const GArray *requests, GPtrArray *comparisons,
                                   GError **error) {
  for (guint i = 0; i < comparisons->len; i++) {
    const Comparison *comparison = comparisons->pdata[i];
    if (!comparison->old.failure)
      continue;
    Comparison *retry = measure_one(context, &g_array_index(requests, MeasureRequest, i), error);
    if (!retry)
      return false;
    comparison_free(comparisons->pdata[i]);
    comparisons->pdata[i] = retry;
  }
  return true;
}

static char *make_reuse_tag(const Night *night, GError **error) {
  if (night->series_uuid)
    return g_strconcat("series ", night->series_uuid, nullptr);
  g_autoptr(Run) last = nullptr;
  if (!runs_find_night(night->store, &(RunFilter){night->branch, NULL, TRUE}, &last, error))
    return nullptr;
  return g_strconcat("night after ", last ? last->uuid : night->branch, nullptr);
}

Comparison *const *night_measure(Night *night, GArray *requests, GError **error) {
  g_autofree char *tag = make_reuse_tag(night, error);
  if (!tag)
    return NULL;
  for (guint i = 0; i < requests->len; i++)
    g_array_index(requests, MeasureRequest, i).reuse = tag;
  g_autoptr(GPtrArray) made =
      measure_all(night->context, (MeasureRequest *)requests->data, requests->len, error);
  if (!made || !retry_failed_baselines(night->context, requests, made, error))
    return NULL;
  guint first = night->comparisons->len;
  g_ptr_array_extend_and_steal(night->comparisons, g_steal_pointer(&made));
  return (Comparison *const *)night->comparisons->pdata + first;
}

gboolean night_record(Night *night, Run *run, GError **error) {
  run->is_night = TRUE;
  run->started = night->started;
  return run_record(night->context, run, error);
}
