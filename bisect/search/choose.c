// Picks the probe that promises the most information for the least building.
//
// A probe parts a gap's commits into two sets. The compiler cache has every file as it is at both
// ends of the gap, so the probe compiles only the files that both sets touch. Along the history
// that is most of what any wide header reaches. A group of cheap commits shares little with the
// rest.
#include "bisect/search/state.h"
#include "results/support/order.h"

#include <math.h>

// What every probe costs in checkout, linking and runs, counted in compiles.
static const double overhead_steps = 16;
// A lone compile leaves the other cores idle, so the first costs far more than those beside it.
static const double first_compile_steps = 12;
// A commit of the history is worth more than a revert: it cannot mislead, and it is half of the
// evidence for a neighbour. This and the overhead were set by the simulation.
static const double history_worth = 1.5;
// A probe of the history also takes a tree far from its end, and cached files are not free.
static const guint detour_steps = 4;
static const double likely_odds = 0.2;
// After so many failures in one gap, a range is a better answer than another hour of them.
enum { MOST_BROKEN = 12, MOST_CONFLICTS = 200 };

typedef struct {
  guint position;
  double odds; // they add up to 1
  double priority;
} Entry;

typedef struct {
  double score;       // 0: there is no such probe
  guint first, count; // the entries that it reverts, or that lie before it
} Choice;

static double entropy(double odds) {
  return odds <= 0 || odds >= 1 ? 0 : -odds * log2(odds) - (1 - odds) * log2(1 - odds);
}

static double score_of(double information, double chance, guint steps) {
  // Odds can round to nothing, and the probe must still be possible.
  return (information + 1e-9) * chance /
         (overhead_steps + steps + (steps > 0) * first_compile_steps);
}

static Entry *entry_at(const GArray *entries, guint index) {
  return &g_array_index(entries, Entry, index);
}

static int by_priority(gconstpointer one, gconstpointer other) {
  const Entry *a = one, *b = other;
  return COMPARE(b->priority, a->priority);
}

// The commits of gaps `first` to `last`, oldest first.
static GArray *entries_of(const Search *search, guint first, guint last) {
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  double total = 0;
  for (guint i = first; i <= last; i++) {
    const Gap *gap = search->gaps->pdata[i];
    for (guint j = 0; j < gap->commits->len; j++) {
      guint position = POSITION(gap->commits, j);
      double weight = weight_in(search, gap, position);
      Entry entry = {position, gap->state == GAP_NAMED ? weight * 1e-6 : weight, -(double)position};
      total += entry.odds;
      g_array_append_val(entries, entry);
    }
  }
  for (guint i = 0; i < entries->len; i++)
    entry_at(entries, i)->odds /= total;
  g_array_sort(entries, by_priority);
  return entries;
}

static guint own_steps(const Search *search, const Entry *entry) {
  const Steps *steps = search->commits[entry->position].steps;
  return steps ? steps_count(steps) : 0;
}

static void unite(Steps *steps, const Search *search, const Entry *entry) {
  if (search->commits[entry->position].steps)
    steps_unite(steps, search->commits[entry->position].steps);
}

// For each entry, the steps that it and those before it share with those after it.
static guint *shared_steps(const Search *search, const GArray *entries) {
  g_autoptr(GPtrArray) tails = g_ptr_array_new_with_free_func((GDestroyNotify)steps_free);
  g_ptr_array_add(tails, steps_new());
  for (guint i = entries->len; i-- > 1;) {
    Steps *tail = steps_new();
    steps_unite(tail, tails->pdata[tails->len - 1]);
    unite(tail, search, entry_at(entries, i));
    g_ptr_array_add(tails, tail);
  }
  guint *shared = g_new(guint, entries->len);
  g_autoptr(Steps) head = steps_new();
  for (guint i = 0; i < entries->len; i++) {
    unite(head, search, entry_at(entries, i));
    shared[i] = steps_count_shared(head, tails->pdata[entries->len - 1 - i]);
  }
  return shared;
}

static gboolean is_ruled_out(const Search *search, guint64 key) {
  const Variant *variant = variant_find(search, key);
  return variant && !variant_is_usable(variant);
}

// For each entry but the last, the chance that the history works there. Breakage comes in
// stretches, so the chance falls towards a broken position, and is low between two of them.
static double *chances_along(const Search *search, const GArray *entries) {
  g_autoptr(GArray) broken = positions_new();
  for (guint i = 0; i + 1 < entries->len; i++)
    if (is_ruled_out(search, key_of_base(PROBE_COMMIT, entry_at(entries, i)->position)))
      g_array_append_val(broken, i);
  double *chances = g_new0(double, entries->len);
  for (guint i = 0, next = 0; i + 1 < entries->len; i++) {
    if (broken->len == 0)
      chances[i] = 1;
    else if (next < broken->len && POSITION(broken, next) == i)
      next++;
    else if (next == 0)
      chances[i] = 1 - (i + 1.0) / (POSITION(broken, 0) + 1);
    else if (next == broken->len)
      chances[i] =
          (i - POSITION(broken, next - 1)) / (entries->len - 1.0 - POSITION(broken, next - 1));
    else if (broken->len < MOST_BROKEN)
      chances[i] = 0.02 * log2(1 + MIN(i - POSITION(broken, next - 1), POSITION(broken, next) - i));
  }
  return chances;
}

static Choice best_position(const Search *search, const GArray *entries) {
  g_autofree guint *shared = shared_steps(search, entries);
  g_autofree double *chances = chances_along(search, entries);
  Choice best = {0};
  double odds = 0;
  for (guint i = 0; i + 1 < entries->len; i++) {
    odds += entry_at(entries, i)->odds;
    double score = score_of(entropy(odds), chances[i], shared[i] + detour_steps);
    if (score > best.score)
      best = (Choice){score, 0, i + 1};
  }
  return best;
}

// Sorts the entries, likely and cheap ones first, and weighs each leading group and each alone.
static Choice best_revert(const Search *search, const Gap *gap, GArray *entries) {
  Choice best = {0};
  if (gap->broken_reverts >= MOST_BROKEN || gap->conflicts >= MOST_CONFLICTS)
    return best;
  for (guint i = 0; i < entries->len; i++) {
    Entry *entry = entry_at(entries, i);
    double chance = 1 - search->commits[entry->position].risk;
    // In a tie, commits to one file stay together, since parting them costs a compile. Among those
    // the newer win: an older one may not revert without them.
    const Steps *steps = search->commits[entry->position].steps;
    double place = (steps ? steps_first(steps) : 0) + entry->position / (search->count + 1.0);
    entry->priority =
        entry->odds * pow(chance, 4) / (1 + own_steps(search, entry)) * (1 + 1e-9 * place);
  }
  g_array_sort(entries, by_priority);
  g_autofree guint *shared = shared_steps(search, entries);
  guint64 base_key = variant_key(gap->to) - key_of_base(gap->to->kind, gap->to->base) +
                     key_of_base(PROBE_REVERT, gap->to->base);
  guint64 key = base_key;
  double odds = 0, chance = 1;
  // Reverting the culprit alone at the new end leads straight to its confirmation.
  gboolean confirms = gap->to->base == search->count;
  for (guint i = 0; i < entries->len && entries->len > 1; i++) {
    const Entry *entry = entry_at(entries, i);
    double own_chance = 1 - search->commits[entry->position].risk;
    double score = score_of(entropy(entry->odds) + (confirms ? entry->odds : 0), own_chance,
                            i == 0 ? shared[0] : own_steps(search, entry));
    if (score > best.score && !is_ruled_out(search, base_key + key_of_commit(entry->position)))
      best = (Choice){score, i, 1};
    key += key_of_commit(entry->position);
    odds += entry->odds;
    chance *= own_chance;
    score = score_of(entropy(odds), chance, shared[i]);
    if (i + 1 < entries->len && score > best.score && !is_ruled_out(search, key))
      best = (Choice){score, 0, i + 1};
  }
  return best;
}

static int by_number(gconstpointer one, gconstpointer other) {
  guint a = *(const guint *)one, b = *(const guint *)other;
  return COMPARE(a, b);
}

// Shares the blame for a failed revert out among its group, by Bayes' rule.
static void raise_risks(Search *search, const Variant *variant, const GArray *group) {
  double chance = 1;
  for (guint i = 0; i < group->len; i++)
    chance *= 1 - search->commits[POSITION(group, i)].risk;
  for (guint i = 0; i < group->len; i++) {
    double *risk = &search->commits[POSITION(group, i)].risk;
    if (!variant->conflict || variant->conflict == POSITION(group, i))
      *risk = variant->conflict ? 0.99 : MIN(0.99, *risk / (1 - chance));
  }
}

// Adds to a group of one the commit that stands in the way of reverting it, if that is in the gap.
static Variant *revert_with_rewrite(Search *search, const Gap *gap, Variant *alone, GArray *group) {
  Variant *both = variant_without(search, alone->base, POSITION(group, 0));
  guint rewrite = POSITION(both->commits, both->commits->len - 1);
  if (!variant_is_usable(both) || gap->commits->len <= 2 ||
      !g_array_binary_search(gap->commits, &rewrite, by_number, NULL))
    return alone;
  g_array_append_val(group, rewrite);
  return both;
}

// An idle node, or an idle core, can meanwhile build what confirming the suspect will need.
static void build_with_confirmation(Search *search, Variant *revert, const Entry *suspect) {
  gboolean has_nodes = search->request->width > 1;
  if (!has_nodes && suspect->odds < likely_odds)
    return;
  g_autoptr(GPtrArray) both = g_ptr_array_new();
  g_ptr_array_add(both, revert);
  g_ptr_array_add(both, variant_of_one(search, PROBE_APPLY, 0, suspect->position));
  if (has_nodes || variants_are_light(search, both))
    variants_build(search, both, NULL);
}

static void probe_revert(Search *search, Gap *gap, const GArray *entries, Choice choice) {
  g_autoptr(GArray) group = positions_new();
  for (guint i = 0; i < choice.count; i++)
    g_array_append_val(group, entry_at(entries, choice.first + i)->position);
  g_array_sort(group, by_number);
  g_autoptr(GArray) reverted = g_array_copy(gap->to->commits);
  g_array_append_vals(reverted, group->data, group->len);
  g_array_sort(reverted, by_number);
  Variant *variant = variant_get(search, PROBE_REVERT, gap->to->base, reverted);
  if (variant->state == VARIANT_CONFLICT && reverted->len == 1)
    variant = revert_with_rewrite(search, gap, variant, group);
  if (choice.count == 1 && variant_is_usable(variant))
    build_with_confirmation(search, variant, entry_at(entries, choice.first));
  if (variant_build(search, variant))
    chain_insert_revert(search, gap, variant, group);
  if (variant_is_usable(variant))
    return;
  raise_risks(search, variant, group);
  (*(variant->state == VARIANT_CONFLICT ? &gap->conflicts : &gap->broken_reverts))++;
}

static gboolean is_in_chain(const Search *search, guint position) {
  return position == 0 || span_of_commit(search, position).to == position;
}

static gboolean still_matters(const Search *search, const Variant *variant) {
  gboolean is_commit = variant->kind == PROBE_COMMIT;
  Span span = span_of_commit(search, is_commit ? variant->base : POSITION(variant->commits, 0));
  for (guint i = span.first; i <= span.last; i++)
    if (((const Gap *)search->gaps->pdata[i])->size.value >= search->bar)
      return TRUE;
  return FALSE;
}

static void take_commit(Search *search, Variant *variant) {
  if (variant->kind == PROBE_COMMIT)
    chain_insert_commit(search, variant);
}

static void add_position(Search *search, GPtrArray *round, guint position) {
  Variant *variant = variant_at(search, position);
  if (variant_is_usable(variant) && !is_in_chain(search, position) &&
      !g_ptr_array_find(round, variant, NULL))
    g_ptr_array_add(round, variant);
}

// Adds the positions at even steps of the odds, each moved to the nearest that may work.
static void add_quantiles(Search *search, GPtrArray *round, const GArray *entries) {
  g_autofree double *chances = chances_along(search, entries);
  guint width = search->request->width;
  for (guint part = 1; part <= width; part++) {
    guint best = entries->len;
    double odds = 0, least = INFINITY;
    for (guint i = 0; i + 1 < entries->len; i++) {
      odds += entry_at(entries, i)->odds;
      double distance = fabs(odds - part / (width + 1.0));
      if (chances[i] > 0 && distance < least) {
        least = distance;
        best = i;
      }
    }
    if (best == entries->len)
      return;
    chances[best] = 0;
    add_position(search, round, entry_at(entries, best)->position);
  }
}

// Gives idle machines the builds that confirming one of the entries will need.
static void add_confirmations(Search *search, GPtrArray *round, const GArray *entries) {
  guint width = search->request->width;
  for (guint i = 0; i < 2 * entries->len && round->len < width; i++)
    add_position(search, round, entry_at(entries, i / 2)->position - i % 2);
  for (guint i = 0; i < entries->len && round->len < width; i++)
    g_ptr_array_add(round, variant_of_one(search, PROBE_APPLY, 0, entry_at(entries, i)->position));
}

static void probe_history(Search *search, const GArray *entries, Choice choice) {
  g_autoptr(GPtrArray) round = g_ptr_array_new();
  if (search->request->width == 1) {
    probe_position(search, entry_at(entries, choice.count - 1)->position);
    return;
  }
  add_quantiles(search, round, entries);
  add_confirmations(search, round, entries);
  variants_build(search, round, &(RoundRules){still_matters, take_commit});
}

gboolean probe_position(Search *search, guint position) {
  Variant *variant = variant_at(search, position);
  if (!variant_is_usable(variant) || is_in_chain(search, position))
    return FALSE;
  if (variant_build(search, variant))
    chain_insert_commit(search, variant);
  return TRUE;
}

bool probe_boundaries(Search *search, guint first, guint last) {
  g_autoptr(GPtrArray) round = g_ptr_array_new();
  add_position(search, round, first - 1);
  add_position(search, round, last);
  if (round->len > 0 && first == last && search->request->width > round->len)
    g_ptr_array_add(round, variant_of_one(search, PROBE_APPLY, 0, last));
  variants_build(search, round, &(RoundRules){still_matters, take_commit});
  return round->len > 0;
}

gboolean narrow_gap(Search *search, Gap *gap) {
  Span span = span_around(search, gap);
  guint index = 0;
  g_ptr_array_find(search->gaps, gap, &index);
  g_autoptr(GArray) along = entries_of(search, span.first, span.last);
  g_autoptr(GArray) own = entries_of(search, index, index);
  Choice position = best_position(search, along), revert = best_revert(search, gap, own);
  // Many machines part a history many ways at once, which only a strong suspect beats.
  gboolean is_strong = revert.count == 1 && entry_at(own, revert.first)->odds > 0.5 && own->len > 2;
  gboolean prefers_revert =
      !gap->distrusts_reverts &&
      (search->request->width == 1 ? revert.score > history_worth * position.score : is_strong);
  if (revert.score > 0 && (prefers_revert || position.score == 0))
    probe_revert(search, gap, own, revert);
  else if (position.score > 0)
    probe_history(search, along, position);
  else // separates the dropped commits at either end of the span from the relevant ones
    return probe_boundaries(search, entry_at(along, 0)->position,
                            entry_at(along, along->len - 1)->position);
  return TRUE;
}
