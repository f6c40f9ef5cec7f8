#include "suite/explain/ranking.h"

#include "results/support/order.h"
#include "suite/explain/causes.h"
#include "suite/explain/demangle.h"

#include <math.h>
#include <string.h>

enum { ROWS_FIRST = 40, ROWS_LAST = 20, PASSES_FIRST = 300 };

// A change must be this part of the old total. One slow pass spreads over several symbols.
static const double SMALLEST_CHANGE = 0.02, SMALLEST_SYMBOL_CHANGE = 0.01;
// The spread of one pass between two runs on one core, as a part of its time, and the least that
// any row spreads. Two or three pairs cannot be trusted to show their own noise.
static const double PAIR_NOISE = 0.04, PAIR_NOISE_SECONDS = 0.001;
static const double STANDARD_ERRORS = 3;

static double seconds_in(const Profile *profile, CostKind kind, const char *name) {
  const Tally *tally = tallies_find(profile->tallies[kind], name);
  return tally ? tally->seconds : 0;
}

static double standard_error(const Profiles *profiles, CostKind kind, const char *name,
                             const Cost *cost) {
  double squares = 0, count = profiles->count;
  for (guint i = 0; i < count; i++)
    squares += pow(seconds_in(profiles->new[i], kind, name) -
                       seconds_in(profiles->old[i], kind, name) - cost->delta_seconds,
                   2);
  double both = cost->seconds + cost->old_seconds;
  double expected = pow(PAIR_NOISE * both / 2, 2) + pow(PAIR_NOISE_SECONDS, 2);
  if (kind == COSTS_SYMBOLS) // counts of samples are Poisson
    expected += both * profiles->new[0]->sample_seconds;
  return sqrt(MAX(expected, count > 1 ? squares / (count - 1) : 0) / count);
}

static void compare_cost(const Profiles *profiles, CostKind kind, const char *name, Cost *cost) {
  cost->old_seconds = 0;
  for (guint i = 0; i < profiles->count; i++)
    cost->old_seconds += seconds_in(profiles->old[i], kind, name) / profiles->count;
  cost->delta_seconds = cost->seconds - cost->old_seconds;
  double smallest = profiles->old[0]->side.total_seconds *
                    (kind == COSTS_SYMBOLS ? SMALLEST_SYMBOL_CHANGE : SMALLEST_CHANGE);
  cost->is_clear = fabs(cost->delta_seconds) >
                   fmax(smallest, STANDARD_ERRORS * standard_error(profiles, kind, name, cost));
  if (profiles->old[0]->is_excerpt && !tallies_find(profiles->old[0]->tallies[kind], name))
    cost->old_seconds = NAN;
  if (profiles->new[0]->is_excerpt && !tallies_find(profiles->new[0]->tallies[kind], name))
    cost->seconds = cost->serial_seconds = NAN;
}

static Cost *make_cost(const Profiles *profiles, CostKind kind, const Tally *named) {
  Cost *cost = cost_new(named->name, named->raw_name);
  double serial_seconds = cost->seconds = 0;
  for (guint i = 0; i < profiles->count; i++) {
    const Tally *tally = tallies_find(profiles->new[i]->tallies[kind], named->name);
    cost->seconds += tally ? tally->seconds / profiles->count : 0;
    serial_seconds += tally ? tally->serial_seconds / profiles->count : 0;
  }
  if (kind != COSTS_SYMBOLS)
    cost->serial_seconds = serial_seconds;
  cost->is_serial = serial_seconds > cost->seconds / 2;
  if (profiles->old)
    compare_cost(profiles, kind, named->name, cost);
  return cost;
}

static int compare_rows(gconstpointer one, gconstpointer other) {
  const Cost *a = *(Cost *const *)one, *b = *(Cost *const *)other;
  double lead =
      isnan(a->delta_seconds) ? b->seconds - a->seconds : b->delta_seconds - a->delta_seconds;
  return lead != 0 ? COMPARE(lead, 0) : strcmp(a->name, b->name);
}

void ranking_sort(GPtrArray *costs) {
  g_ptr_array_sort(costs, compare_rows);
}

static void add_costs(const Profiles *profiles, CostKind kind, const Profile *from,
                      GHashTable *seen, GPtrArray *costs) {
  GHashTableIter tallies;
  Tally *tally;
  g_hash_table_iter_init(&tallies, from->tallies[kind]);
  while (g_hash_table_iter_next(&tallies, NULL, (gpointer *)&tally))
    if (tally->seconds > 0 && g_hash_table_add(seen, (gpointer)tally->name))
      g_ptr_array_add(costs, make_cost(profiles, kind, tally));
}

static gboolean all_have(const Profiles *profiles, CostKind kind) {
  for (guint i = 0; i < 2 * profiles->count; i++) {
    const Profile *profile = (i % 2 && profiles->old ? profiles->old : profiles->new)[i / 2];
    if (kind == COSTS_SYMBOLS ? profile->sample_seconds == 0 : !profile->has_trace)
      return FALSE;
  }
  return TRUE;
}

static void rank(const Profiles *profiles, CostKind kind, GPtrArray *costs) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < profiles->count; i++)
    add_costs(profiles, kind, profiles->new[i], seen, costs);
  for (guint i = 0; profiles->old && i < profiles->count; i++)
    add_costs(profiles, kind, profiles->old[i], seen, costs);
  ranking_sort(costs);
  guint first = kind == COSTS_PASSES ? PASSES_FIRST : ROWS_FIRST;
  guint last = profiles->old ? ROWS_LAST : 0;
  if (costs->len > first + last)
    g_ptr_array_remove_range(costs, first, costs->len - first - last);
}

static void demangle_functions(GPtrArray *functions) {
  for (guint i = 0; i < functions->len; i++) {
    Cost *function = functions->pdata[i];
    g_free(function->name);
    function->name = demangle(function->raw_name);
  }
}

static gboolean has_pass(const Profile *profile, const char *name) {
  return g_hash_table_contains(profile->pipelines[PIPELINE_OPTIMISER], name) ||
         g_hash_table_contains(profile->pipelines[PIPELINE_LEGACY], name);
}

static void list_passes_only_in(const Profile *profile, const Profile *other, GPtrArray *names) {
  for (Pipeline pipeline = 0; pipeline < PIPELINE_COUNT; pipeline++) {
    g_autofree gpointer *passes =
        g_hash_table_get_keys_as_array(profile->pipelines[pipeline], NULL);
    gboolean is_known = g_hash_table_size(other->pipelines[pipeline]) > 0;
    for (gpointer *pass = passes; is_known && *pass; pass++)
      if (!has_pass(other, *pass) &&
          !g_ptr_array_find_with_equal_func(names, *pass, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(*pass));
  }
  g_ptr_array_sort(names, compare_texts);
}

void ranking_copy_side(ExplainedSide *side, const ExplainedSide *source) {
  explained_side_clear(side);
  *side = *source;
  side->toolchain = g_strdup(source->toolchain);
  side->case_name = g_strdup(source->case_name);
  side->failure = g_strdup(source->failure);
  g_array_ref(side->timeline);
}

// Memory is ranked as time is, from profiles in which a second stands for a megabyte.
static void rank_memory(const Profiles *profiles, GPtrArray *costs) {
  Profile *old = profiles->old ? profiles->old[0]->memory : NULL, *new = profiles->new[0]->memory;
  if (!new || (profiles->old && !old))
    return;
  Profiles memory = {old ? &old : NULL, &new, 1};
  rank(&memory, COSTS_PASSES, costs);
  for (guint i = 0; i < costs->len; i++) {
    Cost *pass = costs->pdata[i];
    causes_find_function(&memory, pass);
    pass->is_clear &= fabs(pass->delta_seconds) > SMALLEST_CHANGE * new->side.total_seconds;
    pass->bytes = pass->seconds * 1e6;
    pass->old_bytes = pass->old_seconds * 1e6;
    pass->seconds = pass->old_seconds = pass->delta_seconds = pass->serial_seconds = NAN;
    pass->is_serial = FALSE;
  }
}

Explanation *ranking_explain(const Profiles *profiles) {
  Explanation *explanation = explanation_new();
  explanation->is_difference = profiles->old != NULL;
  ranking_copy_side(&explanation->new, &profiles->new[0]->side);
  if (profiles->old) {
    ranking_copy_side(&explanation->old, &profiles->old[0]->side);
    list_passes_only_in(profiles->new[0], profiles->old[0], explanation->added_passes);
    list_passes_only_in(profiles->old[0], profiles->new[0], explanation->removed_passes);
  }
  for (CostKind kind = 0; kind < COSTS_COUNT; kind++)
    if (all_have(profiles, kind))
      rank(profiles, kind, explanation->costs[kind]);
  demangle_functions(explanation->costs[COSTS_FUNCTIONS]);
  causes_find(profiles, explanation);
  rank_memory(profiles, explanation->costs[COSTS_MEMORY]);
  return explanation;
}
