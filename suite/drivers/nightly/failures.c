#include "suite/drivers/nightly/failures.h"

#include "suite/drivers/comparison_validity.h"
#include "suite/drivers/nightly/force_push.h"
#include "suite/drivers/nightly/records.h"
#include "suite/drivers/recording.h"

// The case and the metric of a REGRESSION_BUILD.
static const char build_name[] = "build";

// Markdown in which `message` stays text.
static char *format_report(const char *message) {
  GString *report = g_string_new("");
  g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
  for (char **line = lines; *line; line++) {
    g_autofree char *code = markdown_code(*line);
    g_string_append_printf(report, "> %s  \n", code);
  }
  return g_string_free(report, false);
}

Regression *failures_open_record(Night *night, const Comparison *comparison, const Landmark *good,
                                 const Landmark *bad) {
  const ComparisonSide *side = &comparison->new;
  const Change *change = comparison->changes->pdata[0];
  Regression *record =
      regression_new(REGRESSION_FAILURE, night->branch, side->case_name, change->metric);
  g_ptr_array_add(night->records, record);
  record->unit = change->unit;
  record->outcome =
      g_strdup(side->failure ? outcome_name(side->outcome) : verdict_name(VERDICT_BROKEN));
  record->report = format_report(get_failure_message(comparison, side));
  landmark_copy(&record->good, good);
  landmark_copy(&record->bad, bad);
  return record;
}

// An accepted record counts until the failure ends, or until it has become the baseline.
static Regression *find_active_record(const Night *night, RegressionKind kind,
                                      const char *case_name) {
  for (guint i = night->records->len; i-- > 0;) {
    Regression *record = night->records->pdata[i];
    bool is_baseline = regression_can_become_baseline(record) && !record->is_anchor_pending;
    if (record->kind == kind && g_str_equal(record->case_name, case_name) &&
        (regression_is_standing(record) || (record->state == STATE_ACCEPTED && !is_baseline)))
      return record;
  }
  return nullptr;
}

static bool close_record(Night *night, Regression *record, const Landmark *commit, GError **error) {
  bool is_same_commit = g_strcmp0(record->last_bad.name, commit->name) == 0;
  landmark_copy(&record->gone, commit);
  record->is_fix_pending = !is_same_commit;
  record->attempts = 0;
  record_enter(record, is_same_commit ? STATE_DISMISSED : STATE_FIXED);
  return record_save(night, record, error);
}

static bool set_last_bad(Night *night, Regression *record, const Landmark *commit, GError **error) {
  landmark_copy(&record->last_bad, commit);
  return record_save(night, record, error);
}

bool failures_judge_survey(Night *night, const Survey *survey, GError **error) {
  const Landmark *baseline = survey_get_nearest_baseline(survey);
  const Comparison *comparison = survey_comparison(survey, baseline);
  Regression *record = find_active_record(night, REGRESSION_FAILURE, survey->watch->case_name);
  if (has_new_side_passed(comparison))
    return !record || close_record(night, record, survey->commit, error);
  if (!has_new_failure(comparison) || comparison->changes->len == 0)
    return true;
  g_auto(Landmark) good = {};
  if (!record && !landmark_of_commit(night->context, baseline->name, baseline, &good, error))
    return false;
  return set_last_bad(
      night, record ? record : failures_open_record(night, comparison, &good, survey->commit),
      survey->commit, error);
}

static Regression *open_build_record(Night *night, const Landmark *built, const Landmark *tip,
                                     const Nearest *nearest, GError **error) {
  g_auto(Landmark) culprit = {};
  if (!landmark_of_commit(night->context, nearest->first_broken_commit, tip, &culprit, error))
    return nullptr;
  Regression *record = regression_new(REGRESSION_BUILD, night->branch, build_name, build_name);
  g_ptr_array_add(night->records, record);
  record->unit = UNIT_RULE;
  record->outcome = g_strdup("failed");
  record->report = format_report(nearest->breakage);
  landmark_copy(&record->good, built);
  landmark_copy(&record->bad, tip);
  landmark_copy(&record->culprit, &culprit);
  record_enter(record, STATE_BISECTED);
  return record;
}

bool failures_judge_build(Night *night, const Landmark *tip, const Nearest *nearest,
                          GError **error) {
  g_auto(Landmark) built = {};
  if (!landmark_of_commit(night->context, nearest->toolchain->revision, tip, &built, error))
    return false;
  Regression *record = find_active_record(night, REGRESSION_BUILD, build_name);
  // The tip may be broken by another commit already.
  if (record && (!nearest->breakage ||
                 is_ancestor_commit(night->context->history, record->culprit.name, built.name))) {
    if (!is_ancestor_commit(night->context->history, record->last_bad.name, built.name))
      landmark_copy(&record->last_bad, &record->culprit);
    if (!close_record(night, record, &built, error))
      return false;
    record = nullptr;
  }
  if (!nearest->breakage)
    return true;
  record = record ? record : open_build_record(night, &built, tip, nearest, error);
  return record && set_last_bad(night, record, tip, error);
}
