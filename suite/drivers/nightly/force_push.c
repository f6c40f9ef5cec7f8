#include "suite/drivers/nightly/force_push.h"

#include "results/support/clock.h"
#include "suite/drivers/nightly/records.h"
#include "suite/drivers/recording.h"
#include "suite/source/git.h"

bool is_ancestor_commit(History *history, const char *commit, const char *descendant) {
  g_autofree char *merge_base =
      commit ? history_merge_base(history, commit, descendant, nullptr) : nullptr;
  return merge_base && g_str_equal(merge_base, commit);
}

// Returns nullptr if `commit` is missing, or has no ancestor in common with the tip.
static char *find_fork_point(const Night *night, const char *commit) {
  return history_merge_base(night->context->history, commit, night->tip, nullptr);
}

bool is_commit_off_branch(const Night *night, const char *commit) {
  g_autofree char *fork_point = find_fork_point(night, commit);
  if (fork_point)
    return !g_str_equal(fork_point, commit);
  // In a shallow clone it may be an ancestor beyond the boundary.
  g_autofree char *is_shallow = git_ask(&(Git){history_git_dir(night->context->history)},
                                        STRV("rev-parse", "--is-shallow-repository"));
  return g_strcmp0(is_shallow, "false") == 0;
}

static bool resolve_record(Night *night, Regression *record, GError **error) {
  record->is_off_branch = true;
  record_enter(record, record->announced ? STATE_FIXED : STATE_DISMISSED);
  return record_save(night, record, error);
}

// For an unresolved record whose bad commit left the branch.
static bool update_record(Night *night, Regression *record, GError **error) {
  History *history = night->context->history;
  g_autofree char *fork_point = find_fork_point(night, record->bad.name);
  const char *cause = record->culprit.name ? record->culprit.name : record->candidates[0];
  bool is_cause_on_branch =
      cause ? !is_commit_off_branch(night, cause)
            : fork_point && !is_ancestor_commit(history, fork_point, record->good.name);
  if (!is_cause_on_branch || (!fork_point && !record->culprit.name))
    return resolve_record(night, record, error);
  // The bad commit is a baseline, so a missing one is replaced. A search covers only the branch.
  if (!fork_point)
    landmark_copy(&record->bad, &record->culprit);
  else if (record->state == STATE_OPEN &&
           !landmark_of_commit(night->context, fork_point, &record->bad, &record->bad, error))
    return false;
  return record_save(night, record, error);
}

static bool has_lost_fix(const Night *night, const Regression *record) {
  if (record->state != STATE_FIXED || record->is_off_branch || !record->gone.name)
    return false;
  const char *fix = record->fix.name ? record->fix.name : record->gone.name;
  const char *cause = record->culprit.name ? record->culprit.name : record->bad.name;
  return is_commit_off_branch(night, fix) && !is_commit_off_branch(night, cause);
}

// If the fix was only rebased, this run closes the record again before anyone is notified.
static bool reopen_record(Night *night, Regression *record, GError **error) {
  if (g_strcmp0(record->announced, regression_state_name(STATE_FIXED)) == 0) {
    g_clear_pointer(&record->thread, g_free);
    record->recurrence_count++;
  }
  landmark_clear(&record->fix);
  landmark_clear(&record->gone);
  landmark_copy(&record->last_bad, record->culprit.name ? &record->culprit : &record->bad);
  record->is_fix_pending = false;
  record->state = record->bisected ? STATE_BISECTED : STATE_OPEN;
  record->opened = clock_now();
  record->closed = 0;
  return record_save(night, record, error);
}

bool force_push_update_records(Night *night, const char *last_commit, GError **error) {
  // Fixed records accumulate, and the check of an old commit is a long walk.
  bool was_force_pushed = last_commit && is_commit_off_branch(night, last_commit);
  for (guint i = 0; i < night->records->len; i++) {
    Regression *record = night->records->pdata[i];
    if (record->kind == REGRESSION_BUDGET)
      continue;
    if (was_force_pushed && has_lost_fix(night, record) && !reopen_record(night, record, error))
      return false;
    if (regression_is_standing(record) && is_commit_off_branch(night, record->bad.name) &&
        !update_record(night, record, error))
      return false;
  }
  return true;
}

// Sets `*commit` to the newest measured commit that is still on the branch, if there is one.
static bool find_last_measured_commit(const Night *night, char **commit, GError **error) {
  g_autoptr(GPtrArray) runs = runs_list(night->store, error);
  for (guint i = runs ? runs->len : 0; !*commit && i-- > 0;) {
    const Run *run = runs->pdata[i];
    if (run->outcome == RUN_MEASURED && g_str_equal(run->branch, night->branch) &&
        is_ancestor_commit(night->context->history, run->revision, night->tip))
      *commit = g_strdup(run->revision);
  }
  return runs != nullptr;
}

static bool rewind_baseline(const Night *night, Landmark *baseline, GError **error) {
  if (!baseline->name || !is_commit_off_branch(night, baseline->name))
    return true;
  g_autofree char *commit = find_fork_point(night, baseline->name);
  // The commit is missing if the cache that retained it was deleted.
  if (!commit && !find_last_measured_commit(night, &commit, error))
    return false;
  return !commit || landmark_of_commit(night->context, commit, baseline, baseline, error);
}

bool force_push_update_watch(const Night *night, Watch *watch, GError **error) {
  for (guint i = 0; i < watch->levels->len; i++)
    if (!rewind_baseline(night, &((Level *)watch->levels->pdata[i])->reference, error))
      return false;
  return rewind_baseline(night, &watch->last, error);
}
