#include "suite/drivers/nightly/judge.h"

#include "suite/drivers/comparison_validity.h"
#include "suite/drivers/nightly/failures.h"
#include "suite/drivers/nightly/fixes.h"
#include "suite/drivers/nightly/records.h"
#include "suite/drivers/recording.h"

#include <math.h>

// A baseline that fails in this many consecutive nightly runs is replaced.
static constexpr guint MAX_BASELINE_FAILURES = 3;

Point judge_point(Watch *watch, const Comparison *comparison, const Change *change) {
  watch_set_version(watch, comparison->new.case_version);
  Level *level = watch_level(watch, change->metric);
  if (isnan(level->anchor_value) && is_comparison_valid(comparison))
    level->anchor_value = comparison->old.toolchain ? change->old_value : change->new_value;
  return point_anchored(comparison, change, watch->anchor.name, level->anchor_value);
}

static gboolean says(const Survey *survey, const Landmark *baseline, const char *metric,
                     Verdict verdict) {
  const Change *change = survey_change(survey, baseline, metric);
  return change && change->verdict == verdict;
}

static gboolean has_standing_record(const Night *night, const Watch *watch, const char *metric) {
  for (guint i = 0; i < night->records->len; i++) {
    const Regression *record = night->records->pdata[i];
    if ((regression_is_standing(record) || record->is_anchor_pending) &&
        record_is_of(record, watch->case_name, metric))
      return TRUE;
  }
  return FALSE;
}

// The newest baseline since which the metric has risen for no reason that a record already gives.
static const Landmark *find_alarm(const Night *night, const Survey *survey, const Level *level) {
  const Watch *watch = survey->watch;
  if (says(survey, &watch->last, level->metric, VERDICT_REGRESSED))
    return &watch->last;
  if (says(survey, &level->reference, level->metric, VERDICT_REGRESSED))
    return &level->reference;
  if (says(survey, &watch->anchor, level->metric, VERDICT_REGRESSED) &&
      !has_standing_record(night, watch, level->metric))
    return &watch->anchor;
  return NULL;
}

// Follows improvements too, or a creep could undo one and never pass the anchor.
static void move_reference(const Night *night, const Survey *survey, Level *level,
                           gboolean has_alarmed) {
  const Watch *watch = survey->watch;
  gboolean has_reference = survey_comparison(survey, &level->reference) != NULL;
  const Landmark *from = has_reference ? &level->reference : &watch->anchor;
  gboolean is_quiet = !has_standing_record(night, watch, level->metric);
  gboolean is_lost = level->reference.name && !has_reference;
  if (is_quiet && says(survey, &watch->anchor, level->metric, VERDICT_UNCHANGED))
    landmark_clear(&level->reference);
  else if (has_alarmed || is_lost || says(survey, from, level->metric, VERDICT_IMPROVED))
    landmark_copy(&level->reference, survey->commit);
}

static gboolean open_record(Night *night, const Survey *survey, const Landmark *baseline,
                            const Finding *finding, double value, GError **error) {
  g_auto(Landmark) good = {0};
  if (!landmark_of_commit(night->context, baseline->name, baseline, &good, error))
    return FALSE;
  RegressionKind kind = baseline == &survey->watch->last ? REGRESSION_STEP : REGRESSION_CREEP;
  Regression *record = record_open(night, kind, finding, &good, survey->commit);
  // On the history's scale, so that the sizes of records from different nights can be compared.
  if (record->unit != UNIT_RULE && record->old_value > 0 && isfinite(value)) {
    record->new_value = value;
    record->old_value = value / record->ratio;
  }
  return record_save(night, record, error);
}

static gboolean judge_metric(Night *night, Survey *survey, const Point *point, GError **error) {
  Watch *watch = survey->watch;
  Level *level = watch_level(watch, point->metric);
  if (!fixes_notice(night, survey, point, error))
    return FALSE;
  const Landmark *alarm = find_alarm(night, survey, level);
  const Comparison *comparison =
      survey_comparison(survey, alarm ? alarm : survey_get_nearest_baseline(survey));
  Finding finding = {comparison, comparison_change(comparison, point->metric)};
  if (finding.change && finding.comparison->old.toolchain)
    g_array_append_val(night->findings, finding);
  if (alarm && !open_record(night, survey, alarm, &finding, point->value, error))
    return FALSE;
  if (alarm || is_side_valid(&comparison->new))
    move_reference(night, survey, level, alarm != NULL);
  return TRUE;
}

static bool has_baseline_failed(const Survey *survey, const Landmark *baseline) {
  const Comparison *comparison = survey_comparison(survey, baseline);
  return comparison && !is_side_valid(&comparison->old) && is_side_valid(&comparison->new);
}

// A baseline may fail for good, as when the workload needs a newer toolchain. It may also be the
// host's fault, so it is kept until MAX_BASELINE_FAILURES, and reported each time.
static bool count_baseline_failures(Night *night, Survey *survey, Run *run, GError **error) {
  Watch *watch = survey->watch;
  g_autoptr(GPtrArray) baselines = g_ptr_array_new();
  g_ptr_array_add(baselines, &watch->last);
  for (guint i = 0; i < watch->levels->len; i++)
    g_ptr_array_add(baselines, &((Level *)watch->levels->pdata[i])->reference);
  g_ptr_array_add(baselines, &watch->anchor);
  guint failure_count = watch->baseline_failure_count + 1;
  watch->baseline_failure_count = 0;
  for (guint i = 0; i < baselines->len; i++) {
    Landmark *baseline = baselines->pdata[i];
    if (!has_baseline_failed(survey, baseline))
      continue;
    const Comparison *comparison = survey_comparison(survey, baseline);
    night_add_error(
        night,
        "%s: the baseline %.12s failed in %u of the %u nightly runs after which it is replaced: %s",
        watch->case_name, baseline->name, failure_count, MAX_BASELINE_FAILURES,
        get_failure_message(comparison, &comparison->old));
    if (failure_count < MAX_BASELINE_FAILURES) {
      watch->baseline_failure_count = failure_count;
    } else if (baseline != &watch->anchor) {
      landmark_copy(baseline, survey->commit);
    } else {
      run_add_note(run, "%s: the anchor %.12s keeps failing, and is replaced by %.12s",
                   watch->case_name, baseline->name, survey->commit->name);
      return watch_move_anchor(night->store, watch, survey->commit, error);
    }
  }
  return true;
}

static bool update_baselines(Night *night, Survey *survey, Run *run, GError **error) {
  // Until a comparison with it is valid, `last` stays, so that no commit goes unjudged.
  const Comparison *comparison = survey_comparison(survey, survey_get_nearest_baseline(survey));
  bool is_judged =
      survey->watch->last.name ? is_comparison_valid(comparison) : is_side_valid(&comparison->new);
  if (!count_baseline_failures(night, survey, run, error))
    return false;
  if (is_judged)
    landmark_copy(&survey->watch->last, survey->commit);
  return true;
}

// `wall` is judged where off-CPU time has changed, so the anchor's comparison may lack it.
static bool judge_unanchored_metrics(Night *night, Survey *survey, const Comparison *anchored,
                                     GError **error) {
  const Comparison *nearest = survey_comparison(survey, survey_get_nearest_baseline(survey));
  for (guint i = 0; i < nearest->changes->len; i++) {
    const Change *change = nearest->changes->pdata[i];
    Point point = point_alone(nearest, change);
    if (!comparison_change(anchored, change->metric) && !judge_metric(night, survey, &point, error))
      return false;
  }
  return true;
}

static void note_commit_failure(gpointer, gpointer value, gpointer night) {
  const Comparison *comparison = value;
  if (comparison)
    night_note_failure(night, comparison, &comparison->new);
}

gboolean judge_survey(Night *night, Survey *survey, Run *run, GError **error) {
  Watch *watch = survey->watch;
  const Comparison *anchored = survey_comparison(survey, &watch->anchor);
  for (guint i = 0; i < anchored->changes->len; i++) {
    Point point = judge_point(watch, anchored, anchored->changes->pdata[i]);
    g_array_append_val(run->points, point);
    if (!survey->is_history && !judge_metric(night, survey, &point, error))
      return FALSE;
  }
  run_add_solo_seconds(run, anchored);
  g_hash_table_foreach(survey->comparisons, note_commit_failure, night);
  if (!survey->is_history && (!judge_unanchored_metrics(night, survey, anchored, error) ||
                              !failures_judge_survey(night, survey, error) ||
                              !update_baselines(night, survey, run, error)))
    return FALSE;
  // A case that has never run gets no anchor yet.
  return !watch->last.name || watches_save(night->store, watch, error);
}
