#include "bisect/search/state.h"

#include <math.h>

// The odds left to a commit after reverting it changed nothing. Not 0, since reverts can mislead.
static const double cleared_odds = 0.01;
// Two builds differ by about this much from code layout alone. At 0.025 the simulation loses a
// second culprit of 5% in three histories of ten.
static const double layout_size = 0.01;
// The share of the change that must have a name before `layout_size` applies. It is well above
// half, so that one of two similar steps does not hide the other.
constexpr double dominant_share = 0.75;

static Gap *gap_at(const Search *search, guint index) {
  return search->gaps->pdata[index];
}

static guint index_of(const Search *search, const Gap *gap) {
  guint index = 0;
  g_ptr_array_find(search->gaps, gap, &index);
  return index;
}

gboolean gap_is_in_history(const Gap *gap) {
  return gap->from->kind == PROBE_COMMIT && gap->to->kind == PROBE_COMMIT;
}

Gap *gap_new(const Search *search, Variant *from, Variant *to, Shift size) {
  Gap *gap = g_new(Gap, 1);
  *gap = (Gap){from, to, positions_new(), size};
  for (guint at = from->base + 1; gap_is_in_history(gap) && at <= to->base; at++)
    if (search->commits[at].is_relevant)
      g_array_append_val(gap->commits, at);
  return gap;
}

void gap_free(Gap *gap) {
  g_array_unref(gap->commits);
  g_free(gap);
}

static gboolean is_mostly_named(const Search *search) {
  double named = 0;
  for (guint i = 0; i < search->gaps->len; i++) {
    const Gap *gap = gap_at(search, i);
    // The confirmed size has more samples than the gap's, unless it is only a lower bound.
    if (gap->state == GAP_NAMED)
      named += gap->found.size.is_at_least ? gap->size.value : gap->found.size.value;
  }
  return named > dominant_share * search->total.value;
}

// Once most of the change has a name, the rest is followed only where it is beyond what the code's
// new layout may do by itself. A search for that ends in a drift, or at a harmless commit.
static double bar_to_follow(const Search *search) {
  return search->bar + (search->total.error > 0 && is_mostly_named(search) ? layout_size : 0);
}

gboolean gap_may_be_a_fluke(const Search *search, const Gap *gap) {
  return gap->size.error > 0 && !gap->size.is_at_least &&
         asked_batches(search, gap->from, gap->to) < 2;
}

gboolean gap_is_live(const Search *search, const Gap *gap) {
  if (gap->state != GAP_OPEN)
    return FALSE;
  if (is_mostly_named(search))
    return gap->size.value - gap->size.error >= bar_to_follow(search) &&
           !gap_may_be_a_fluke(search, gap);
  return shift_is_above(&gap->size, search->bar) ||
         (gap->size.value >= search->bar && batches_are_spent(search, gap->from, gap->to));
}

static gboolean goes_back(const Search *search, const Gap *gap) {
  Shift turned = shift_add((Shift){0}, gap->size, -1);
  return shift_is_above(&turned, search->bar + turned.margin);
}

gboolean gap_is_undone(const Search *search, const Gap *gap) {
  double left = gap->size.value;
  for (guint i = index_of(search, gap) + 1; i < search->gaps->len; i++) {
    const Gap *later = gap_at(search, i);
    left += later->size.value;
    if (gap_is_in_history(later) && goes_back(search, later) &&
        left < MAX(search->bar, gap->size.value / 10))
      return TRUE;
  }
  return FALSE;
}

Span span_around(const Search *search, const Gap *gap) {
  guint first = index_of(search, gap), last = first;
  while (gap_at(search, first)->from->kind != PROBE_COMMIT)
    first--;
  while (gap_at(search, last)->to->kind != PROBE_COMMIT)
    last++;
  return (Span){first, last, gap_at(search, first)->from->base, gap_at(search, last)->to->base};
}

Span span_of_commit(const Search *search, guint position) {
  guint index = 0;
  while (gap_at(search, index)->to->base < position)
    index++;
  return span_around(search, gap_at(search, index));
}

static bool is_cleared_by_revert(const Search *search, const Gap *gap) {
  return !gap_is_in_history(gap) && gap->size.value < search->bar;
}

double weight_in(const Search *search, const Gap *gap, guint position) {
  return search->commits[position].weight * (is_cleared_by_revert(search, gap) ? cleared_odds : 1);
}

static Shift size_of_gaps(const Search *search, guint first, guint last) {
  Shift size = {0};
  for (guint i = first; i <= last; i++)
    size = shift_add(size, gap_at(search, i)->size, 1);
  return size;
}

// Replaces a span's gaps with one. What its reverts showed lives on in the weights.
static Gap *flatten(Search *search, Span span, Shift size) {
  Gap *flat =
      gap_new(search, gap_at(search, span.first)->from, gap_at(search, span.last)->to, size);
  for (guint i = span.first; i <= span.last; i++) {
    const Gap *gap = gap_at(search, i);
    flat->distrusts_reverts |= gap->distrusts_reverts;
    for (guint j = 0; j < gap->commits->len; j++) {
      Commit *commit = &search->commits[POSITION(gap->commits, j)];
      commit->weight = weight_in(search, gap, POSITION(gap->commits, j));
      commit->is_cleared |= is_cleared_by_revert(search, gap);
    }
  }
  g_ptr_array_remove_range(search->gaps, span.first, span.last - span.first + 1);
  g_ptr_array_insert(search->gaps, span.first, flat);
  return flat;
}

// Sizes the two sides of a probe: one by measuring against the faster end, and the other by what
// is left. An error of a large step swamps the rest, which is then measured when its turn comes.
static gboolean measure_sides(Search *search, Variant *from, Variant *probe, Variant *to,
                              const Shift *whole, Shift sides[2]) {
  guint near = search->sign > 0 ? 0 : 1;
  if (!ask_batch(search, near ? probe : from, near ? to : probe, whole, &sides[near]))
    return FALSE;
  sides[!near] = shift_add(*whole, sides[near], -1);
  if (sides[near].is_at_least && whole->is_at_least)
    sides[!near] = (Shift){0};
  return TRUE;
}

static void split(Search *search, Gap *gap, Gap *left, Gap *right) {
  guint index = index_of(search, gap);
  left->distrusts_reverts = right->distrusts_reverts = gap->distrusts_reverts;
  g_ptr_array_remove_index(search->gaps, index);
  g_ptr_array_insert(search->gaps, index, right);
  g_ptr_array_insert(search->gaps, index, left);
}

static gboolean has_relevant(const Search *search, guint from, guint to) {
  for (guint at = from + 1; at <= to; at++)
    if (search->commits[at].is_relevant)
      return TRUE;
  return FALSE;
}

void chain_insert_commit(Search *search, Variant *variant) {
  Span span = span_of_commit(search, variant->base);
  Variant *from = gap_at(search, span.first)->from, *to = gap_at(search, span.last)->to;
  Shift whole = size_of_gaps(search, span.first, span.last);
  // Dropped commits are taken to change nothing, with enough doubt to be checked at the end.
  Shift sides[2] = {whole, whole}, assumed = {0, search->bar, search->bar};
  gboolean has_left = has_relevant(search, span.from, variant->base);
  gboolean has_right = has_relevant(search, variant->base, span.to);
  if (has_left != has_right)
    sides[has_left] = assumed;
  else if (!measure_sides(search, from, variant, to, &whole, sides))
    return;
  Gap *gap = flatten(search, span, whole);
  Gap *left = gap_new(search, from, variant, sides[0]),
      *right = gap_new(search, variant, to, sides[1]);
  left->is_assumed = right->is_assumed = has_left != has_right;
  split(search, gap, left, right);
}

void chain_insert_revert(Search *search, Gap *gap, Variant *variant, const GArray *group) {
  Shift sides[2];
  if (!measure_sides(search, gap->from, variant, gap->to, &gap->size, sides))
    return;
  Gap *left = gap_new(search, gap->from, variant, sides[0]);
  Gap *right = gap_new(search, variant, gap->to, sides[1]);
  for (guint i = 0, next = 0; i < gap->commits->len; i++) {
    gboolean is_reverted = next < group->len && POSITION(group, next) == POSITION(gap->commits, i);
    g_array_append_val((is_reverted ? right : left)->commits, POSITION(gap->commits, i));
    next += is_reverted;
  }
  split(search, gap, left, right);
}

// A link may fail after it was taken in: one that was assumed to be sound, or that fails only now
// and then. FALSE where it is an end, which leaves nothing to go on.
static gboolean drop_broken_links(Search *search) {
  for (guint i = 0; i + 1 < search->gaps->len; i++) {
    if (variant_is_usable(gap_at(search, i)->to))
      continue;
    Span span = span_around(search, gap_at(search, i));
    span.last = span_around(search, gap_at(search, i + 1)).last;
    flatten(search, span, size_of_gaps(search, span.first, span.last));
    i = span.first - 1;
  }
  return variant_is_usable(variant_at(search, 0)) &&
         variant_is_usable(variant_at(search, search->count));
}

static gboolean is_quiet(const Search *search, const Gap *gap) {
  return gap->state <= GAP_FLAT && !gap_is_live(search, gap) && !goes_back(search, gap);
}

// Tries to close a doubtful gap and all the quiet ones around it with one comparison.
static gboolean close_together(Search *search, const Gap *gap) {
  guint first = index_of(search, gap), last = first;
  while (first > 0 && is_quiet(search, gap_at(search, first - 1)))
    first--;
  while (last + 1 < search->gaps->len && is_quiet(search, gap_at(search, last + 1)))
    last++;
  Variant *from = gap_at(search, first)->from, *to = gap_at(search, last)->to;
  Shift size = size_of_gaps(search, first, last);
  if (first == last || last - first + 1 == search->gaps->len || search->recounts > 0 ||
      (!asked_batches(search, from, to) && shift_is_above(&size, search->bar)))
    return FALSE;
  if (!ask_until_clear(search, from, to, search->bar, 0, &size))
    return TRUE;
  if (size.value >= search->bar)
    return FALSE;
  for (guint i = first; i <= last; i++) {
    gap_at(search, i)->state = GAP_FLAT;
    gap_at(search, i)->size = i == first ? size : (Shift){0};
  }
  return TRUE;
}

// Whether the confirmed culprits, at their own sizes, leave too little for another step.
static gboolean is_all_named(const Search *search) {
  Shift rest = search->total;
  for (guint i = 0; i < search->gaps->len; i++)
    if (gap_at(search, i)->state == GAP_NAMED)
      rest = shift_add(rest, gap_at(search, i)->found.size, -1);
  rest.value = fabs(rest.value);
  return is_mostly_named(search) && !rest.is_at_least &&
         shift_is_below(&rest, bar_to_follow(search));
}

static void settle(Search *search, Gap *gap) {
  gboolean is_trusted =
      search->recounts == 0 || asked_batches(search, gap->from, gap->to) > search->recounts;
  if ((is_trusted && shift_is_below(&gap->size, bar_to_follow(search))) ||
      (search->recounts == 0 && is_all_named(search)) ||
      batches_are_spent(search, gap->from, gap->to)) {
    gap->state = GAP_FLAT;
    return;
  }
  Shift size;
  if (!close_together(search, gap) && ask_batch(search, gap->from, gap->to, NULL, &size))
    gap->size = size;
}

Gap *chain_next_gap(Search *search) {
  while (!search->error && drop_broken_links(search)) {
    Gap *live = NULL, *doubtful = NULL;
    for (guint i = 0; i < search->gaps->len; i++) {
      Gap *gap = gap_at(search, i);
      Gap **largest = gap_is_live(search, gap) ? &live : &doubtful;
      if (gap->state == GAP_OPEN && (!*largest || gap->size.value > (*largest)->size.value) &&
          !gap_is_undone(search, gap))
        *largest = gap;
    }
    if (live || !doubtful)
      return live;
    settle(search, doubtful);
  }
  return NULL;
}

double chain_missing_size(const Search *search) {
  Shift missing = shift_add(search->total, size_of_gaps(search, 0, search->gaps->len - 1), -1);
  return missing.is_at_least ? 0 : missing.value;
}
