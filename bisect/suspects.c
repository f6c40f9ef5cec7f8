#include "bisect/suspects.h"

#include "bisect/objects.h"
#include "bisect/origins.h"
#include "results/support/order.h"

#include <math.h>

// What a commit earns from a clue, in units of the clue's share of the change.
static const double for_its_function = 3;
static const double for_calling_it = 2; // a hot symbol is often a helper that has a new caller
static const double for_its_file = 1;
static const double for_its_header = 0.3; // less for one that many other files include too
static const double for_its_folder = 0.02;
// A pass that now does less may have left work to a later one.
static const double opposite_share = 0.3;
// Sampled symbols are seldom clear one by one, and still point the right way.
static const double unclear_share = 0.3;
// Much of a linker is never run by any one link. This is the weight of code that surely was.
static const double weight_if_run = 3;
// Where the slow pass was only handed more code, the passes that grew are victims, and the cause is
// likeliest in one that ran and did not grow.
static const double victims_share = 0.05, weight_if_run_before = 10, victims_growth = 1.25;
// Of two changes to one file the larger is a little likelier: this is its size's exponent.
static const double for_its_size = 0.1;
// The cause is often elsewhere, so commits with no clue keep a tenth of the odds at least.
static const double most_extra_weight = 9;

enum { MOST_SYMBOLS = 12, MOST_PATCHES = 200 };

typedef struct {
  GArray *origins;
  GArray *shares; // of double, for each origin; 0 for a pass that only ran
  GArray *grew;   // of gboolean, for each origin; clearly or not
} Clues;

static void clues_clear(Clues *clues) {
  g_array_unref(clues->origins);
  g_array_unref(clues->shares);
  g_array_unref(clues->grew);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Clues, clues_clear)

static double size_of_clue(const Cost *cost, CostKind kind, gboolean is_fix) {
  double growth = kind == COSTS_MEMORY ? cost->bytes - cost->old_bytes : cost->delta_seconds;
  double size = isnan(growth) ? 0 : is_fix ? -growth : growth;
  if (!cost->is_clear)
    return kind == COSTS_SYMBOLS ? MAX(size, 0) * unclear_share : 0;
  return size > 0 ? size : -size * opposite_share;
}

// Rows are sorted by growth, so a fix's are at the end.
static void add_clues(Clues *clues, const Explanation *explanation, CostKind kind,
                      gboolean is_fix) {
  const GPtrArray *costs = explanation->costs[kind];
  gboolean is_pass = kind != COSTS_SYMBOLS;
  guint count = is_pass ? costs->len : MIN(costs->len, MOST_SYMBOLS);
  guint first = is_fix ? costs->len - count : 0;
  double total = 0;
  for (guint i = first; i < first + count; i++)
    total += size_of_clue(costs->pdata[i], kind, is_fix);
  for (guint i = first; i < first + count; i++) {
    const Cost *cost = costs->pdata[i];
    Origin origin = {is_pass && cost->raw_name ? cost->raw_name : cost->name, is_pass};
    double share = total > 0 ? size_of_clue(cost, kind, is_fix) / total : 0;
    g_array_append_val(clues->origins, origin);
    g_array_append_val(clues->shares, share);
    gboolean grew = cost->seconds > victims_growth * cost->old_seconds;
    g_array_append_val(clues->grew, grew);
  }
}

static gboolean share_folder(const char *one, const char *other) {
  const char *slash = strrchr(one, '/');
  gsize length = slash ? slash + 1 - one : 0;
  return strncmp(one, other, length) == 0 && !strchr(other + length, '/');
}

// How near a changed file is to the file of a clue. `how` gets words for it.
static double nearness(const Reads *reads, const char *changed, const char *home,
                       const char **how) {
  *how = "which holds";
  if (g_str_equal(changed, home))
    return for_its_file;
  const Steps *steps = reads_find(reads, changed), *home_steps = reads_find(reads, home);
  guint shared = steps ? steps_count_shared(steps, home_steps) : 0;
  double through_header =
      shared > 0 ? for_its_header * shared / steps_count(home_steps) / sqrt(steps_count(steps)) : 0;
  double through_folder = share_folder(changed, home) ? for_its_folder : 0;
  *how = through_header > through_folder ? "which is compiled into" : "which lies beside";
  return MAX(through_header, through_folder);
}

typedef struct {
  Changeset *change;
  double score;
  double best; // the largest part of it, which `reason` tells of
  gboolean has_run, has_run_as_before;
} Suspect;

// Takes `reason`.
static void credit(Suspect *suspect, double score, char *reason) {
  suspect->score += score;
  if (score > suspect->best || !suspect->change->reason) {
    suspect->best = score;
    g_free(suspect->change->reason);
    suspect->change->reason = g_steal_pointer(&reason);
  }
  g_free(reason);
}

static char *clue_name(const Origin *origin) {
  return origin->is_pass ? g_strdup(origin->name) : origin_function_name(origin->name);
}

static void score_files(Suspect *suspect, const Reads *reads, const Clues *clues, guint index) {
  const Origin *origin = &g_array_index(clues->origins, Origin, index);
  double share = g_array_index(clues->shares, double, index);
  const char *nearest = NULL, *nearest_how = NULL, *how;
  double most = 0;
  for (guint i = 0; origin->path && i < suspect->change->paths->len; i++) {
    const char *path = suspect->change->paths->pdata[i];
    if (share == 0 && !g_str_equal(path, origin->path))
      continue;
    double near = nearness(reads, path, origin->path, &how);
    if (near > most) {
      most = near;
      nearest = path;
      nearest_how = how;
    }
  }
  if (!nearest)
    return;
  g_autofree char *name = clue_name(origin);
  suspect->has_run |= most == for_its_file;
  suspect->has_run_as_before |=
      most == for_its_file && !g_array_index(clues->grew, gboolean, index);
  credit(suspect, most * share, g_strdup_printf("changes %s, %s %s", nearest, nearest_how, name));
}

typedef struct {
  GString *all;     // with the lines around the change, and the function's name
  GString *changed; // added and removed lines
} PatchText;

static int collect_text(G_GNUC_UNUSED const git_diff_delta *delta, const git_diff_hunk *hunk,
                        const git_diff_line *line, void *data) {
  PatchText *text = data;
  g_string_append_len(text->all, hunk->header, (gssize)hunk->header_len);
  g_string_append_len(text->all, line->content, (gssize)line->content_len);
  if (line->origin != GIT_DIFF_LINE_CONTEXT)
    g_string_append_len(text->changed, line->content, (gssize)line->content_len);
  return 0;
}

static gboolean has_call(const char *text, const char *name) {
  g_autofree char *call = g_strconcat(name, "(", NULL);
  for (const char *at = text; *name && (at = strstr(at, call)); at++)
    if (at == text || !(g_ascii_isalnum(at[-1]) || at[-1] == '_'))
      return TRUE;
  return FALSE;
}

static gboolean score_patch(Suspect *suspect, History *history, const GArray *edits,
                            const Clues *clues, GError **error) {
  g_autoptr(GString) all = g_string_new(NULL);
  g_autoptr(GString) changed = g_string_new(NULL);
  for (guint i = 0; i < edits->len; i++)
    if (!objects_diff_lines(history, &g_array_index(edits, Edit, i), collect_text,
                            &(PatchText){all, changed}, error))
      return FALSE;
  for (guint i = 0; i < clues->origins->len; i++) {
    const Origin *origin = &g_array_index(clues->origins, Origin, i);
    double share = g_array_index(clues->shares, double, i);
    if (origin->is_pass || !origin->path)
      continue;
    g_autofree char *name = clue_name(origin);
    if (g_ptr_array_find_with_equal_func(suspect->change->paths, origin->path, g_str_equal, NULL) &&
        has_call(all->str, name))
      credit(suspect, for_its_function * share,
             g_strdup_printf("changes %s in %s", name, origin->path));
    else if (share > 0 && has_call(changed->str, name))
      credit(suspect, for_calling_it * share, g_strdup_printf("changes a call of %s", name));
  }
  suspect->score *= pow(1 + (double)all->len / 1000, for_its_size);
  return TRUE;
}

// Patches cost far more to read than paths, so only the leaders' are read.
static gboolean score_patches(GArray *suspects, History *history, const Clues *clues,
                              GError **error) {
  g_autoptr(GPtrArray) patches = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Edit));
  for (guint i = 0; i < MIN(suspects->len, MOST_PATCHES); i++) {
    GArray *edits = objects_diff_change(history, g_array_index(suspects, Suspect, i).change, error);
    if (!edits)
      return FALSE;
    g_ptr_array_add(patches, edits);
    g_array_append_vals(all, edits->data, edits->len);
  }
  if (!objects_prefetch(history, all, error))
    return FALSE;
  for (guint i = 0; i < patches->len; i++)
    if (!score_patch(&g_array_index(suspects, Suspect, i), history, patches->pdata[i], clues,
                     error))
      return FALSE;
  return TRUE;
}

static int highest_first(gconstpointer a, gconstpointer b) {
  double one = ((const Suspect *)a)->score, other = ((const Suspect *)b)->score;
  return COMPARE(other, one);
}

// A score of 1 is twice the odds of all commits with no clue together, however many they are.
static void set_weights(const GArray *suspects, gboolean has_more_code) {
  double total = 0;
  for (guint i = 0; i < suspects->len; i++)
    total += g_array_index(suspects, Suspect, i).score;
  double scale = suspects->len * (2 * total > most_extra_weight ? most_extra_weight / total : 2);
  scale *= has_more_code ? victims_share : 1;
  for (guint i = 0; i < suspects->len; i++) {
    const Suspect *suspect = &g_array_index(suspects, Suspect, i);
    double base = has_more_code && suspect->has_run_as_before ? weight_if_run_before
                  : suspect->has_run                          ? weight_if_run
                                                              : 1;
    suspect->change->weight = base + scale * suspect->score;
  }
}

gboolean suspects_rank(History *history, GPtrArray *changes, const Reads *reads, const char *new,
                       const Explanation *explanation, gboolean is_fix, GError **error) {
  g_auto(Clues) clues = {g_array_new(FALSE, FALSE, sizeof(Origin)),
                         g_array_new(FALSE, FALSE, sizeof(double)),
                         g_array_new(FALSE, FALSE, sizeof(gboolean))};
  const CostKind kinds[] = {COSTS_PASSES, COSTS_SYMBOLS, COSTS_MEMORY};
  for (guint i = 0; explanation && i < G_N_ELEMENTS(kinds); i++)
    add_clues(&clues, explanation, kinds[i], is_fix);
  Origin *origins = (Origin *)clues.origins->data;
  if (!origins_find(history, new, reads, origins, clues.origins->len, error))
    return FALSE;
  g_autoptr(GArray) suspects = g_array_new(FALSE, FALSE, sizeof(Suspect));
  for (guint i = 0; i < changes->len; i++) {
    Suspect suspect = {changes->pdata[i]};
    g_clear_pointer(&suspect.change->reason, g_free);
    for (guint j = 0; j < clues.origins->len; j++)
      score_files(&suspect, reads, &clues, j);
    if (changeset_is_relevant(suspect.change))
      g_array_append_val(suspects, suspect);
  }
  g_array_sort(suspects, highest_first);
  gboolean has_symbols = explanation && explanation->costs[COSTS_SYMBOLS]->len > 0;
  if (has_symbols && !score_patches(suspects, history, &clues, error))
    return FALSE;
  const Cost *top = explanation ? explanation_top(explanation, COSTS_PASSES) : NULL;
  set_weights(suspects, top && top->cause == CAUSE_MORE_CODE);
  return TRUE;
}
