#include "suite/drivers/recording.h"

#include "results/support/clock.h"
#include "suite/drivers/comparison_validity.h"
#include "suite/source/source.h"

#include <math.h>

// How many first parents lead back from `new` to `old`; 0 where they do not lead there.
static guint distance(History *history, const char *old, const char *new) {
  g_autoptr(GPtrArray) commits = history_first_parents(history, old, new, NULL);
  if (!commits || commits->len == 0)
    return 0;
  g_auto(GStrv) parents = history_parents(history, commits->pdata[0], NULL);
  return parents && g_strcmp0(parents[0], old) == 0 ? commits->len : 0;
}

static gboolean count_first_parents(History *history, const char *commit, const Landmark *near,
                                    gint64 *count, GError **error) {
  if (near && near->name) {
    guint ahead = distance(history, near->name, commit);
    guint behind = ahead ? 0 : distance(history, commit, near->name);
    *count = near->order + ahead - behind;
    if (*count > 0 && (ahead || behind || g_str_equal(commit, near->name)))
      return TRUE;
  }
  g_autoptr(GPtrArray) commits = history_first_parents(history, NULL, commit, error);
  *count = commits ? commits->len : 0;
  return commits != NULL;
}

static CommitInfo *describe(Context *context, const char *commit, GError **error) {
  History *history = source_history(context, error);
  return history ? history_commit_info(history, commit, error) : NULL;
}

gboolean landmark_of_commit(Context *context, const char *commit, const Landmark *near,
                            Landmark *landmark, GError **error) {
  g_autoptr(CommitInfo) info = describe(context, commit, error);
  gint64 order;
  if (!info || !count_first_parents(context->history, commit, near, &order, error))
    return FALSE;
  landmark_copy(landmark, &(Landmark){info->hash, info->subject, info->author, order});
  return TRUE;
}

gboolean landmark_of_toolchain(Context *context, const Toolchain *toolchain, Landmark *landmark,
                               GError **error) {
  if (toolchain->revision)
    return landmark_of_commit(context, toolchain->revision, NULL, landmark, error);
  landmark_copy(landmark, &(Landmark){toolchain->name, .order = toolchain->major,
                                      .toolchain_id = toolchain->id});
  return TRUE;
}

Run *run_of_commit(Context *context, const char *branch, const Landmark *commit, GError **error) {
  g_autoptr(CommitInfo) info = describe(context, commit->name, error);
  if (!info)
    return NULL;
  Run *run = run_new(branch, info->hash);
  run->revision = g_strdup(info->hash);
  run->subject = g_strdup(info->subject);
  run->author = g_strdup(info->author);
  run->committed = info->time;
  run->order = commit->order;
  return run;
}

Run *run_of_toolchain(Context *context, const Toolchain *toolchain, const Landmark *landmark,
                      GError **error) {
  Run *run = toolchain->revision ? run_of_commit(context, BRANCH_OF_REVISIONS, landmark, error)
                                 : run_new(BRANCH_OF_RELEASES, toolchain->name);
  if (!run)
    return NULL;
  run->order = landmark->order;
  run->configuration = g_strdup(toolchain->configuration);
  return run;
}

Point point_alone(const Comparison *comparison, const Change *change) {
  // A run that did not do the work has no value, however fast it was.
  bool has_failed = change->verdict == VERDICT_FAILED ||
                    (change->unit != UNIT_RULE && !is_side_valid(&comparison->new));
  return (Point){.case_name = g_intern_string(comparison->new.case_name),
                 .case_version = g_intern_string(comparison->new.case_version),
                 .metric = g_intern_string(change->metric),
                 .unit = change->unit,
                 .verdict = has_failed ? VERDICT_FAILED : change->verdict,
                 .value = has_failed ? NAN : change->new_value,
                 .ratio = NAN,
                 .low = NAN,
                 .high = NAN,
                 .anchor_value = NAN};
}

Point point_anchored(const Comparison *comparison, const Change *change, const char *anchor,
                     double anchor_value) {
  Point point = point_alone(comparison, change);
  point.anchor = g_intern_string(anchor);
  point.anchor_value = anchor_value;
  if (comparison->old.toolchain && is_comparison_valid(comparison)) {
    point.ratio = change->ratio;
    point.low = change->low;
    point.high = change->high;
  } else if (!comparison->old.toolchain && !isnan(point.value)) {
    point.ratio = point.low = point.high = 1;
  }
  // A counter reads the same on every host, and may be 0.
  gboolean is_exact = change->unit == UNIT_RULE ||
                      (change->unit == UNIT_COUNT && !g_str_equal(change->metric, "instructions"));
  if (!is_exact)
    point.value = point.ratio * anchor_value;
  return point;
}

void run_add_solo_seconds(Run *run, const Comparison *comparison) {
  double seconds = 0;
  guint count = 0;
  for (guint i = 0; i < comparison->pairs->len; i++) {
    const Pair *pair = &g_array_index(comparison->pairs, Pair, i);
    if (pair->method == METHOD_SOLO && pair->new.outcome == OUTCOME_FINISHED) {
      seconds += pair->new.cpu_seconds;
      count++;
    }
  }
  const Change *cpu = comparison_change(comparison, "cpu");
  if (!cpu || count == 0 || cpu->verdict == VERDICT_FAILED || !is_side_valid(&comparison->new))
    return;
  Point point = point_alone(comparison, cpu);
  point.verdict = VERDICT_MEASURED;
  point.value = seconds / count;
  g_array_append_val(run->points, point);
}

gboolean run_record(Context *context, Run *run, GError **error) {
  Store *store = context_store(context, error);
  run->ended = MAX(run->started, clock_now());
  return store && runs_add(store, run, error);
}
