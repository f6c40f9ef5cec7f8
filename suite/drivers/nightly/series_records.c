#include "suite/drivers/nightly/series_records.h"

#include "suite/drivers/comparison_validity.h"
#include "suite/drivers/nightly/failures.h"
#include "suite/drivers/nightly/records.h"

// Another host or `--size` also changes the ratio of the same two toolchains. Where their IDs are
// unchanged, it must grow by this factor to count as a new regression.
static constexpr double MIN_GROWTH_WITH_SAME_IDS = 2;

// A record that is accepted, or fixed in a later toolchain, still describes its own two toolchains.
static bool is_active(const Regression *record) {
  return !record->gone.name && record->state != STATE_DISMISSED;
}

static bool is_replaced(const Landmark *recorded, const Landmark *current) {
  return g_strcmp0(recorded->toolchain_id, current->toolchain_id) != 0;
}

// An ID does not cover all that a release or a directory runs, such as the target of a wrapper.
static bool is_mutable(const Landmark *toolchain) {
  return toolchain->toolchain_id != nullptr;
}

static const SeriesEntry *get_entry(const SeriesCase *series_case, guint index) {
  return toolchain_series_get_entry(series_case->series, series_case->input_index, index);
}

static Change get_change(const SeriesCase *series_case, const Regression *record, guint from,
                         guint to) {
  return toolchain_series_get_change(series_case->series, series_case->input_index, record->metric,
                                     from, to);
}

// The last index below `end` whose toolchain has this name, or -1.
static int find_index(const SeriesCase *series_case, const char *name, int end) {
  int index = MAX(end, 0) - 1;
  while (index >= 0 && !g_str_equal(series_case->landmarks[index].name, name))
    index--;
  return index;
}

// Whether a record already covers the finding: a replaced toolchain that is slower still is news.
static bool is_finding_recorded(const SeriesCase *series_case, const Finding *finding,
                                const Landmark *good, const Landmark *bad) {
  const GPtrArray *records = series_case->night->records;
  for (guint i = 0; i < records->len; i++) {
    const Regression *record = records->pdata[i];
    if (!is_active(record) || !record_matches(record, finding))
      continue;
    double min_growth = is_replaced(&record->good, good) || is_replaced(&record->bad, bad)
                            ? 1 + finding->change->threshold
                            : MIN_GROWTH_WITH_SAME_IDS;
    if (!(finding->change->low > record->high * min_growth))
      return true;
  }
  return false;
}

static bool open_failure_record(const SeriesCase *series_case, guint index, GError **error) {
  Night *night = series_case->night;
  const SeriesEntry *entry = get_entry(series_case, index);
  const Landmark *bad = &series_case->landmarks[index];
  // Consecutive failing toolchains share the record of the first.
  if (entry->base_index + 1 < index &&
      has_new_failure(get_entry(series_case, index - 1)->comparison))
    return true;
  for (guint i = 0; i < night->records->len; i++)
    if (is_active(night->records->pdata[i]) &&
        record_matches_failure(night->records->pdata[i], entry->comparison))
      return true;
  Regression *record = failures_open_record(night, entry->comparison,
                                            &series_case->landmarks[entry->base_index], bad);
  landmark_copy(&record->culprit, bad);
  record_enter(record, STATE_BISECTED);
  return record_save(night, record, error);
}

static bool open_records(const SeriesCase *series_case, guint index, GError **error) {
  Night *night = series_case->night;
  const SeriesEntry *entry = get_entry(series_case, index);
  const Comparison *comparison = entry->comparison;
  if (has_new_failure(comparison) && comparison->changes->len > 0)
    return open_failure_record(series_case, index, error);
  const Landmark *good = &series_case->landmarks[entry->base_index];
  const Landmark *bad = &series_case->landmarks[index];
  for (guint i = 0; is_comparison_valid(comparison) && i < comparison->changes->len; i++) {
    Finding finding = {comparison, comparison->changes->pdata[i]};
    if (finding.change->verdict == VERDICT_REGRESSED &&
        !is_finding_recorded(series_case, &finding, good, bad) &&
        !record_save(night, record_open(night, REGRESSION_STEP, &finding, good, bad), error))
      return false;
  }
  return true;
}

// The indices of a record's toolchains in the series.
typedef struct {
  guint good, bad;
} RecordIndices;

typedef enum { PRESENCE_UNKNOWN, PRESENCE_PRESENT, PRESENCE_ABSENT } Presence;

// Whether toolchain `index`, which is the record's bad one or a later one, has the regression.
static Presence get_presence(const SeriesCase *series_case, const Regression *record,
                             RecordIndices indices, guint index) {
  const Comparison *comparison = get_entry(series_case, index)->comparison;
  if (record->kind == REGRESSION_FAILURE && has_new_failure(comparison))
    return PRESENCE_PRESENT;
  if (record->kind == REGRESSION_FAILURE)
    return has_new_side_passed(comparison) ? PRESENCE_ABSENT : PRESENCE_UNKNOWN;
  Change since_good = get_change(series_case, record, indices.good, index);
  if (since_good.verdict == VERDICT_REGRESSED)
    return PRESENCE_PRESENT;
  bool is_conclusive = index == indices.bad
                           ? since_good.verdict != VERDICT_INCONCLUSIVE
                           : get_change(series_case, record, indices.bad, index).high < 1;
  return is_conclusive && is_regression_recovered(&since_good, record->ratio) ? PRESENCE_ABSENT
                                                                              : PRESENCE_UNKNOWN;
}

// For a record whose bad toolchain no longer has the regression.
static bool close_record(const SeriesCase *series_case, Regression *record, RecordIndices indices,
                         GError **error) {
  const Landmark *bad = &series_case->landmarks[indices.bad];
  // A host on which the same two commits measure alike has fixed nothing.
  if (record->kind == REGRESSION_STEP && !is_mutable(bad) &&
      !is_mutable(&series_case->landmarks[indices.good]))
    return true;
  landmark_copy(&record->gone, bad);
  if (record->state != STATE_FIXED)
    record_enter(record, is_replaced(&record->bad, bad) ? STATE_FIXED : STATE_DISMISSED);
  return record_save(series_case->night, record, error);
}

static bool update_record(const SeriesCase *series_case, Regression *record, guint index,
                          GError **error) {
  int bad_index = find_index(series_case, record->bad.name, (int)index + 1);
  int good_index = find_index(series_case, record->good.name, bad_index);
  if (good_index < 0)
    return true;
  RecordIndices indices = {(guint)good_index, (guint)bad_index};
  const Landmark *current = &series_case->landmarks[index];
  Presence presence = get_presence(series_case, record, indices, index);
  if (presence == PRESENCE_ABSENT && index == indices.bad)
    return close_record(series_case, record, indices, error);
  if (presence == PRESENCE_ABSENT && regression_is_standing(record)) {
    // With no subject: it is the first toolchain with the fix, not the commit that made it.
    landmark_copy(&record->fix, &(Landmark){current->name, .order = current->order,
                                            .toolchain_id = current->toolchain_id});
    record_enter(record, STATE_FIXED);
    return record_save(series_case->night, record, error);
  }
  if (presence != PRESENCE_PRESENT || g_strcmp0(record->fix.name, current->name) != 0 ||
      !is_mutable(current))
    return true;
  // The toolchain with the fix was replaced by one without it, which needs a new record.
  landmark_copy(&record->gone, &record->fix);
  return record_save(series_case->night, record, error) &&
         open_records(series_case, indices.bad, error);
}

bool series_records_update(const SeriesCase *series_case, guint index, GError **error) {
  const GPtrArray *records = series_case->night->records;
  const char *case_name = get_entry(series_case, index)->comparison->new.case_name;
  for (guint i = 0; i < records->len; i++) {
    Regression *record = records->pdata[i];
    if ((record->kind == REGRESSION_STEP || record->kind == REGRESSION_FAILURE) &&
        is_active(record) && g_str_equal(record->case_name, case_name) &&
        !update_record(series_case, record, index, error))
      return false;
  }
  return open_records(series_case, index, error);
}

static bool add_step(Night *night, Regression *record, guint index, GError **error) {
  for (guint i = 0; i < night->bisections->len; i++) {
    const Bisection *bisection = night->bisections->pdata[i];
    for (guint j = 0; j < bisection->steps->len; j++) {
      const Step *step = bisection->steps->pdata[j];
      if (step->position == index &&
          record_is_of(record, bisection->case_name, bisection->metric)) {
        record->bisection = bisection_to_json(bisection);
        return record_take_step(night, record, step, error) && record_save(night, record, error);
      }
    }
  }
  return true;
}

bool series_records_add_steps(Night *night, GError **error) {
  for (guint i = 0; i < night->findings->len; i++) {
    const Finding *finding = &g_array_index(night->findings, Finding, i);
    for (guint j = 0; j < night->records->len; j++) {
      Regression *record = night->records->pdata[j];
      if (!record->bisected && is_active(record) && record_matches(record, finding) &&
          !add_step(night, record, finding->series_index, error))
        return false;
    }
  }
  return true;
}
