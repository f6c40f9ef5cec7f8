// No commit is named on the probes that led to it: each name needs samples of its own.
#include "bisect/search/state.h"

#include <math.h>

// A step's size varies somewhat with the commits around it.
static gboolean exceeds(const Shift *one, const Shift *other) {
  return !one->is_at_least && !other->is_at_least &&
         one->value > 1.15 * other->value + 3 * hypot(one->error, other->error) + 1e-9;
}

// What a step on the new end would be on the old one, if steps add seconds rather than multiply.
static Shift moved_to_old_end(const Search *search, Shift size) {
  double total = search->sign * search->total.value;
  double ratio = 1 + exp(total) - exp(total - search->sign * size.value);
  if (ratio > 0 && !search->total.is_at_least) {
    size.value = search->sign * log(ratio);
    size.error = hypot(size.error, search->total.error) * exp(fabs(total - log(ratio)));
  }
  return size;
}

static gboolean sizes_agree(const Search *search, const Gap *gap, const Shift *reverted,
                            const Shift *applied) {
  Shift moved = moved_to_old_end(search, *reverted);
  return !(exceeds(applied, reverted) && exceeds(applied, &moved)) &&
         !(exceeds(reverted, applied) && exceeds(&moved, applied)) &&
         !(exceeds(&gap->size, reverted) && exceeds(&gap->size, applied));
}

static void report_event(const Search *search, SearchEvent event, guint culprit) {
  if (search->request->tools->report_event)
    search->request->tools->report_event(event, culprit, search->request->data);
}

static gboolean is_named(const Search *search, guint position) {
  for (guint i = 0; i < search->gaps->len; i++) {
    const Gap *gap = search->gaps->pdata[i];
    if (gap->state == GAP_NAMED && gap->found.culprit == position)
      return TRUE;
  }
  return FALSE;
}

// A step that is the whole change was cross-checked with the ends, and needs only plain pairs
// unless that cross-check disagreed.
static gboolean revert_takes_it(Search *search, const Gap *gap, Variant *without, Variant *after,
                                Shift *size) {
  gboolean is_whole = !exceeds(&search->total, &gap->size) && !shift_is_disputed(&search->total);
  return variant_build(search, without) && variant_build(search, after) &&
         (is_whole ? ask_until_sure : ask_strictly)(search, without, after, gap->size.value,
                                                    size) &&
         shift_is_sure(size, search->bar);
}

// The variant that differs from `without` by the suspect alone: the new end, less the later commit
// that had to be reverted together with the suspect.
static Variant *restore_suspect(Search *search, const Variant *without) {
  return without->commits->len == 1
             ? variant_at(search, search->count)
             : variant_of_one(search, PROBE_REVERT, search->count, POSITION(without->commits, 1));
}

// Whether the new end still has a step of `size` against `without`. The later commit that
// `without` also reverts may have fixed it.
static bool step_persists(Search *search, Variant *without, const Shift *size) {
  if (without->commits->len == 1)
    return true;
  double min_size = MAX(search->bar, size->value / 10);
  Shift remaining;
  return ask_until_clear(search, without, variant_at(search, search->count), min_size, size->value,
                         &remaining) &&
         shift_is_above(&remaining, min_size);
}

static gboolean apply_brings_it(Search *search, Variant *with, double expected, Shift *size) {
  return variant_build(search, with) &&
         ask_until_clear(search, variant_at(search, 0), with, MAX(search->bar, expected / 4),
                         expected, size) &&
         shift_is_above(size, search->bar);
}

static gboolean confirm_by_revert(Search *search, Gap *gap, guint suspect) {
  if (search->commits[suspect].revert_misled || is_named(search, suspect))
    return FALSE;
  Variant *without = variant_without(search, search->count, suspect);
  Variant *after = restore_suspect(search, without);
  Variant *with = variant_of_one(search, PROBE_APPLY, 0, suspect);
  Shift reverted, applied;
  search->commits[suspect].revert_misled =
      !variant_is_usable(with) || !revert_takes_it(search, gap, without, after, &reverted) ||
      !step_persists(search, without, &reverted) ||
      !apply_brings_it(search, with, reverted.value, &applied) ||
      !sizes_agree(search, gap, &reverted, &applied);
  if (search->commits[suspect].revert_misled)
    return FALSE;
  gap->state = GAP_NAMED;
  gap->found = (Found){suspect, suspect, suspect, 0, EVIDENCE_REVERT, without, after, reverted};
  gap->alone = applied;
  if (!search->commits[suspect].is_confirmed)
    report_event(search, SEARCH_CONFIRMED_STEP, suspect);
  search->commits[suspect].is_confirmed = true;
  return TRUE;
}

// Where the suspect's lines were undone or rewritten later on; 0 if they stand.
static guint undoing_of(Search *search, guint suspect, const Sequel *sequel) {
  if (sequel->revert || suspect == search->count ||
      variant_of_one(search, PROBE_REVERT, search->count, suspect)->state != VARIANT_CONFLICT)
    return sequel->revert;
  return find_revert_conflict(search, suspect, search->count);
}

typedef enum { HARM_NO, HARM_YES, HARM_UNKNOWN } Harm;

// Whether the culprit does its harm when it is applied at an earlier position. A cherry-pick that
// conflicts, does not compile or does not run is HARM_UNKNOWN: only a measurement gives HARM_NO.
static Harm harm_at(Search *search, const Found *found, guint position) {
  Variant *with = variant_of_one(search, PROBE_APPLY, position, found->culprit);
  // Every step has links of the chain around it, so the link before has the position's level.
  Variant *level = variant_at(search, span_of_commit(search, position + 1).from);
  double size = MIN(search->bar, found->size.value / 2);
  Shift shift;
  if (!variant_build(search, with) || !ask_until_clear(search, level, with, size, 0, &shift))
    return HARM_UNKNOWN;
  // A commit gets named for a "no", so that must fall clearly short of the step.
  gboolean falls_short = found->size.is_at_least || exceeds(&found->size, &shift);
  if (shift.value < size && !falls_short && !ask_until_sure(search, level, with, 0, &shift))
    return HARM_UNKNOWN;
  return shift.value >= size ? HARM_YES : HARM_NO;
}

// The position that best halves the odds of the commits after `low` up to `high`, leaving out those
// in `skipped`; 0 where there is none.
static guint middle_of(const Search *search, guint low, guint high, GHashTable *skipped) {
  g_autofree double *odds = g_new0(double, high - low + 1);
  for (guint at = low + 1; at <= high; at++) {
    const Commit *commit = &search->commits[at];
    // A commit whose revert took the step away, though it does no harm alone, is very likely it.
    odds[at - low] =
        odds[at - low - 1] + (commit->revert_misled ? high : commit->is_relevant * 1.0);
  }
  guint best = 0;
  double total = odds[high - low];
  for (guint at = low + 1; at < high; at++)
    if (search->commits[at].is_relevant && odds[at - low] < total &&
        !g_hash_table_contains(skipped, GUINT_TO_POINTER(at)) &&
        (!best || fabs(odds[at - low] - total / 2) < fabs(odds[best - low] - total / 2)))
      best = at;
  return best;
}

static guint only_relevant(const Search *search, guint low, guint high) {
  guint count = 0, last = 0;
  for (guint at = low + 1; at <= high; at++)
    if (search->commits[at].is_relevant) {
      count++;
      last = at;
    }
  return count == 1 ? last : 0;
}

// The earlier commit from which on the culprit does harm, or 0. This is a second bisection, so it
// starts only if the culprit was measured to have no effect on the old end.
static guint find_required(Search *search, const Found *found) {
  guint high = found->culprit - 1, low = 0;
  while (high > 0 && !search->commits[high].is_relevant)
    high--;
  if (low == high || harm_at(search, found, low) != HARM_NO)
    return 0;
  report_event(search, SEARCH_SEEKS_REQUIRED, found->culprit);
  g_autoptr(GHashTable) skipped = g_hash_table_new(NULL, NULL);
  for (guint at; g_hash_table_size(skipped) < 4 && (at = middle_of(search, low, high, skipped));) {
    Harm harm = harm_at(search, found, at);
    if (harm == HARM_UNKNOWN)
      g_hash_table_add(skipped, GUINT_TO_POINTER(at));
    else
      *(harm == HARM_YES ? &high : &low) = at;
  }
  return only_relevant(search, low, high);
}

// Leaves the gap open where a side broke, and says whether the step is there.
static gboolean judge_gap(Search *search, Gap *gap, GapState state, Found found) {
  found.before = gap->from;
  found.after = gap->to;
  gboolean is_whole =
      gap->from == variant_at(search, 0) && gap->to == variant_at(search, search->count);
  found.size = search->total;
  if (!is_whole && !ask_strictly(search, gap->from, gap->to, gap->size.value, &found.size))
    return FALSE;
  gap->size = found.size;
  gap->found = found;
  if (is_whole || shift_is_sure(&found.size, search->bar))
    gap->state = state;
  else
    gap->state = found.size.value < search->bar ? GAP_FLAT : GAP_UNSURE;
  return gap->state == state;
}

static void confirm_by_parent(Search *search, Gap *gap, guint suspect, const Sequel *sequel) {
  // A step that went away again is not the one to blame, and the chain must see it go.
  guint undoing = undoing_of(search, suspect, sequel);
  if (undoing && probe_position(search, undoing))
    return;
  if (sequel->revert && !variant_is_usable(variant_at(search, sequel->revert))) {
    guint last = sequel->landing ? sequel->landing - 1 : sequel->revert;
    if (probe_position(search, last))
      return;
    if (!variant_is_usable(variant_at(search, last))) {
      gap->state = GAP_UNSURE;
      return;
    }
  }
  // The strict test is slow to find nothing, so a size that is only inferred gets a glance first.
  if (gap->is_assumed) {
    gap->is_assumed = FALSE;
    Shift size;
    if (ask_until_clear(search, gap->from, gap->to, search->bar, gap->size.value, &size))
      gap->size = size;
    return;
  }
  if (!judge_gap(search, gap, GAP_NAMED, (Found){suspect, suspect, suspect}))
    return;
  report_event(search, SEARCH_CONFIRMED_STEP, suspect);
  gap->found.required = find_required(search, &gap->found);
}

// Going back to the history costs far more than making sure that the gap holds a step at all.
static gboolean measure_again(Search *search, Gap *gap) {
  Shift size;
  if (!gap_may_be_a_fluke(search, gap) || !ask_batch(search, gap->from, gap->to, NULL, &size))
    return FALSE;
  gap->size = size;
  return TRUE;
}

gboolean confirm_candidate(Search *search, Gap *gap) {
  guint suspect = POSITION(gap->commits, 0);
  Sequel sequel = {0};
  const SearchRequest *request = search->request;
  if (!request->tools->find_sequel(suspect, &sequel, request->data, &search->error))
    return TRUE;
  if (sequel.landing && confirm_by_revert(search, gap, sequel.landing))
    return TRUE;
  if (!gap_is_in_history(gap)) {
    if (!sequel.revert && (confirm_by_revert(search, gap, suspect) || measure_again(search, gap)))
      return TRUE;
    gap->distrusts_reverts = TRUE;
    // A cherry-pick that cannot be measured is no evidence against the suspect, so the next probes
    // are its parent and itself: one distant build and one small one.
    return !sequel.revert && !variant_is_usable(variant_of_one(search, PROBE_APPLY, 0, suspect)) &&
           probe_boundaries(search, suspect, suspect);
  }
  if (gap->to->base > gap->from->base + 1)
    return FALSE;
  confirm_by_parent(search, gap, suspect, &sequel);
  return TRUE;
}

bool restore_confirmation(Search *search, Gap *gap) {
  guint suspect = 0, suspect_count = 0;
  for (guint i = 0; i < gap->commits->len; i++)
    if (!search->commits[POSITION(gap->commits, i)].is_cleared) {
      suspect = POSITION(gap->commits, i);
      suspect_count++;
    }
  return suspect_count == 1 && search->commits[suspect].is_confirmed &&
         (measure_again(search, gap) || confirm_by_revert(search, gap, suspect));
}

void confirm_range(Search *search, Gap *gap) {
  // Reverts that settled nothing are no ground to leave a commit out.
  Span span = span_around(search, gap);
  judge_gap(search, gap, GAP_STUCK, (Found){0, span.from + 1, span.to});
}
