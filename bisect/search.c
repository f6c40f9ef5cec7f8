#include "bisect/search/state.h"
#include "results/support/order.h"

#include <math.h>

// A change just past the threshold may read a little under it in any one gap.
static const double most_of_total = 0.6;
static const double usual_risk = 0.01;
enum { MOST_RECOUNTS = 2 };

typedef struct {
  double sum, sum_of_logs, largest;
  guint count, heaviest;
} Odds;

static void odds_add(Odds *odds, guint position, double weight) {
  odds->count++;
  odds->sum += weight;
  odds->sum_of_logs += weight * log2(weight);
  if (weight > odds->largest) {
    odds->largest = weight;
    odds->heaviest = position;
  }
}

static SearchStatus status_of(const Odds *odds) {
  SearchStatus status = {odds->count, 0, 2};
  if (odds->count == 0)
    return status;
  status.builds_left += log2(odds->sum) - odds->sum_of_logs / odds->sum;
  if (odds->count == 1 || odds->largest > 1.5 * odds->sum / odds->count)
    status.suspect = odds->heaviest;
  return status;
}

SearchStatus search_forecast(const SearchRequest *request) {
  Odds odds = {0};
  for (guint i = 0; i < request->count; i++)
    if (request->candidates[i].steps)
      odds_add(&odds, i + 1, request->candidates[i].weight);
  return status_of(&odds);
}

// Adds the commits of `gap` whose `is_cleared` has the given value. False if there is none.
static bool add_gap_commits(Odds *odds, const Search *search, const Gap *gap, bool is_cleared) {
  guint previous_count = odds->count;
  for (guint i = 0; i < gap->commits->len; i++) {
    const Commit *commit = &search->commits[POSITION(gap->commits, i)];
    if (commit->is_cleared == is_cleared)
      odds_add(odds, POSITION(gap->commits, i), commit->weight);
  }
  return odds->count > previous_count;
}

static void tell(const Search *search) {
  if (!search->request->tools->tell)
    return;
  Odds odds = {0};
  for (guint i = 0; i < search->gaps->len; i++) {
    const Gap *gap = search->gaps->pdata[i];
    // A commit that a revert cleared is a candidate again only if its gap has no other.
    if (gap_is_live(search, gap) && !add_gap_commits(&odds, search, gap, false))
      add_gap_commits(&odds, search, gap, true);
  }
  SearchStatus status = status_of(&odds);
  search->request->tools->tell(&status, search->request->data);
}

// The step lies among dropped commits: the build reads more than it says.
static void widen(Search *search, Gap *gap) {
  for (guint at = gap->from->base + 1; at <= gap->to->base; at++) {
    search->commits[at].is_relevant = TRUE;
    g_array_append_val(gap->commits, at);
  }
  gap->distrusts_reverts = TRUE;
}

static void work_on(Search *search, Gap *gap) {
  if (gap->commits->len == 0)
    widen(search, gap);
  if (restore_confirmation(search, gap))
    return;
  tell(search);
  if (gap->commits->len == 1 && confirm_candidate(search, gap))
    return;
  if (!narrow_gap(search, gap))
    confirm_range(search, gap);
}

static gboolean has_state(const Search *search, GapState state) {
  for (guint i = 0; i < search->gaps->len; i++) {
    const Gap *gap = search->gaps->pdata[i];
    if (gap->state == state && !gap_is_undone(search, gap))
      return TRUE;
  }
  return FALSE;
}

static gboolean adds_up(const Search *search) {
  double share = has_state(search, GAP_NAMED) || has_state(search, GAP_STUCK) ? 0.5 : 0.35;
  return chain_missing_size(search) < share * search->total.value;
}

// Where the gaps fall far short of the whole change, a probe was misread. Reopens them, to be
// measured further.
static gboolean recount(Search *search) {
  if (search->error || adds_up(search) || search->recounts == MOST_RECOUNTS)
    return FALSE;
  search->recounts++;
  for (guint i = 0; i < search->gaps->len; i++) {
    Gap *gap = search->gaps->pdata[i];
    if (gap->state == GAP_FLAT)
      gap->state = GAP_OPEN;
  }
  return TRUE;
}

static int by_position(gconstpointer one, gconstpointer other) {
  const Found *a = one, *b = other;
  return COMPARE(a->last, b->last);
}

static gboolean is_listed(const GArray *list, const Found *found) {
  for (guint i = 0; i < list->len; i++) {
    const Found *other = &g_array_index(list, Found, i);
    if (other->first == found->first && other->last == found->last)
      return TRUE;
  }
  return FALSE;
}

static void collect(Search *search) {
  GArray *list = search->result->found;
  const Gap *oldest = NULL;
  for (guint i = 0; i < search->gaps->len; i++) {
    const Gap *gap = search->gaps->pdata[i];
    if ((gap->state != GAP_NAMED && gap->state != GAP_STUCK) || gap_is_undone(search, gap) ||
        is_listed(list, &gap->found))
      continue;
    g_array_append_val(list, gap->found);
    if (!oldest || gap->found.last < oldest->found.last)
      oldest = gap;
  }
  g_array_sort(list, by_position);
  // The oldest of several steps came on top of the old end, not of the others.
  if (list->len > 1 && oldest && oldest->found.evidence == EVIDENCE_REVERT) {
    Found *first = &g_array_index(list, Found, 0);
    first->before = variant_at(search, 0);
    first->after = variant_of_one(search, PROBE_APPLY, 0, first->culprit);
    first->size = oldest->alone;
  }
  for (guint i = 0; i < list->len; i++) {
    Shift *size = &g_array_index(list, Found, i).size;
    *size = shift_add((Shift){0}, *size, search->sign);
  }
}

static BisectionVerdict verdict_of(const Search *search) {
  if (has_state(search, GAP_NAMED))
    return BISECTION_FOUND;
  if (has_state(search, GAP_STUCK))
    return BISECTION_RANGE;
  // A step and its undoing must leave less than a step between them.
  gboolean is_even = TRUE;
  double left = 0;
  for (guint i = 0; i < search->gaps->len; i++) {
    const Gap *gap = search->gaps->pdata[i];
    is_even &= gap->state == GAP_FLAT;
    left += fabs(gap->size.value) >= search->bar ? gap->size.value : 0;
  }
  return !search->result->has_doubt && (is_even || fabs(left) < search->bar)
             ? BISECTION_DRIFT
             : BISECTION_INCONCLUSIVE;
}

static void search_start(Search *search, const SearchRequest *request) {
  *search = (Search){request, request->count, g_new0(Commit, request->count + 1),
                     request->change.value < 0 ? -1 : 1};
  search->total = shift_add((Shift){0}, request->change, search->sign);
  search->bar = MAX(MIN(request->threshold, most_of_total * search->total.value), 1e-12);
  for (guint at = 1; at <= request->count; at++) {
    const Candidate *candidate = &request->candidates[at - 1];
    search->commits[at] =
        (Commit){candidate->steps, candidate->steps != NULL, candidate->weight, usual_risk};
  }
  search->made = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  search->tallies = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  search->gaps = g_ptr_array_new_with_free_func((GDestroyNotify)gap_free);
  search->result = g_new0(SearchResult, 1);
  search->result->found = g_array_new(FALSE, FALSE, sizeof(Found));
  search->result->variants = g_ptr_array_new();
  search->result->free_variant_data = request->tools->free_variant_data;

  Variant *old = variant_at(search, 0), *new = variant_at(search, request->count);
  old->state = new->state = VARIANT_BUILT;
  old->level = (Shift){0};
  new->level = request->change;
  (search->sign > 0 ? new : old)->was_cut_off = request->change.is_at_least;
  Gap *whole = gap_new(search, old, new, search->total);
  // The ends have had their test, however wide its interval.
  whole->size.error = MIN(whole->size.error, search->total.value / 4);
  g_ptr_array_add(search->gaps, whole);
}

SearchResult *search_run(const SearchRequest *request, GError **error) {
  Search search;
  search_start(&search, request);
  do {
    for (Gap *gap; (gap = chain_next_gap(&search));)
      work_on(&search, gap);
  } while (recount(&search));

  g_autoptr(SearchResult) result = search.result;
  result->has_doubt =
      has_state(&search, GAP_UNSURE) || has_state(&search, GAP_OPEN) || !adds_up(&search);
  result->verdict = verdict_of(&search);
  collect(&search);
  g_ptr_array_unref(search.gaps);
  g_hash_table_unref(search.tallies);
  g_hash_table_unref(search.made);
  g_free(search.commits);
  if (!search.error)
    return g_steal_pointer(&result);
  g_propagate_error(error, search.error);
  return NULL;
}

void search_result_free(SearchResult *result) {
  if (!result)
    return;
  for (guint i = 0; i < result->variants->len; i++) {
    Variant *variant = result->variants->pdata[i];
    if (variant->data && result->free_variant_data)
      result->free_variant_data(variant->data);
    g_array_unref(variant->commits);
    g_free(variant);
  }
  g_ptr_array_unref(result->variants);
  g_array_unref(result->found);
  g_free(result);
}
