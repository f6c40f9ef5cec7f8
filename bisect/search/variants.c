// Making and building variants.
#include "bisect/search/state.h"

#include <math.h>

// SplitMix64's finisher. Keys that add up let a scan look up each growing group in constant time.
static guint64 scramble(guint64 number) {
  number += 0x9e3779b97f4a7c15;
  number = (number ^ number >> 30) * 0xbf58476d1ce4e5b9;
  number = (number ^ number >> 27) * 0x94d049bb133111eb;
  return number ^ number >> 31;
}

guint64 key_of_base(ProbeKind kind, guint base) {
  return scramble((guint64)(kind + 1) << 32 | base);
}

guint64 key_of_commit(guint position) {
  return scramble(position);
}

static guint64 key_of(ProbeKind kind, guint base, const GArray *commits) {
  guint64 key = key_of_base(kind, base);
  for (guint i = 0; commits && i < commits->len; i++)
    key += key_of_commit(POSITION(commits, i));
  return key;
}

guint64 variant_key(const Variant *variant) {
  return key_of(variant->kind, variant->base, variant->commits);
}

gboolean variant_is_usable(const Variant *variant) {
  return variant->state == VARIANT_UNBUILT || variant->state == VARIANT_BUILT;
}

Variant *variant_find(const Search *search, guint64 key) {
  return g_hash_table_lookup(search->made, &key);
}

Variant *variant_get(Search *search, ProbeKind kind, guint base, const GArray *commits) {
  guint64 key = key_of(kind, base, commits);
  Variant *variant = variant_find(search, key);
  if (variant)
    return variant;
  variant = g_new(Variant, 1);
  *variant = (Variant){kind, base, positions_new(), .level.value = NAN};
  if (commits)
    g_array_append_vals(variant->commits, commits->data, commits->len);
  g_hash_table_insert(search->made, g_memdup2(&key, sizeof key), variant);
  g_ptr_array_add(search->result->variants, variant);
  if (search->error ||
      !search->request->tools->make(variant, search->request->data, &search->error))
    variant->state = VARIANT_BROKEN;
  return variant;
}

Variant *variant_at(Search *search, guint position) {
  return variant_get(search, PROBE_COMMIT, position, NULL);
}

Variant *variant_of_one(Search *search, ProbeKind kind, guint base, guint commit) {
  g_autoptr(GArray) commits = positions_new();
  g_array_append_val(commits, commit);
  return variant_get(search, kind, base, commits);
}

guint find_revert_conflict(Search *search, guint commit, guint base) {
  guint low = commit + 1, high = base;
  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (variant_of_one(search, PROBE_REVERT, middle, commit)->state == VARIANT_CONFLICT)
      high = middle;
    else
      low = middle + 1;
  }
  return high;
}

Variant *variant_without(Search *search, guint base, guint commit) {
  Variant *alone = variant_of_one(search, PROBE_REVERT, base, commit);
  if (alone->state != VARIANT_CONFLICT || commit == base)
    return alone;
  guint rewrite = find_revert_conflict(search, commit, base);
  g_autoptr(GArray) both = positions_new();
  g_array_append_vals(both, (guint[]){commit, rewrite}, 2);
  return variant_get(search, PROBE_REVERT, base, both);
}

struct Round {
  Search *search;
  const RoundRules *rules;
  GPtrArray *variants;
};

Variant *const *round_variants(const Round *round, guint *count) {
  *count = round->variants->len;
  return (Variant *const *)round->variants->pdata;
}

// The compiler cache has each file as it is at both ends, so this is the files that a variant's
// commits share with the others.
static guint count_compiles(const Search *search, const GArray *commits) {
  g_autoptr(Steps) own = steps_new();
  g_autoptr(Steps) others = steps_new();
  for (guint at = 1, next = 0; at <= search->count; at++) {
    gboolean is_own = next < commits->len && POSITION(commits, next) == at;
    next += is_own;
    if (search->commits[at].steps)
      steps_unite(is_own ? own : others, search->commits[at].steps);
  }
  return steps_count_shared(own, others);
}

gboolean variants_are_light(const Search *search, const GPtrArray *variants) {
  guint compiles = 0;
  for (guint i = 0; i < variants->len; i++) {
    const GArray *commits = ((const Variant *)variants->pdata[i])->commits;
    if (commits->len == 0)
      return FALSE;
    compiles += count_compiles(search, commits);
  }
  return compiles <= search->request->cores;
}

gboolean round_is_light(const Round *round) {
  return variants_are_light(round->search, round->variants);
}

gboolean round_wants(const Round *round, guint index) {
  return !round->search->error &&
         (!round->rules || round->rules->wants(round->search, round->variants->pdata[index]));
}

void round_deliver(Round *round, guint index) {
  Variant *variant = round->variants->pdata[index];
  if (round->rules && variant->state == VARIANT_BUILT && round_wants(round, index))
    round->rules->take(round->search, variant);
}

void variants_build(Search *search, const GPtrArray *variants, const RoundRules *rules) {
  g_autoptr(GPtrArray) unbuilt = g_ptr_array_new();
  for (guint i = 0; i < variants->len; i++) {
    Variant *variant = variants->pdata[i];
    if (variant->state == VARIANT_UNBUILT)
      g_ptr_array_add(unbuilt, variant);
    else if (rules && variant->state == VARIANT_BUILT && rules->wants(search, variant))
      rules->take(search, variant);
  }
  if (unbuilt->len == 0 || search->error)
    return;
  search->result->rounds++;
  // A query asked in mid-round may have failed first.
  g_autoptr(GError) error = NULL;
  if (!search->request->tools->build(&(Round){search, rules, unbuilt}, search->request->data,
                                     &error) &&
      !search->error)
    search->error = g_steal_pointer(&error);
}

gboolean variant_build(Search *search, Variant *variant) {
  g_autoptr(GPtrArray) one = g_ptr_array_new();
  g_ptr_array_add(one, variant);
  variants_build(search, one, NULL);
  return variant->state == VARIANT_BUILT && !search->error;
}
