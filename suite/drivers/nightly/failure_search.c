#include "suite/drivers/nightly/failure_search.h"

#include "bisect/history.h"
#include "results/support/error.h"
#include "suite/drivers/comparison_validity.h"
#include "suite/drivers/nightly/records.h"
#include "suite/drivers/recording.h"

// The endpoints get more runs than a probe, so that an intermittent failure is neither dismissed
// nor attributed to an arbitrary commit.
static constexpr guint CONFIRMATION_PAIR_COUNT = 5;

typedef enum { COMMIT_UNTESTABLE, COMMIT_PASSES, COMMIT_FAILS } CommitStatus;

typedef struct {
  Night *night;
  const Regression *record;
  Toolchain *reference; // the record's good commit; nullptr for a build record
  GPtrArray *inputs;    // the record's case; nullptr for a build record
  // The commits that may be the first with the new status, oldest first.
  GPtrArray *candidates;
  char *parent; // the newest commit known to have the old status
} FailureSearch;

static void failure_search_clear(FailureSearch *search) {
  toolchain_free(search->reference);
  g_clear_pointer(&search->inputs, g_ptr_array_unref);
  g_clear_pointer(&search->candidates, g_ptr_array_unref);
  g_free(search->parent);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FailureSearch, failure_search_clear)

static bool prepare_case(FailureSearch *search, GError **error) {
  Night *night = search->night;
  search->reference = toolchain_get(night->context, search->record->good.name, night->needs, error);
  if (!search->reference)
    return false;
  g_autoptr(GPtrArray) cases = g_ptr_array_new();
  g_ptr_array_add(cases, night_case(night, search->record->case_name));
  search->inputs = inputs_prepare(night->context, cases, search->reference->major, 0, error);
  return search->inputs != nullptr;
}

static bool test_commit(const FailureSearch *search, const char *commit, guint pair_count,
                        CommitStatus *status, GError **error) {
  Context *context = search->night->context;
  g_autoptr(GError) build_error = nullptr;
  g_autoptr(Toolchain) toolchain =
      toolchain_get(context, commit, search->night->needs, &build_error);
  if (!toolchain && !error_is(build_error, ERROR_UNBUILDABLE)) {
    g_propagate_error(error, g_steal_pointer(&build_error));
    return false;
  }
  if (search->record->kind == REGRESSION_BUILD) {
    *status = toolchain ? COMMIT_PASSES : COMMIT_FAILS;
    return true;
  }
  *status = COMMIT_UNTESTABLE;
  if (!toolchain)
    return true;
  // Paired, since the output is validated against that of the reference.
  const Input *input = search->inputs->pdata[0];
  MeasureRequest request = {{search->reference, input},
                            {toolchain, input},
                            .fixed_pairs = pair_count,
                            .method = input->is_threaded ? METHOD_THREADS : METHOD_SOLO};
  g_autoptr(Comparison) comparison = measure_one(context, &request, error);
  if (comparison && is_side_valid(&comparison->old))
    *status = is_side_valid(&comparison->new) ? COMMIT_PASSES : COMMIT_FAILS;
  return comparison != nullptr;
}

// The untested candidate nearest to the middle, or -1. The last has the new status by definition.
static int select_probe(const GPtrArray *candidates, GHashTable *untestable_commits) {
  int best = -1, middle = ((int)candidates->len - 1) / 2;
  for (int i = 0; i < (int)candidates->len - 1; i++)
    if (!g_hash_table_contains(untestable_commits, candidates->pdata[i]) &&
        (best < 0 || ABS(i - middle) < ABS(best - middle)))
      best = i;
  return best;
}

// Narrows `search->candidates` to the first commit after `old` that does not have `old_status`, and
// the untestable commits before it. Leaves none if `search->parent` contradicts that on a retest.
static bool find_transition(FailureSearch *search, const char *old, const char *new,
                            CommitStatus old_status, GError **error) {
  GPtrArray *candidates = history_first_parents(search->night->context->history, old, new, error);
  if (!candidates)
    return false;
  search->candidates = candidates;
  search->parent = g_strdup(old);
  g_autoptr(GHashTable) untestable =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  CommitStatus status;
  for (int index; (index = select_probe(candidates, untestable)) >= 0;) {
    if (!test_commit(search, candidates->pdata[index], 1, &status, error))
      return false;
    if (status == COMMIT_UNTESTABLE) {
      g_hash_table_add(untestable, g_strdup(candidates->pdata[index]));
    } else if (status == old_status) {
      g_free(search->parent);
      search->parent = g_strdup(candidates->pdata[index]);
      g_ptr_array_remove_range(candidates, 0, (guint)index + 1);
    } else {
      g_ptr_array_set_size(candidates, index + 1);
    }
  }
  if (!test_commit(search, search->parent, CONFIRMATION_PAIR_COUNT, &status, error))
    return false;
  if (status != old_status)
    g_ptr_array_set_size(candidates, 0);
  return true;
}

static bool find_culprit(FailureSearch *search, Regression *record, GError **error) {
  CommitStatus status;
  if (!test_commit(search, record->bad.name, CONFIRMATION_PAIR_COUNT, &status, error))
    return false;
  if (status == COMMIT_PASSES) {
    record_enter(record, STATE_DISMISSED);
    return true;
  }
  if (!find_transition(search, record->good.name, record->bad.name, COMMIT_PASSES, error))
    return false;
  const GPtrArray *candidates = search->candidates;
  if (candidates->len == 0) {
    record->attempts++;
    return true;
  }
  if (candidates->len == 1 && !landmark_of_commit(search->night->context, candidates->pdata[0],
                                                  &record->bad, &record->culprit, error))
    return false;
  if (candidates->len > 1) {
    g_strfreev(record->candidates);
    record->candidates = g_new0(char *, candidates->len + 1);
    for (guint i = 0; i < candidates->len; i++)
      record->candidates[i] = g_strdup(candidates->pdata[i]);
  }
  record_enter(record, STATE_BISECTED);
  return true;
}

static bool find_fix(FailureSearch *search, Regression *record, GError **error) {
  if (!find_transition(search, record->last_bad.name, record->gone.name, COMMIT_FAILS, error))
    return false;
  record->is_fix_pending = false;
  return search->candidates->len != 1 ||
         landmark_of_commit(search->night->context, search->candidates->pdata[0], &record->gone,
                            &record->fix, error);
}

bool failure_search_run(Night *night, Regression *record, GError **error) {
  g_auto(FailureSearch) search = {night, record};
  return (record->kind == REGRESSION_BUILD || prepare_case(&search, error)) &&
         (record->is_fix_pending ? find_fix : find_culprit)(&search, record, error) &&
         record_save(night, record, error);
}
