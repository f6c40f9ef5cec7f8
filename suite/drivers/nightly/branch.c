#include "suite/drivers/nightly/branch.h"

#include "results/store/watches.h"
#include "results/support/error.h"
#include "suite/drivers/nightly/failures.h"
#include "suite/drivers/nightly/force_push.h"
#include "suite/drivers/nightly/nearest.h"
#include "suite/drivers/nightly/searches.h"
#include "suite/drivers/nightly/survey.h"
#include "suite/drivers/recording.h"
#include "suite/source/source.h"

typedef struct {
  Night *night;
  Landmark last; // the commit that was measured last, if any
  Landmark aim;  // the one being worked on
  Landmark pin;
  GHashTable *searches_tried;
} Walk;

static void walk_clear(Walk *walk) {
  landmark_clear(&walk->last);
  landmark_clear(&walk->aim);
  landmark_clear(&walk->pin);
  g_hash_table_unref(walk->searches_tried);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

static Run *start_run(Night *night, const Landmark *commit, GError **error) {
  Run *run = commit->name ? run_of_commit(night->context, night->branch, commit, error)
                          : run_new(night->branch, night->branch);
  if (run)
    g_ptr_array_add(night->runs, run);
  return run;
}

static gboolean record_without_points(Walk *walk, RunOutcome outcome, const char *note,
                                      GError **error) {
  Run *run = start_run(walk->night, &walk->aim, error);
  if (!run)
    return FALSE;
  run->outcome = outcome;
  run->note = g_strdup(note);
  return night_record(walk->night, run, error);
}

static gboolean measure(Walk *walk, const Toolchain *toolchain, gboolean is_tip, const char *note,
                        GError **error) {
  Night *night = walk->night;
  if (!landmark_of_commit(night->context, toolchain->revision, &walk->aim, &walk->aim, error))
    return FALSE;
  Run *run = start_run(night, &walk->aim, error);
  if (!run)
    return FALSE;
  run->configuration = g_strdup(toolchain->configuration);
  run->note = g_strdup(note);
  Visit visit = {toolchain, walk->aim, walk->pin.name ? &walk->pin : NULL, is_tip};
  if (!survey_commit(night, &visit, run, error))
    return FALSE;
  landmark_copy(&walk->last, &walk->aim);
  return TRUE;
}

static gboolean visit_tip(Walk *walk, GError **error) {
  Night *night = walk->night;
  g_auto(Nearest) nearest = {0};
  if (!nearest_build(night->context, night->tip, walk->last.name, night->needs, &nearest, error))
    return FALSE;
  if (nearest.toolchain)
    return failures_judge_build(night, &walk->aim, &nearest, error) &&
           measure(walk, nearest.toolchain, TRUE, nearest.breakage, error);
  // With not even last night's commit to show for it, the recipe or the host is at fault.
  g_ptr_array_add(night->troubles, g_strdup(nearest.breakage));
  return record_without_points(walk, RUN_UNBUILDABLE, nearest.breakage, error);
}

static gboolean visit_earlier(Walk *walk, GError **error) {
  Context *context = walk->night->context;
  g_autoptr(Toolchain) toolchain =
      toolchain_get(context, walk->aim.name, walk->night->needs, error);
  if (toolchain)
    return measure(walk, toolchain, FALSE, NULL, error);
  if (!error_is(*error, ERROR_UNBUILDABLE))
    return FALSE;
  progress_note(context->progress, "%.12s does not build, and is left out", walk->aim.name);
  g_clear_error(error);
  return TRUE;
}

static gboolean visit(Walk *walk, const char *commit, GError **error) {
  Night *night = walk->night;
  gboolean is_tip = g_str_equal(commit, walk->night->tip);
  g_autoptr(Run) done = NULL;
  if (!runs_find_night(night->store, &(RunFilter){night->branch, commit, TRUE}, &done, error))
    return FALSE;
  if (done && !is_tip)
    return TRUE;
  if (!landmark_of_commit(night->context, commit, &walk->last, &walk->aim, error))
    return FALSE;
  // Older searches go first, or nights that measuring fills would never get to them.
  searches_run(night, walk->searches_tried);
  return (is_tip ? visit_tip : visit_earlier)(walk, error);
}

static gboolean add_history(Walk *walk, const BranchOrder *order, GPtrArray *commits,
                            GError **error) {
  History *history = walk->night->context->history;
  g_autofree char *since = history_resolve(history, order->since, error);
  g_autofree char *base =
      since ? history_merge_base(history, since, walk->night->tip, error) : NULL;
  g_autoptr(GPtrArray) range =
      base ? history_first_parents(history, base, walk->night->tip, error) : NULL;
  if (!range)
    return FALSE;
  // A release's tag is not on the branch, so the history starts where it left.
  g_ptr_array_add(commits, g_steal_pointer(&base));
  for (guint i = order->every; i < range->len; i += order->every)
    g_ptr_array_add(commits, g_strdup(range->pdata[i - 1]));
  return TRUE;
}

// A night that ran out of time is finished first. Starting again at each new tip might never end.
static gboolean add_unfinished(Walk *walk, GPtrArray *commits, GError **error) {
  Night *night = walk->night;
  g_autoptr(Run) run = NULL;
  if (!runs_find_night(night->store, &(RunFilter){night->branch}, &run, error))
    return FALSE;
  if (!run || run->outcome != RUN_OUT_OF_TIME || !run->revision)
    return TRUE;
  if (is_ancestor_commit(night->context->history, run->revision, night->tip))
    g_ptr_array_add(commits, g_strdup(run->revision));
  return TRUE;
}

static gboolean find_start(Walk *walk, const BranchOrder *order, GError **error) {
  Night *night = walk->night;
  g_autoptr(Run) run = NULL;
  if (!runs_find_night(night->store, &(RunFilter){night->branch, NULL, TRUE}, &run, error))
    return FALSE;
  if (run)
    landmark_copy(&walk->last, &(Landmark){run->revision, .order = run->order});
  if (!order->anchor)
    return TRUE;
  const char *pinned = settings_pin(night->context->settings, order->anchor);
  g_autofree char *pin =
      history_resolve(night->context->history, pinned ? pinned : order->anchor, error);
  return pin && landmark_of_commit(night->context, pin, &walk->last, &walk->pin, error);
}

// Declares every commit that the run may compare with the tip, before the tip is built.
static bool declare_revisions(const Walk *walk, const GPtrArray *commits, GError **error) {
  Night *night = walk->night;
  Context *context = night->context;
  toolchain_declare_revision(context, night->tip);
  toolchain_declare_revision(context, walk->pin.name);
  for (guint i = 0; i < commits->len; i++)
    toolchain_declare_revision(context, commits->pdata[i]);
  for (guint i = 0; i < night->records->len; i++) {
    const Regression *record = night->records->pdata[i];
    if (regression_is_standing(record))
      toolchain_declare_revision(context, record->good.name);
  }
  for (guint i = 0; i < night->cases->len; i++) {
    g_autoptr(Watch) watch =
        watches_get(night->store, night->branch, case_name(night->cases->pdata[i]), error);
    if (!watch)
      return false;
    toolchain_declare_revision(context, watch->anchor.name);
    toolchain_declare_revision(context, watch->last.name);
  }
  return true;
}

static gboolean walk_to_tip(Walk *walk, const BranchOrder *order, GError **error) {
  g_autoptr(GPtrArray) commits = g_ptr_array_new_with_free_func(g_free);
  walk->night->tip = source_fetch_branch(walk->night->context, order->branch, error);
  if (!walk->night->tip || !find_start(walk, order, error) ||
      !force_push_update_records(walk->night, walk->last.name, error) ||
      (order->since && !add_history(walk, order, commits, error)) ||
      !add_unfinished(walk, commits, error) || !declare_revisions(walk, commits, error))
    return FALSE;
  for (guint i = 0; i < commits->len; i++)
    if (!g_str_equal(commits->pdata[i], walk->night->tip) && !visit(walk, commits->pdata[i], error))
      return FALSE;
  if (!visit(walk, walk->night->tip, error))
    return FALSE;
  searches_run(walk->night, walk->searches_tried);
  return TRUE;
}

gboolean night_on_branch(Night *night, const BranchOrder *order, GError **error) {
  if (!source_history(night->context, error) || !night_follow(night, order->branch, error))
    return FALSE;
  g_auto(Walk) walk = {night, .searches_tried =
                                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  if (walk_to_tip(&walk, order, error))
    return TRUE;
  if (error_is(*error, ERROR_INPUT) && !walk.last.name)
    return FALSE;
  RunOutcome outcome = error_is(*error, ERROR_OUT_OF_TIME) ? RUN_OUT_OF_TIME : RUN_FAILED;
  g_autofree char *note = g_strdup((*error)->message);
  night_note_error(night, error);
  return record_without_points(&walk, outcome, note, error);
}
