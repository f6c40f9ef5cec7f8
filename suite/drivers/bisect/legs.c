// A leg is a line of first parents. Usually one leads from the old end to the new. Ends on two
// branches have a leg each from their fork, and a merge to blame has one along its side branch.
#include "suite/drivers/bisect/legs.h"

#include "bisect/suspects.h"
#include "results/stats/reading.h"
#include "results/support/error.h"
#include "suite/drivers/bisect/line_results.h"
#include "suite/drivers/bisect/prober.h"

#include <math.h>

// Beyond this, sampling the start of the slower side ranks the suspects well enough.
static const double hurried_ratio = 10;
// The share of a change that stands for all of it.
static const double most_of_it = 0.75;

typedef struct {
  Inquiry *inquiry;
  History *history;
  const Input *input;
  Bisection *bisection;
  const Explanation *clues; // of the leg being searched, which serve inside its merges too
  gboolean has_drift, has_doubt;
} Hunt;

typedef struct {
  const char *from, *to;
  const char *innocent; // its ancestors were there before the step, and are never to blame
  const Step *merge;    // the step that this leg looks into, or NULL
  gboolean is_main;     // positions in the bisection count along this leg
} Leg;

static gboolean search_leg(Hunt *hunt, const Leg *leg, const Change *change, GError **error);

static gboolean get_sides(const Hunt *hunt, const Leg *leg, MeasureRequest *sides, GError **error) {
  *sides = (MeasureRequest){{NULL, hunt->input}, {NULL, hunt->input}, hunt->bisection->metric};
  return (sides->old.toolchain = inquiry_toolchain(hunt->inquiry, leg->from, error)) &&
         (sides->new.toolchain = inquiry_toolchain(hunt->inquiry, leg->to, error));
}

// Measures a leg's ends, and searches it if they differ by at least `least`, in its direction.
// `*searched` is then their difference, and is left alone otherwise.
static gboolean try_leg(Hunt *hunt, const Leg *leg, double least, double *searched,
                        GError **error) {
  MeasureRequest sides;
  g_autoptr(GError) failure = NULL;
  if (!get_sides(hunt, leg, &sides, &failure) && !error_is(failure, ERROR_UNBUILDABLE)) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
  }
  g_autoptr(Comparison) ends = failure ? NULL : inquiry_compare_one(hunt->inquiry, &sides, error);
  if (!failure && !ends)
    return FALSE;
  const Change *change = ends ? comparison_change(ends, hunt->bisection->metric) : NULL;
  if (!change || isnan(change->ratio))
    bisection_note(hunt->bisection, "The commits from %.12s to %.12s were not searched: %s.",
                   leg->from, leg->to, failure ? "an end does not build" : "an end does not run");
  if (!change || change->verdict != (least > 0 ? VERDICT_REGRESSED : VERDICT_IMPROVED) ||
      log(change->ratio) / least < 1)
    return TRUE;
  *searched = log(change->ratio);
  return search_leg(hunt, leg, change, error);
}

// Where the line of first parents to `to` leaves the ancestors of `from`. `*fork` is NULL where it
// never meets them.
static gboolean find_fork(History *history, const char *from, const char *to, char **fork,
                          GError **error) {
  g_autoptr(GPtrArray) commits = history_first_parents(history, from, to, error);
  g_auto(GStrv) parents =
      commits && commits->len ? history_parents(history, commits->pdata[0], error) : NULL;
  *fork = parents ? g_strdup(parents[0]) : NULL;
  return commits && (parents || commits->len == 0);
}

// Leaves `*is_replaced` FALSE where the merge itself is the best answer: its side branch is fine
// alone, or has no one step.
static gboolean look_inside(Hunt *hunt, const Changeset *merge, const Step *step,
                            gboolean *is_replaced, GError **error) {
  g_autofree char *fork = NULL;
  if (!find_fork(hunt->history, merge->parent, merge->merged, &fork, error))
    return FALSE;
  Hunt inner = {hunt->inquiry, hunt->history, hunt->input, hunt->bisection, hunt->clues};
  guint before = hunt->bisection->steps->len;
  double searched = 0;
  if (fork &&
      !try_leg(&inner, &(Leg){fork, merge->merged, merge->parent, step},
               log(step->is_at_least ? sqrt(step->ratio) : step->ratio) / 2, &searched, error))
    return FALSE;
  *is_replaced = hunt->bisection->steps->len > before ||
                 (searched != 0 && !inner.has_drift && !inner.has_doubt);
  if (!*is_replaced)
    bisection_note(hunt->bisection,
                   "%.12s is a merge, and no one commit of its branch has the step.", merge->hash);
  return TRUE;
}

static gboolean add_step(Hunt *hunt, const Leg *leg, const Line *line, const Found *found,
                         GError **error) {
  g_autoptr(Step) step = step_new();
  if (!line_fill_step(line, found, step, error))
    return FALSE;
  step->position = leg->merge ? leg->merge->position : leg->is_main ? found->last : 0;
  if (leg->merge)
    step->merge = revision_copy(leg->merge->merge ? leg->merge->merge : leg->merge->culprit);
  const Changeset *change = line->changes->pdata[found->last - 1];
  gboolean is_replaced = FALSE;
  if (found->culprit && change->merged) {
    // The innocent commit may itself have come in by this merge, and brought the step with it.
    g_autofree char *shared =
        history_merge_base(hunt->history, change->merged, leg->innocent, NULL);
    is_replaced = g_strcmp0(shared, change->merged) == 0;
    if (!is_replaced && !look_inside(hunt, change, step, &is_replaced, error))
      return FALSE;
  }
  g_autofree char *base = history_merge_base(hunt->history, change->hash, leg->innocent, NULL);
  if (!is_replaced && g_strcmp0(base, change->hash) != 0)
    g_ptr_array_add(hunt->bisection->steps, g_steal_pointer(&step));
  return TRUE;
}

static gboolean take_result(Hunt *hunt, const Leg *leg, const Line *line,
                            const SearchResult *result, GError **error) {
  Bisection *bisection = hunt->bisection;
  bisection->rounds += result->rounds;
  hunt->has_drift |= result->verdict == BISECTION_DRIFT;
  hunt->has_doubt |= result->has_doubt || result->verdict == BISECTION_INCONCLUSIVE;
  for (guint i = 0; leg->is_main && i < result->variants->len; i++) {
    const Variant *variant = result->variants->pdata[i];
    if ((variant_failure(variant) || !isnan(variant->level.value)) &&
        !line_add_probe(line, variant, bisection, error))
      return FALSE;
  }
  for (guint i = 0; i < result->found->len; i++)
    if (!add_step(hunt, leg, line, &g_array_index(result->found, Found, i), error))
      return FALSE;
  return TRUE;
}

static gboolean was_named(const GPtrArray *bisections, const char *commit) {
  for (guint i = 0; i < bisections->len; i++) {
    const GPtrArray *steps = ((const Bisection *)bisections->pdata[i])->steps;
    for (guint j = 0; j < steps->len; j++) {
      const Step *step = steps->pdata[j];
      const Revision *named = step->merge ? step->merge : step->culprit;
      if ((named && g_str_equal(named->name, commit)) ||
          (step->culprit && g_str_equal(step->culprit->name, commit)))
        return TRUE;
    }
  }
  return FALSE;
}

// Cases that moved together most likely share a culprit, whose probes are built by now.
static void favour_named(const Inquiry *inquiry, GPtrArray *changes) {
  double total = 0;
  for (guint i = 0; i < changes->len; i++)
    total += ((const Changeset *)changes->pdata[i])->weight;
  for (guint i = 0; i < changes->len; i++) {
    Changeset *change = changes->pdata[i];
    if (!was_named(inquiry->bisections, change->hash))
      continue;
    change->weight = 10 * total;
    g_free(change->reason);
    change->reason = g_strdup("it moved another figure");
  }
}

static void announce(const Hunt *hunt, const Leg *leg, const Line *line) {
  g_autofree Candidate *candidates = candidates_of(line->changes);
  SearchStatus status = search_forecast(&(SearchRequest){candidates, line->changes->len});
  if (leg->is_main) {
    hunt->bisection->length = line->changes->len;
    hunt->bisection->relevant = status.candidates;
  }
  Progress *progress = hunt->inquiry->context->progress;
  progress_note(progress, "%s %s is %s from %.12s to %.12s; %u of %u commits can matter.",
                hunt->input->name, line->change->metric, text_ratio(line->change->ratio).text,
                leg->from, leg->to, status.candidates, line->changes->len);
  const Changeset *suspect = status.suspect ? line->changes->pdata[status.suspect - 1] : NULL;
  if (suspect && suspect->reason)
    progress_note(progress, "Top suspect: %.12s (%s)", suspect->hash, suspect->reason);
}

static gboolean search_leg(Hunt *hunt, const Leg *leg, const Change *change, GError **error) {
  MeasureRequest sides;
  g_autoptr(Reads) reads = reads_new();
  g_autoptr(GPtrArray) changes = NULL;
  if (!get_sides(hunt, leg, &sides, error) ||
      !reads_load(reads, sides.old.toolchain->reads_path, error) ||
      !reads_load(reads, sides.new.toolchain->reads_path, error) ||
      !(changes = changes_list(hunt->history, leg->from, leg->to, reads, error)))
    return FALSE;
  // A rank is only a hint, so the search goes on where nothing could be explained.
  gboolean is_hurried = change->is_at_least || fabs(log(change->ratio)) > log(hurried_ratio);
  bool may_be_stale = false;
  g_autoptr(Explanation) explanation =
      !leg->merge && g_strv_contains(metric_names, change->metric)
          ? inquiry_explain(hunt->inquiry, &sides, is_hurried, &may_be_stale, NULL)
          : NULL;
  hunt->clues = leg->merge ? hunt->clues : explanation;
  if (!suspects_rank(hunt->history, changes, reads, leg->to, hunt->clues, change->ratio < 1, error))
    return FALSE;
  favour_named(hunt->inquiry, changes);
  Line line = {hunt->inquiry, hunt->history, hunt->input, changes, change};
  announce(hunt, leg, &line);

  GPtrArray *steps = hunt->bisection->steps;
  guint before = steps->len;
  g_autoptr(SearchResult) result = line_search(&line, error);
  if (!result || !take_result(hunt, leg, &line, result, error))
    return FALSE;
  // The ends' explanation is also that of a step that makes up most of their difference.
  Step *only = steps->len == before + 1 ? steps->pdata[before] : NULL;
  if (only && !only->explanation && !is_hurried && !may_be_stale &&
      fabs(log(only->ratio) / log(change->ratio) - 1) < 0.5)
    only->explanation = g_steal_pointer(&explanation);
  return TRUE;
}

// The new end may have gained a step since the fork, and the old end may have gained its opposite.
static gboolean search_from_fork(Hunt *hunt, const char *fork, const Change *change,
                                 GError **error) {
  Bisection *bisection = hunt->bisection;
  const char *old = bisection->old->name, *new = bisection->new->name;
  bisection_note(bisection,
                 "The ends lie on two branches, so the search starts from %.12s, where those part.",
                 fork);
  double least = change->ratio > 1 ? G_MINDOUBLE : -G_MINDOUBLE;
  double on_new = 0, on_old = 0;
  if (!try_leg(hunt, &(Leg){fork, new, old, .is_main = TRUE}, least, &on_new, error))
    return FALSE;
  if (on_new / log(change->ratio) > most_of_it)
    return TRUE;
  guint count = bisection->steps->len;
  if (!try_leg(hunt, &(Leg){fork, old, new}, -least, &on_old, error))
    return FALSE;
  for (guint i = count; i < bisection->steps->len; i++) {
    const GPtrArray *candidates = ((const Step *)bisection->steps->pdata[i])->candidates;
    bisection_note(bisection,
                   "%.12s is only on the old end's branch: the new end differs for lack of it.",
                   ((const Revision *)candidates->pdata[candidates->len - 1])->name);
  }
  hunt->has_doubt |= on_new == 0 && on_old == 0;
  return TRUE;
}

static void conclude(const Hunt *hunt) {
  Bisection *bisection = hunt->bisection;
  bisection->verdict =
      hunt->has_drift && !hunt->has_doubt ? BISECTION_DRIFT : BISECTION_INCONCLUSIVE;
  double sum = 0, spread = log(bisection->high / bisection->low) / 2;
  gboolean is_sized = !bisection->is_at_least;
  for (guint i = 0; i < bisection->steps->len; i++) {
    Step *step = bisection->steps->pdata[i];
    bisection->verdict = MAX(bisection->verdict, step->culprit ? BISECTION_FOUND : BISECTION_RANGE);
    step->share = bisection->is_at_least ? NAN : log(step->ratio) / log(bisection->ratio);
    step->share *= step->position == 0 ? -1 : 1;
    sum += step->share;
    spread = hypot(spread, log(step->high / step->low) / 2);
    is_sized &= !step->is_at_least;
  }
  double rest = (1 - sum) * fabs(log(bisection->ratio));
  if (bisection->verdict == BISECTION_DRIFT)
    bisection_note(bisection,
                   "It came a little at a time: no one commit passes the threshold of "
                   "%g%%. A lower --threshold looks closer.",
                   100 * bisection->threshold);
  else if (bisection->verdict == BISECTION_INCONCLUSIVE)
    bisection_note(bisection, "The ends differ, but no commit could be confirmed. The same command "
                              "tries again with new samples.");
  else if (is_sized && fabs(1 - sum) > 0.2 && fabs(rest) > spread + log1p(bisection->threshold))
    bisection_note(bisection, rest < 0
                                  ? "Other commits in the range took back a part of it."
                                  : "A part of the change is in no step that could be confirmed.");
}

gboolean legs_search(Inquiry *inquiry, History *history, const Input *input, const Change *change,
                     Bisection *bisection, GError **error) {
  Hunt hunt = {inquiry, history, input, bisection};
  const char *old = bisection->old->name, *new = bisection->new->name;
  g_autofree char *fork = NULL;
  if (!find_fork(history, old, new, &fork, error))
    return FALSE;
  if (!fork)
    return FAIL(error, ERROR_INPUT, "no line of first parents leads from %.12s to %.12s", old, new);
  if (g_str_equal(fork, old)
          ? !search_leg(&hunt, &(Leg){old, new, old, .is_main = TRUE}, change, error)
          : !search_from_fork(&hunt, fork, change, error))
    return FALSE;
  conclude(&hunt);
  return TRUE;
}
