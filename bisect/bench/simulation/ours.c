// Gives the product's search a made-up world in place of git, Ninja and lld.
#include "bisect/bench/simulation/contenders.h"
#include "bisect/search.h"

#include <math.h>

enum { EXPLAINING_RUNS = 4 };

typedef struct {
  Machine *machine;
  Builder *builder;
  guint setting;
  Answer *answer;
  GArray *ends; // the world's position for each of the search's; a merge stands for several
} Stage;

static guint end_of(const Stage *stage, guint position) {
  return g_array_index(stage->ends, guint, position);
}

static const Edit *edit_at(const Stage *stage, guint at) {
  return &stage->machine->world->edits[at];
}

static gboolean replay(const Stage *stage, Tree *tree, guint position, gboolean is_revert) {
  guint first = end_of(stage, position - 1) + 1, last = end_of(stage, position);
  for (guint i = 0; i <= last - first; i++)
    if (!tree_replay(tree, edit_at(stage, is_revert ? last - i : first + i), is_revert))
      return FALSE;
  return TRUE;
}

static gboolean make(Variant *variant, gpointer data, G_GNUC_UNUSED GError **error) {
  const Stage *stage = data;
  Tree base = tree_at(stage->machine->world, end_of(stage, variant->base));
  Tree *tree = variant->data = g_memdup2(&base, sizeof base);
  gboolean is_revert = variant->kind == PROBE_REVERT;
  guint count = variant->commits->len;
  for (guint i = 0; i < count && !variant->conflict; i++) {
    guint position = g_array_index(variant->commits, guint, is_revert ? count - 1 - i : i);
    variant->conflict = replay(stage, tree, position, is_revert) ? 0 : position;
  }
  if (variant->conflict || (count > 0 && memcmp(tree, &base, sizeof base) == 0))
    variant->state = VARIANT_CONFLICT;
  return TRUE;
}

// The builds of a round end in no particular order, and one that is cancelled is paid in full.
static gboolean build(Round *round, gpointer data, G_GNUC_UNUSED GError **error) {
  const Stage *stage = data;
  guint count;
  Variant *const *variants = round_variants(round, &count);
  g_autofree guint *order = g_new0(guint, count);
  g_autoptr(GRand) random = count > 1 ? g_rand_new_with_seed(stage->machine->next[0]) : NULL;
  for (guint i = 1; i < count; i++) {
    guint other = (guint)g_rand_int_range(random, 0, (gint32)i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  for (guint i = 0; i < count; i++) {
    Variant *variant = variants[order[i]];
    Health health = builder_build(stage->builder, variant->data, &stage->answer->spent);
    if (!round_wants(round, order[i]))
      continue;
    variant->state = health == HEALTH_UNBUILDABLE ? VARIANT_BROKEN : VARIANT_BUILT;
    round_deliver(round, order[i]);
  }
  return TRUE;
}

static Shift shift_of(const Comparison *comparison) {
  const Change *change = comparison->changes->pdata[0];
  return shift_from_ratio(change->ratio, change->low, change->high, change->is_at_least);
}

static gboolean measure(const Query *query, Shift *shift, gpointer data,
                        G_GNUC_UNUSED GError **error) {
  const Stage *stage = data;
  for (guint i = 0; i < 2; i++) {
    Variant *variant = i ? query->second : query->first;
    g_assert(variant->state == VARIANT_BUILT);
    if (tree_health(stage->machine->world, variant->data) == HEALTH_FAILS) {
      variant->state = VARIANT_BROKEN;
      stage->answer->spent.runs += 2;
      return TRUE;
    }
  }
  Terms terms = {query->pairs, query->pairs ? 0 : exp(query->limit),
                 query->cut_off > 0 ? exp(query->cut_off) : 0};
  g_autoptr(Comparison) comparison =
      machine_compare(stage->machine, query->first->data, query->second->data, terms);
  *shift = shift_of(comparison);
  return TRUE;
}

static gboolean find_sequel(guint position, Sequel *sequel, gpointer data,
                            G_GNUC_UNUSED GError **error) {
  const Stage *stage = data;
  const Edit *edit = edit_at(stage, end_of(stage, position));
  for (guint later = position + 1; edit->line && later < stage->ends->len; later++) {
    const Edit *other = edit_at(stage, end_of(stage, later));
    if (other->line == edit->line && other->from == edit->to && other->to == edit->from)
      *sequel = (Sequel){later};
    if (other->line == edit->line && other->from == edit->from && other->to == edit->to)
      sequel->landing = later;
  }
  return TRUE;
}

static Candidate make_candidate(const Stage *stage, guint position, GPtrArray *all_steps) {
  Steps *steps = steps_new();
  g_ptr_array_add(all_steps, steps);
  Candidate candidate = {NULL, 1};
  for (guint at = end_of(stage, position - 1) + 1; at <= end_of(stage, position); at++) {
    const Edit *edit = edit_at(stage, at);
    const Line *line = &stage->machine->world->lines[edit->line];
    if (!edit->line || edit->is_hidden)
      continue;
    for (guint file = 0; file < line->file_count; file++)
      steps_add(steps, line->first_file + file);
    candidate =
        (Candidate){steps, stage->setting & UNRANKED ? 1 : MAX(candidate.weight, edit->weight)};
  }
  return candidate;
}

static void search_between(Stage stage, guint from, guint to);

static void take_found(const Stage *stage, const Found *found) {
  Answer *answer = stage->answer;
  guint from = end_of(stage, found->first - 1), to = end_of(stage, found->last);
  if (found->culprit && to > from + 1) {
    for (guint i = 0; i < 2; i++) {
      Tree tree = tree_at(stage->machine->world, i ? to : from);
      builder_build(stage->builder, &tree, &answer->spent);
    }
    answer->rounds += 2;
    search_between(*stage, from, to);
    return;
  }
  for (guint at = from + 1; at <= to; at++)
    (found->culprit ? answer->named : answer->in_range)[at] = TRUE;
  if (found->required)
    answer->required = end_of(stage, found->required);
}

static void search_between(Stage stage, guint from, guint to) {
  const World *world = stage.machine->world;
  Tree old = tree_at(world, from), new = tree_at(world, to);
  g_autoptr(Comparison) comparison = machine_compare(stage.machine, &old, &new, (Terms){0});
  const Change *ends = comparison->changes->pdata[0];
  if (ends->verdict != (world->is_for_fix ? VERDICT_IMPROVED : VERDICT_REGRESSED))
    return;
  stage.answer->spent.runs += to - from == COMMITS ? EXPLAINING_RUNS : 0;

  g_autoptr(GArray) positions = stage.ends = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint at = from; at <= to; at++)
    if (to - from < COMMITS || at < world->merge_first || at >= world->merge_last)
      g_array_append_val(positions, at);
  g_autoptr(GPtrArray) all_steps = g_ptr_array_new_with_free_func((GDestroyNotify)steps_free);
  Candidate candidates[COMMITS];
  for (guint position = 1; position < positions->len; position++)
    candidates[position - 1] = make_candidate(&stage, position, all_steps);

  static const SearchTools tools = {make, build, measure, find_sequel, NULL, g_free};
  SearchRequest request = {candidates,
                           positions->len - 1,
                           shift_of(comparison),
                           log1p(ends->threshold),
                           stage.setting & ~UNRANKED,
                           &tools,
                           &stage,
                           .cores = 2};
  g_autoptr(SearchResult) result = search_run(&request, NULL);
  stage.answer->rounds += result->rounds;
  stage.answer->says_drift = result->verdict == BISECTION_DRIFT;
  for (guint i = 0; i < result->found->len; i++)
    take_found(&stage, &g_array_index(result->found, Found, i));
}

void bisect_as_ltowatch(Machine *machine, guint setting, Answer *answer) {
  g_autoptr(Builder) builder = builder_new(machine->world);
  if (machine->world->has_fork) {
    // The ends are compared before the fork is built and takes the old one's place.
    Tree fork = tree_at(machine->world, 0), new = tree_at(machine->world, COMMITS);
    builder_build(builder, &fork, &answer->spent);
    answer->rounds++;
    comparison_free(machine_compare(machine, &fork, &new, (Terms){0}));
  }
  search_between((Stage){machine, builder, setting, answer}, 0, COMMITS);
}
