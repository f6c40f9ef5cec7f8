#include "suite/drivers/nightly/searches.h"

#include "results/support/error.h"
#include "suite/drivers/bisect.h"
#include "suite/drivers/nightly/failure_search.h"
#include "suite/drivers/nightly/fixes.h"
#include "suite/drivers/nightly/records.h"
#include "suite/explain/explain.h"
#include "suite/explain/filing.h"

// A search with no answer is tried on this many nights, in case it was the noise of one.
enum { MAX_ATTEMPTS = 3 };

// The search that a record is due, as text that is equal for the records that can share it; or
// NULL.
static char *due_search(const Night *night, const Regression *record) {
  if (record->kind == REGRESSION_BUDGET ||
      (record->kind != REGRESSION_BUILD && !night_case(night, record->case_name)))
    return NULL;
  // A failure's search is shared with no other record.
  const char *subject = regression_is_metric_change(record) ? record->metric : record->uuid;
  if (record->is_fix_pending)
    return g_strjoin(" ", "fix", record->last_bad.name, record->gone.name, subject, NULL);
  if (record->state == STATE_OPEN && record->attempts < MAX_ATTEMPTS)
    return g_strjoin(" ", record->good.name, record->bad.name, subject, NULL);
  return NULL;
}

static const Bisection *bisection_of(const GPtrArray *bisections, const Regression *record) {
  for (guint i = 0; i < bisections->len; i++) {
    const Bisection *bisection = bisections->pdata[i];
    if (record_is_of(record, bisection->case_name, bisection->metric))
      return bisection;
  }
  return NULL;
}

// Of several improvements, one to the culprit's own files is the fix; else the largest.
static const Step *fixing_step(Context *context, const Bisection *bisection,
                               const Regression *record) {
  const Step *best = NULL;
  double best_score = 0;
  for (guint i = 0; bisection && i < bisection->steps->len; i++) {
    const Step *step = bisection->steps->pdata[i];
    if (!(step->ratio < 1))
      continue;
    g_autofree char *parent = step->culprit ? g_strconcat(step->culprit->name, "~1", NULL) : NULL;
    double score = 1 - step->ratio +
                   (parent && fixes_touch_culprit(context, record, parent, step->culprit->name));
    if (score > best_score) {
      best_score = score;
      best = step;
    }
  }
  return best;
}

static gboolean take_fix(Night *night, Regression *record, const Bisection *bisection,
                         GError **error) {
  const Step *step = fixing_step(night->context, bisection, record);
  record->is_fix_pending = FALSE;
  return (!step || !step->culprit ||
          landmark_of_revision(night->context, step->culprit, &record->gone, &record->fix,
                               error)) &&
         record_save(night, record, error);
}

// A long range, such as a creep's, may hold the steps of earlier records.
static gboolean is_recorded(const Night *night, const Regression *record, const Step *step) {
  for (guint i = 0; step->culprit && i < night->records->len; i++) {
    const Regression *other = night->records->pdata[i];
    if (record_is_of(other, record->case_name, record->metric) && !other->is_off_branch &&
        g_strcmp0(other->culprit.name, step->culprit->name) == 0)
      return TRUE;
  }
  return FALSE;
}

// Each further step of a range has a life of its own.
static Regression *add_sibling(Night *night, const Regression *record) {
  Regression *sibling =
      regression_new(record->kind, record->branch, record->case_name, record->metric);
  g_ptr_array_add(night->records, sibling);
  sibling->unit = record->unit;
  sibling->old_value = sibling->new_value = record->new_value;
  sibling->opened = record->opened;
  sibling->bisection = cJSON_Duplicate(record->bisection, TRUE);
  landmark_copy(&sibling->good, &record->good);
  landmark_copy(&sibling->bad, &record->bad);
  return sibling;
}

static gboolean take_steps(Night *night, Regression *record, const Bisection *bisection,
                           GError **error) {
  for (guint i = 0; i < bisection->steps->len; i++) {
    const Step *step = bisection->steps->pdata[i];
    if (!(step->ratio > 1) || is_recorded(night, record, step))
      continue;
    if (record->bisected)
      record = add_sibling(night, record);
    if (!record_take_step(night, record, step, error) || !record_save(night, record, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean take_cause(Night *night, Regression *record, const Bisection *bisection,
                           GError **error) {
  if (!bisection || bisection->verdict == BISECTION_NONE) {
    record_enter(record, STATE_DISMISSED);
    return record_save(night, record, error);
  }
  cJSON_Delete(record->bisection);
  record->bisection = bisection_to_json(bisection);
  if (!take_steps(night, record, bisection, error))
    return FALSE;
  if (bisection->verdict == BISECTION_INCONCLUSIVE)
    record->attempts++;
  else if (record->kind == REGRESSION_STEP && !record->bisected &&
           bisection->verdict == BISECTION_FOUND)
    record_enter(record, STATE_DISMISSED); // every step has an earlier record
  else
    record_enter(record, STATE_BISECTED);
  return record_save(night, record, error);
}

// A drift has no step to explain, but its ends still show which pass grew.
static gboolean explain_ends(Night *night, Regression *record, GError **error) {
  Context *context = night->context;
  g_autoptr(Toolchain) old = toolchain_get(context, record->good.name, night->needs, error);
  g_autoptr(Toolchain) new =
      old ? toolchain_get(context, record->bad.name, night->needs, error) : NULL;
  g_autoptr(GPtrArray) cases = g_ptr_array_new();
  g_ptr_array_add(cases, night_case(night, record->case_name));
  g_autoptr(GPtrArray) inputs = new ? inputs_prepare(context, cases, old->major, 0, error) : NULL;
  if (!inputs)
    return FALSE;
  const Input *input = inputs->pdata[0];
  ExplainRequest request = explain_request((Side){old, input}, (Side){new, input}, record->metric);
  g_autoptr(Explanation) explanation = explain_sides(context, &request, error);
  if (!explanation)
    return FALSE;
  filing_redact_if_asked(context, explanation);
  record_take_explanation(record, explanation);
  return TRUE;
}

static gboolean take_result(Night *night, Regression *record, const Bisection *bisection,
                            GError **error) {
  if (bisection && bisection->verdict == BISECTION_DRIFT && !record->is_fix_pending &&
      !explain_ends(night, record, error))
    night_note_error(night, error);
  g_autoptr(Transaction) transaction = store_begin(night->store, error);
  return transaction &&
         (record->is_fix_pending ? take_fix : take_cause)(night, record, bisection, error) &&
         transaction_commit(transaction, error);
}

// The search measures the ends afresh, which is the alarm's confirmation.
static gboolean search(Night *night, const GPtrArray *records, GError **error) {
  if (!regression_is_metric_change(records->pdata[0]))
    return failure_search_run(night, records->pdata[0], error);
  g_autoptr(GPtrArray) cases = g_ptr_array_new();
  for (guint i = 0; i < records->len; i++) {
    Case *a_case = night_case(night, ((const Regression *)records->pdata[i])->case_name);
    if (!g_ptr_array_find(cases, a_case, NULL))
      g_ptr_array_add(cases, a_case);
  }
  const Regression *first = records->pdata[0];
  gboolean is_for_fix = first->is_fix_pending;
  GPtrArray *bisections =
      bisect_range(night->context, is_for_fix ? first->last_bad.name : first->good.name,
                   is_for_fix ? first->gone.name : first->bad.name,
                   &(BisectRequest){cases, first->metric, is_for_fix}, error);
  if (!bisections)
    return FALSE;
  gboolean is_taken = TRUE;
  for (guint i = 0; is_taken && i < records->len; i++)
    is_taken =
        take_result(night, records->pdata[i], bisection_of(bisections, records->pdata[i]), error);
  g_ptr_array_extend_and_steal(night->bisections, bisections);
  return is_taken;
}

// A search that keeps failing, as when its commits are gone, must not hold the news back for ever.
static void count_failure(Night *night, const GPtrArray *records) {
  for (guint i = 0; i < records->len; i++) {
    Regression *record = records->pdata[i];
    if (++record->attempts >= MAX_ATTEMPTS)
      record->is_fix_pending = FALSE;
    record_save(night, record, NULL);
  }
}

static GPtrArray *records_due(const Night *night, const char *search_name) {
  GPtrArray *records = g_ptr_array_new();
  for (guint i = 0; i < night->records->len; i++) {
    g_autofree char *due = due_search(night, night->records->pdata[i]);
    if (g_strcmp0(due, search_name) == 0)
      g_ptr_array_add(records, night->records->pdata[i]);
  }
  return records;
}

void searches_run(Night *night, GHashTable *tried) {
  for (guint i = 0; i < night->records->len && !night->is_out_of_time; i++) {
    g_autofree char *due = due_search(night, night->records->pdata[i]);
    if (!due || !g_hash_table_add(tried, g_strdup(due)))
      continue;
    g_autoptr(GPtrArray) records = records_due(night, due);
    g_autoptr(GError) error = NULL;
    if (search(night, records, &error))
      continue;
    if (error_is(error, ERROR_INPUT) || error_is(error, ERROR_UNBUILDABLE))
      count_failure(night, records);
    night_note_error(night, &error);
  }
}
