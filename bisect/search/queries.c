// Asking how two variants compare, and keeping the answers.
#include "bisect/search/state.h"

#include <math.h>

enum { MOST_BATCHES = 3 }; // 8 pairs

// One pair tells a step of 7% from none, and a misreading is caught later.
static const double plain_size = 0.07;
// A probe of a fourfold step is clearly slow at threefold.
static const double huge_size = 1.39, clearly_slow = 1.1;

typedef struct {
  guint64 key;
  Shift pooled, strict;
  guint batches;
  gboolean has_strict;
} Tally;

static guint64 tally_key(const Variant *from, const Variant *to) {
  return 3 * variant_key(from) + variant_key(to);
}

static Tally *tally_of(Search *search, const Variant *from, const Variant *to) {
  guint64 key = tally_key(from, to);
  Tally *tally = g_hash_table_lookup(search->tallies, &key);
  if (!tally) {
    tally = g_new0(Tally, 1);
    tally->key = key;
    g_hash_table_add(search->tallies, tally);
  }
  return tally;
}

guint asked_batches(const Search *search, const Variant *from, const Variant *to) {
  guint64 key = tally_key(from, to);
  const Tally *tally = g_hash_table_lookup(search->tallies, &key);
  return tally ? tally->batches : 0;
}

static void note_levels(const Query *query, const Shift *shift) {
  Variant *first = query->first, *second = query->second;
  if (isnan(second->level.value))
    second->level = shift_add(first->level, *shift, 1);
  else if (isnan(first->level.value))
    first->level = shift_add(second->level, *shift, -1);
  if (shift->is_at_least && query->cut_off == 0)
    (shift->value > 0 ? second : first)->was_cut_off = TRUE;
}

static gboolean put(Search *search, const Query *query, Shift *shift) {
  const SearchRequest *request = search->request;
  if (search->error || !variant_is_usable(query->first) || !variant_is_usable(query->second) ||
      !request->tools->measure(query, shift, request->data, &search->error) ||
      !variant_is_usable(query->first) || !variant_is_usable(query->second))
    return FALSE;
  note_levels(query, shift);
  return TRUE;
}

// Two sides that both hang would hold each other until the time limit. So a variant that has yet
// to run meets the fast end before it meets one that was cut off.
static gboolean meet_fast_end(Search *search, Variant *variant, const Variant *partner) {
  if (!partner->was_cut_off || !isnan(variant->level.value))
    return TRUE;
  Variant *fast = variant_at(search, search->sign > 0 ? 0 : search->count);
  return put(search, &(Query){fast, variant, .pairs = 1}, &(Shift){0});
}

// The side that should be the faster goes first, which turns the sign for a fix.
static gboolean ask(Search *search, Variant *from, Variant *to, Query query, Shift *shift) {
  if (!meet_fast_end(search, from, to) || !meet_fast_end(search, to, from))
    return FALSE;
  *shift = (Shift){0};
  query.first = search->sign > 0 ? from : to;
  query.second = search->sign > 0 ? to : from;
  return (from->was_cut_off && to->was_cut_off) || put(search, &query, shift);
}

static gboolean add_batch(Search *search, Variant *from, Variant *to, Query query, Shift *shift) {
  Tally *tally = tally_of(search, from, to);
  query.batch = tally->batches;
  if (query.pairs == 0 || tally->batches > 0)
    query.pairs = 1U << CLAMP(tally->batches, 1, 4);
  if (!ask(search, from, to, query, shift))
    return FALSE;
  if (query.cut_off == 0 || !shift->is_at_least)
    *shift = tally->pooled = tally->batches++ > 0 ? shift_pool(tally->pooled, *shift) : *shift;
  return TRUE;
}

static gboolean is_plain(const Search *search, double size) {
  return size > MAX(plain_size, 2 * search->bar);
}

gboolean ask_batch(Search *search, Variant *from, Variant *to, const Shift *whole, Shift *shift) {
  Query query = {.pairs = is_plain(search, whole ? whole->value : search->total.value)};
  if (whole && whole->value > huge_size && !whole->is_at_least && !asked_batches(search, from, to))
    query.cut_off = clearly_slow;
  if (!add_batch(search, from, to, query, shift))
    return FALSE;
  if (whole && query.cut_off > 0 && shift->is_at_least && shift->value > 0)
    *shift = *whole;
  return TRUE;
}

gboolean batches_are_spent(const Search *search, const Variant *from, const Variant *to) {
  return asked_batches(search, from, to) >= MOST_BATCHES + search->recounts;
}

gboolean ask_until_clear(Search *search, Variant *from, Variant *to, double size, double expected,
                         Shift *shift) {
  const Tally *tally = tally_of(search, from, to);
  Query query = {.pairs = is_plain(search, expected ? expected : search->total.value),
                 .expected = expected};
  *shift = tally->pooled;
  while (tally->batches <= search->recounts ||
         (!shift_is_above(shift, size) && !shift_is_below(shift, size) &&
          !batches_are_spent(search, from, to)))
    if (!add_batch(search, from, to, query, shift))
      return FALSE;
  return TRUE;
}

gboolean ask_until_sure(Search *search, Variant *from, Variant *to, double expected, Shift *shift) {
  do {
    if (!add_batch(search, from, to, (Query){.expected = expected}, shift))
      return FALSE;
  } while (!shift_is_sure(shift, search->bar) && !shift_is_below(shift, search->bar) &&
           asked_batches(search, from, to) <= MOST_BATCHES + 1);
  return TRUE;
}

gboolean ask_strictly(Search *search, Variant *from, Variant *to, double expected, Shift *shift) {
  Tally *tally = tally_of(search, from, to);
  Query query = {.limit = search->bar / 2, .expected = expected};
  if (!tally->has_strict && !ask(search, from, to, query, &tally->strict))
    return FALSE;
  tally->has_strict = TRUE;
  *shift = tally->strict;
  return TRUE;
}
