#include "suite/drivers/nightly/records.h"

#include "results/store/watches.h"
#include "results/support/clock.h"
#include "results/support/text.h"
#include "suite/drivers/recording.h"
#include "suite/explain/reproducing.h"

#include <math.h>

Regression *record_open(Night *night, RegressionKind kind, const Finding *finding,
                        const Landmark *good, const Landmark *bad) {
  const Change *change = finding->change;
  Regression *record =
      regression_new(kind, night->branch, finding->comparison->new.case_name, change->metric);
  g_ptr_array_add(night->records, record);
  record->unit = change->unit;
  record->ratio = change->ratio;
  record->low = change->low;
  record->high = change->high;
  record->is_at_least = change->is_at_least;
  record->old_value = change->old_value;
  record->new_value = change->new_value;
  landmark_copy(&record->bad, bad);
  if (kind == REGRESSION_BUDGET) {
    record->versus = g_strdup(finding->comparison->old.case_name);
    record->limit = 1 + change->threshold;
  } else {
    landmark_copy(&record->good, good);
  }
  return record;
}

gboolean record_is_of(const Regression *record, const char *case_name, const char *metric) {
  return regression_is_metric_change(record) && g_str_equal(record->case_name, case_name) &&
         g_str_equal(record->metric, metric);
}

bool records_require_wall(const Night *night, const char *case_name) {
  for (guint i = 0; i < night->records->len; i++) {
    const Regression *record = night->records->pdata[i];
    if (regression_is_standing(record) && record_is_of(record, case_name, "wall"))
      return true;
  }
  return false;
}

static gboolean is_side(const Landmark *landmark, const ComparisonSide *side) {
  return g_strcmp0(landmark->name, side->revision ? side->revision : side->toolchain) == 0;
}

gboolean record_matches(const Regression *record, const Finding *finding) {
  const Comparison *comparison = finding->comparison;
  return record_is_of(record, comparison->new.case_name, finding->change->metric) &&
         is_side(&record->good, &comparison->old) && is_side(&record->bad, &comparison->new);
}

bool record_matches_failure(const Regression *record, const Comparison *comparison) {
  return record->kind == REGRESSION_FAILURE &&
         g_str_equal(record->case_name, comparison->new.case_name) &&
         is_side(&record->bad, &comparison->new);
}

gboolean landmark_of_revision(Context *context, const Revision *revision, const Landmark *near,
                              Landmark *landmark, GError **error) {
  if (revision->subject)
    return landmark_of_commit(context, revision->name, near, landmark, error);
  landmark_copy(landmark, &(Landmark){revision->name, .order = near->order,
                                      .toolchain_id = near->toolchain_id});
  return TRUE;
}

void record_take_explanation(Regression *record, const Explanation *explanation) {
  cJSON_Delete(record->explanation);
  record->explanation = explanation_to_json(explanation);
  g_free(record->where);
  record->where = explanation_describe_location(explanation, record->unit);
}

static void take_candidates(Regression *record, const Step *step) {
  g_strfreev(record->candidates);
  record->candidates = g_new0(char *, step->candidates->len + 1);
  for (guint i = 0; i < step->candidates->len; i++)
    record->candidates[i] = g_strdup(((const Revision *)step->candidates->pdata[i])->name);
}

gboolean record_take_step(Night *night, Regression *record, const Step *step, GError **error) {
  if (!step->culprit)
    take_candidates(record, step);
  else if (!landmark_of_revision(night->context, step->culprit, &record->bad, &record->culprit,
                                 error))
    return FALSE;
  record->ratio = step->ratio;
  record->low = step->low;
  record->high = step->high;
  record->is_at_least = step->is_at_least;
  if (record->old_value > 0)
    record->new_value = record->old_value * step->ratio;
  if (step->explanation)
    record_take_explanation(record, step->explanation);
  // A report that someone has deleted is no reason to hold the verdict back.
  if (step->report_path && g_file_get_contents(step->report_path, &record->report, NULL, NULL))
    record->report_path = g_strdup(step->report_path);
  record_enter(record, STATE_BISECTED);
  return TRUE;
}

void record_enter(Regression *record, RegressionState state) {
  // A search may end after the record was accepted or fixed.
  if (state != STATE_BISECTED || !record->closed)
    record->state = state;
  gint64 *time = state == STATE_BISECTED ? &record->bisected : &record->closed;
  *time = clock_now();
}

static char *record_command(const Context *context, const Regression *record) {
  gboolean has_commit = record->culprit.subject != NULL;
  g_autofree char *new = text_short_name(has_commit ? record->culprit.name : record->bad.name);
  if (record->kind == REGRESSION_BUILD)
    return text_command(STRV("ltowatch", "build", new));
  double setting = settings_number(context->settings, "size");
  guint size = isnan(setting) ? 0 : (guint)setting;
  if (record->kind == REGRESSION_BUDGET)
    return reproducing_command(context,
                               STRV(new, "-w", record->versus, "--versus", record->case_name), NULL,
                               record->metric, size);
  g_autofree char *old =
      has_commit ? g_strconcat(new, "~1", NULL) : text_short_name(record->good.name);
  return reproducing_command(context, STRV(old, new), record->case_name, record->metric, size);
}

// `accept` takes no lock, so it may have changed the stored record since this one was read.
static bool merge_acceptance(Store *store, Regression *record, GError **error) {
  if (!regression_is_standing(record))
    return true;
  g_autoptr(Regression) stored = nullptr;
  if (!regressions_find(store, record->uuid, &stored, error))
    return false;
  if (!stored || stored->state != STATE_ACCEPTED)
    return true;
  record->state = STATE_ACCEPTED;
  record->closed = stored->closed;
  record->is_anchor_pending = stored->is_anchor_pending;
  g_free(record->accepted_by);
  record->accepted_by = g_steal_pointer(&stored->accepted_by);
  g_free(record->reason);
  record->reason = g_steal_pointer(&stored->reason);
  return true;
}

static guint count_recurrences(const Night *night, const Regression *record) {
  guint count = 0;
  for (guint i = 0; i < night->records->len; i++) {
    const Regression *other = night->records->pdata[i];
    bool has_same_cause =
        g_str_equal(other->bad.name, record->bad.name) ||
        (record->culprit.name && g_strcmp0(other->culprit.name, record->culprit.name) == 0);
    if (other->thread && has_same_cause && g_str_equal(other->case_name, record->case_name) &&
        g_str_equal(other->metric, record->metric))
      count = MAX(count, other->recurrence_count + 1);
  }
  return count;
}

gboolean record_save(Night *night, Regression *record, GError **error) {
  if (regression_is_standing(record) || !record->command) {
    g_free(record->command);
    record->command = record_command(night->context, record);
  }
  if (!record->thread)
    record->recurrence_count = MAX(record->recurrence_count, count_recurrences(night, record));
  g_autoptr(Transaction) transaction = store_begin(night->store, error);
  return transaction && merge_acceptance(night->store, record, error) &&
         regressions_save(night->store, record, error) && transaction_commit(transaction, error);
}

static bool move_anchor(Store *store, const Regression *record, GError **error) {
  g_autoptr(Watch) watch = watches_get(store, record->branch, record->case_name, error);
  if (!watch || !watch->last.name || record->bad.order < watch->anchor.order)
    return watch != nullptr;
  if (record->kind == REGRESSION_FAILURE && watch->last.order < record->bad.order)
    landmark_copy(&watch->last, &record->bad);
  return watch_move_anchor(store, watch, &record->bad, error) && watches_save(store, watch, error);
}

bool records_move_anchors(Night *night, GError **error) {
  g_autoptr(Transaction) transaction = store_begin(night->store, error);
  for (guint i = 0; transaction && i < night->records->len; i++) {
    Regression *record = night->records->pdata[i];
    if (!record->is_anchor_pending)
      continue;
    record->is_anchor_pending = false;
    if (!move_anchor(night->store, record, error) || !record_save(night, record, error))
      return false;
  }
  return transaction && transaction_commit(transaction, error);
}
