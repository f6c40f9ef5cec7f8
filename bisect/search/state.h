// What the parts of the search share.
//
// The search keeps a chain of variants from the old end to the new one, each holding more commits
// than the one before. A gap lies between two neighbours and has the commits that only the second
// holds. A probe splits a gap, be it a commit of the history or the gap's end with a group
// reverted, so the gaps always add up to the whole change. A span is the gaps between two
// commits of the history.
//
// In here the sign is turned when the search is for a fix: what is sought is always positive.
#pragma once

#include "bisect/search.h"

typedef enum {
  GAP_OPEN,
  GAP_FLAT,   // holds no step
  GAP_NAMED,  // holds a confirmed culprit
  GAP_STUCK,  // holds a step, and no probe can split it
  GAP_UNSURE, // too noisy to say
} GapState;

typedef struct {
  Variant *from, *to;
  GArray *commits; // the positions of its relevant commits, oldest first
  Shift size;
  GapState state;
  gboolean is_assumed;        // its size was taken over from a gap that also held dropped commits
  gboolean distrusts_reverts; // they have misled here, so they are the last resort
  guint conflicts, broken_reverts;
  Found found;
  Shift alone; // with revert evidence, the culprit's size on the old end
} Gap;

// What is known of a commit by now.
typedef struct {
  const Steps *steps;
  gboolean is_relevant;
  double weight;
  double risk;            // that reverting it conflicts or breaks the build
  gboolean revert_misled; // a revert pointed at it, and could not be confirmed
  bool is_cleared;        // reverting it had no effect, in a gap that has since been flattened
  bool is_confirmed;      // a revert and a cherry-pick have confirmed it
} Commit;

typedef struct {
  const SearchRequest *request;
  guint count;
  Commit *commits; // by position
  double sign;     // of the change between the ends
  Shift total;
  double bar;       // the smallest step that is followed
  guint recounts;   // how often the gaps failed to add up
  GPtrArray *gaps;  // the chain
  GHashTable *made; // Variant, by key
  GHashTable *tallies;
  SearchResult *result;
  GError *error; // once set, no callback runs, and every loop ends
} Search;

// Gaps `first` to `last`, which lead from position `from` to position `to`.
typedef struct {
  guint first, last;
  guint from, to;
} Span;

#define POSITION(array, index) g_array_index(array, guint, index)

static inline GArray *positions_new(void) {
  return g_array_new(FALSE, FALSE, sizeof(guint));
}

// variants.c

// A variant's key is the sum of its base's and of each of its commits'.
guint64 key_of_base(ProbeKind kind, guint base);
guint64 key_of_commit(guint position);
guint64 variant_key(const Variant *variant);
gboolean variant_is_usable(const Variant *variant);
// These make the variant unless it exists. `commits` is NULL for none, and is copied.
Variant *variant_get(Search *search, ProbeKind kind, guint base, const GArray *commits);
Variant *variant_at(Search *search, guint position);
Variant *variant_of_one(Search *search, ProbeKind kind, guint base, guint commit);
// The base with the commit reverted. Where that conflicts, the later commit that changed its lines
// is reverted with it; only one, since two could be a fix and a new cause.
Variant *variant_without(Search *search, guint base, guint commit);
// The first position after `commit` at which reverting it conflicts, given that it conflicts at
// `base`. This takes no build.
guint find_revert_conflict(Search *search, guint commit, guint base);
// NULL where it has not been made.
Variant *variant_find(const Search *search, guint64 key);
// Builds it if need be, and says whether it can be measured.
gboolean variant_build(Search *search, Variant *variant);

typedef struct {
  gboolean (*wants)(const Search *search, const Variant *variant);
  void (*take)(Search *search, Variant *variant);
} RoundRules;

gboolean variants_are_light(const Search *search, const GPtrArray *variants);
// Builds those that are unbuilt in one round. `rules` may be NULL.
void variants_build(Search *search, const GPtrArray *variants, const RoundRules *rules);

// queries.c. Measuring gives FALSE where a side turns out to be broken.

// One more batch of pairs; `shift` gets all those of these two sides together. `whole` is the gap
// that a new probe splits, or NULL.
gboolean ask_batch(Search *search, Variant *from, Variant *to, const Shift *whole, Shift *shift);
// Batches until it is clear whether there is a step of at least `size`, or they run out.
gboolean ask_until_clear(Search *search, Variant *from, Variant *to, double size, double expected,
                         Shift *shift);
// At least one more batch, and then until a step is sure or clearly absent, or they run out.
gboolean ask_until_sure(Search *search, Variant *from, Variant *to, double expected, Shift *shift);
// The full test, on samples of its own, so that the luck that chose the sides has no part in it.
gboolean ask_strictly(Search *search, Variant *from, Variant *to, double expected, Shift *shift);
guint asked_batches(const Search *search, const Variant *from, const Variant *to);
gboolean batches_are_spent(const Search *search, const Variant *from, const Variant *to);

// shift.c

// Whether it looks like a step of at least `size`, or clearly less. It may be neither.
gboolean shift_is_above(const Shift *shift, double size);
gboolean shift_is_below(const Shift *shift, double size);
// The same as shift_is_above(), with the whole interval: enough to name a commit.
gboolean shift_is_sure(const Shift *shift, double size);
// Whether shared and solo runs disagreed on it.
bool shift_is_disputed(const Shift *shift);

// chain.c: the gaps.

Gap *gap_new(const Search *search, Variant *from, Variant *to, Shift size);
void gap_free(Gap *gap);
gboolean gap_is_in_history(const Gap *gap);
// Whether its size may rest on one stray pair.
gboolean gap_may_be_a_fluke(const Search *search, const Gap *gap);
// Open, and clearly holding a step.
gboolean gap_is_live(const Search *search, const Gap *gap);
// Whether a later commit of the history is back at the level before it.
gboolean gap_is_undone(const Search *search, const Gap *gap);
Span span_around(const Search *search, const Gap *gap);
Span span_of_commit(const Search *search, guint position);
// A commit's odds, given what the reverts in its gap have shown.
double weight_in(const Search *search, const Gap *gap, guint position);
// Measures a built variant and makes it a link of the chain, unless it is broken.
void chain_insert_commit(Search *search, Variant *variant);
void chain_insert_revert(Search *search, Gap *gap, Variant *variant, const GArray *group);
// The gap to work on next, measuring as much as it takes to know; NULL when none is left.
Gap *chain_next_gap(Search *search);
// By how much the gaps fall short of the whole change.
double chain_missing_size(const Search *search);

// choose.c: the next probe.

// Makes probes that may split the gap. FALSE where there is none left to try.
gboolean narrow_gap(Search *search, Gap *gap);
// Probes one position of the history. FALSE where it has been tried.
gboolean probe_position(Search *search, guint position);
// Probes the parent of position `first`, and position `last`. False if both have been tried.
bool probe_boundaries(Search *search, guint first, guint last);

// confirm.c: from one candidate to a culprit.

// FALSE where the gap must be narrowed further along the history.
gboolean confirm_candidate(Search *search, Gap *gap);
// A probe of the history replaces the gaps of its span, named ones too. This names the gap again,
// with no build, if its only candidate was confirmed by a revert before. False if the gap must be
// narrowed as usual.
bool restore_confirmation(Search *search, Gap *gap);
void confirm_range(Search *search, Gap *gap);
