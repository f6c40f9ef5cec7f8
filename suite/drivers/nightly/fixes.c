#include "suite/drivers/nightly/fixes.h"

#include "bisect/history.h"
#include "suite/drivers/comparison_validity.h"
#include "suite/drivers/nightly/records.h"
#include "suite/source/git.h"

#include <math.h>

// An improvement undoes a regression when their sizes agree to within this factor.
#define SIZE_TOLERANCE 1.25

gboolean fixes_touch_culprit(Context *context, const Regression *record, const char *old,
                             const char *new) {
  if (!record->culprit.name)
    return FALSE;
  g_autofree char *parent = g_strconcat(record->culprit.name, "~1", NULL);
  const char *git_dir = history_git_dir(context->history);
  g_auto(GStrv) broke = git_changed_paths(git_dir, parent, record->culprit.name);
  g_auto(GStrv) mended = git_changed_paths(git_dir, old, new);
  for (char **path = broke; broke && mended && *path; path++)
    if (g_strv_contains(CONST_STRV(mended), *path))
      return TRUE;
  return FALSE;
}

const Landmark *fixes_floor(const Regression *record) {
  return record->floor.name ? &record->floor : &record->good;
}

// It must also be better than the commit that showed the regression: a host on which the two ends
// merely look alike has fixed nothing. And a regression just over the threshold must not be closed
// by reading just under it.
static gboolean is_back(const Survey *survey, const Regression *record) {
  const Change *since_good = survey_change(survey, fixes_floor(record), record->metric);
  const Change *since_bad = survey_change(survey, &record->bad, record->metric);
  // Where solo runs overrule shared pairs, the interval covers both and may contain 1.
  bool is_better = since_bad && (since_bad->high < 1 || since_bad->verdict == VERDICT_IMPROVED);
  if (g_str_equal(fixes_floor(record)->name, survey->commit->name))
    return is_better;
  // A busy host cannot show wall time to be within its threshold, but can rule out the regression.
  bool is_ruled_out = since_good && g_str_equal(record->metric, "wall") &&
                      since_good->verdict == VERDICT_INCONCLUSIVE &&
                      since_good->high <= sqrt(record->ratio);
  return since_good && is_better &&
         (since_good->verdict == VERDICT_UNCHANGED || since_good->verdict == VERDICT_IMPROVED ||
          is_ruled_out) &&
         since_good->ratio <= sqrt(record->ratio);
}

// Whether fixing this record alone would bring the case back to the level of its good commit.
static gboolean can_look_back(const Night *night, const Survey *survey, const Regression *record) {
  for (guint i = 0; i < night->records->len; i++) {
    const Regression *other = night->records->pdata[i];
    gboolean stays = regression_is_standing(other) || other->state == STATE_ACCEPTED;
    if (other != record && stays && record_is_of(other, record->case_name, record->metric) &&
        other->bad.order > record->good.order)
      return FALSE;
  }
  return !record->floor.name && is_comparison_valid(survey_comparison(survey, &record->good));
}

// The record that tonight's improvement undoes, going by its size and by the files it touches.
static Regression *find_undone(Night *night, const Survey *survey, const Point *point,
                               const GPtrArray *standing) {
  const Landmark *last = &survey->watch->last;
  const Change *change = survey_change(survey, last, point->metric);
  if (!change || change->verdict != VERDICT_IMPROVED)
    return NULL;
  double drop = point->value * (1 / change->ratio - 1), best_misfit = INFINITY;
  Regression *best = NULL;
  for (guint i = 0; i < standing->len; i++) {
    Regression *record = standing->pdata[i];
    double misfit = fabs(log(drop / (record->new_value - record->old_value)));
    gboolean is_touched =
        fixes_touch_culprit(night->context, record, last->name, survey->commit->name);
    if (!(misfit <= log(SIZE_TOLERANCE)))
      continue;
    if (can_look_back(night, survey, record) && !is_back(survey, record))
      continue;
    if (misfit + !is_touched < best_misfit) {
      best_misfit = misfit + !is_touched;
      best = record;
    }
  }
  return best;
}

static gboolean close_record(Night *night, const Survey *survey, Regression *record,
                             GError **error) {
  const Landmark *last = &survey->watch->last;
  const Change *change = survey_change(survey, last, record->metric);
  gboolean is_sudden = change && change->verdict == VERDICT_IMPROVED;
  landmark_copy(&record->last_bad, is_sudden ? last : &record->bad);
  landmark_copy(&record->gone, survey->commit);
  record->is_fix_pending = TRUE;
  record->attempts = 0;
  record_enter(record, STATE_FIXED);
  return record_save(night, record, error);
}

static gboolean lower_floor(Night *night, Regression *record, const Landmark *floor,
                            GError **error) {
  if (floor->order >= fixes_floor(record)->order)
    return TRUE;
  landmark_copy(&record->floor, floor);
  return record_save(night, record, error);
}

gboolean fixes_notice(Night *night, const Survey *survey, const Point *point, GError **error) {
  g_autoptr(GPtrArray) standing = g_ptr_array_new();
  for (guint i = 0; i < night->records->len; i++) {
    Regression *record = night->records->pdata[i];
    if (regression_is_standing(record) && record_is_of(record, point->case_name, point->metric))
      g_ptr_array_add(standing, record);
  }
  const Regression *undone = find_undone(night, survey, point, standing);
  // Oldest first. A later one's good commit had the older one in it, and is no longer the level to
  // get back to.
  for (guint i = 0; i < standing->len; i++) {
    Regression *record = standing->pdata[i];
    if (!is_back(survey, record) && !(undone && record == undone))
      continue;
    if (!close_record(night, survey, record, error))
      return FALSE;
    for (guint later = i + 1; later < standing->len; later++)
      if (!lower_floor(night, standing->pdata[later], fixes_floor(record), error))
        return FALSE;
  }
  return TRUE;
}
