// Checks the ends of a range, and searches for each figure that moved between them.
#include "suite/drivers/bisect/legs.h"
#include "suite/drivers/bisect/prober.h"
#include "suite/drivers/bisect/removed_share.h"
#include "suite/drivers/bisect/route.h"

#include <math.h>

typedef struct {
  Inquiry *inquiry;
  const Route *route;
  const BisectPlan *plan;
} Range;

static GPtrArray *compare_ends(const Range *range, GError **error) {
  Inquiry *inquiry = range->inquiry;
  const Toolchain *old = inquiry_toolchain(inquiry, range->route->old, error);
  const Toolchain *new = old ? inquiry_toolchain(inquiry, range->route->new, error) : NULL;
  if (!new)
    return NULL;
  g_autofree MeasureRequest *requests = g_new(MeasureRequest, inquiry->inputs->len);
  for (guint i = 0; i < inquiry->inputs->len; i++) {
    const Input *input = inquiry->inputs->pdata[i];
    requests[i] = (MeasureRequest){{old, input}, {new, input}, inquiry->request->metric};
  }
  progress_heading(inquiry->context->progress, "Checking the ends");
  g_autoptr(GPtrArray) ends = inquiry_compare(inquiry, requests, inquiry->inputs->len, error);
  return ends && inquiry_check_any_ran(ends, error) ? g_steal_pointer(&ends) : NULL;
}

static void note_no_search(const Range *range, const Change *change, Bisection *bisection) {
  if (change->verdict == VERDICT_FAILED || inquiry_may_be_sought(range->inquiry, change))
    bisection->verdict = BISECTION_INCONCLUSIVE;
  if (change->note && !change_has_result(change))
    bisection_note(bisection, "%s", change->note);
  if (inquiry_is_opposite(range->inquiry, change))
    bisection_conclude_opposite(bisection);
  else if (change->verdict == VERDICT_UNCHANGED && change->threshold == 0)
    bisection_note(bisection, "The ends do not differ.");
  else if (change->verdict == VERDICT_UNCHANGED)
    bisection_note(bisection, "The ends do not differ by the threshold of %g%%.",
                   100 * change->threshold);
  else if (bisection->verdict == BISECTION_INCONCLUSIVE && isfinite(change->ratio))
    bisection_note(bisection,
                   "That is too near the threshold of %g%% to call. The same command "
                   "measures further; a lower --threshold takes it as it is.",
                   100 * change->threshold);
}

static gboolean answer(const Range *range, const Input *input, const Change *change,
                       GError **error) {
  History *history = range->route->history;
  g_autoptr(Bisection) bisection =
      inquiry_start_bisection(range->inquiry, input->name, change->metric);
  bisection->ratio = change->ratio;
  bisection->low = change->low;
  bisection->high = change->high;
  bisection->is_at_least = change->is_at_least;
  bisection->length = range->plan->commits;
  bisection->relevant = range->plan->candidates;
  if (!(bisection->old = revision_of_commit(history, range->route->old, error)) ||
      !(bisection->new = revision_of_commit(history, range->route->new, error)))
    return FALSE;
  if (range->route->was_swapped)
    bisection_note(bisection, "The ends were swapped, and have been put in the order of history.");
  if (!inquiry_is_sought(range->inquiry, change))
    note_no_search(range, change, bisection);
  else if (!legs_search(range->inquiry, history, input, change, bisection, error) ||
           !measure_removed_shares(range->inquiry, history, input, bisection, error))
    return FALSE;
  return inquiry_add_bisection(range->inquiry, input, g_steal_pointer(&bisection), error);
}

typedef gboolean ChangeFilter(const Inquiry *inquiry, const Comparison *ends, const Change *change);

static gboolean has_moved(const Inquiry *inquiry, G_GNUC_UNUSED const Comparison *ends,
                          const Change *change) {
  return inquiry_is_sought(inquiry, change);
}

// A failure is told once for a case, and a run that was cut off has no other figures to doubt.
static gboolean is_unknown(const Inquiry *inquiry, const Comparison *ends, const Change *change) {
  if (change->verdict == VERDICT_FAILED)
    return change == ends->changes->pdata[0] && (ends->old.failure || ends->new.failure);
  return inquiry_may_be_sought(inquiry, change) && ends->old.outcome != OUTCOME_CUT_OFF &&
         ends->new.outcome != OUTCOME_CUT_OFF;
}

static gboolean has_moved_opposite(const Inquiry *inquiry, const Comparison *,
                                   const Change *change) {
  return inquiry_is_opposite(inquiry, change);
}

static gboolean is_worth_telling(const Inquiry *, const Comparison *ends, const Change *change) {
  return change == ends->changes->pdata[0];
}

static gboolean answer_each(const Range *range, const GPtrArray *all_ends, ChangeFilter *filter,
                            GError **error) {
  for (guint i = 0; i < all_ends->len; i++) {
    const Comparison *ends = all_ends->pdata[i];
    for (guint j = 0; j < ends->changes->len; j++)
      if (filter(range->inquiry, ends, ends->changes->pdata[j]) &&
          !answer(range, range->inquiry->inputs->pdata[i], ends->changes->pdata[j], error))
        return FALSE;
  }
  return TRUE;
}

GPtrArray *bisect_range(Context *context, const char *old, const char *new,
                        const BisectRequest *request, GError **error) {
  g_auto(Route) route = {0};
  g_autoptr(Inquiry) inquiry = NULL;
  BisectPlan plan;
  if (!route_find(context, old, new, &route, error) ||
      !(inquiry = inquiry_new(context, STRV(route.old, route.new, route.base), request, error)) ||
      !route_plan(context, &route, inquiry->needs, &plan, error))
    return NULL;
  g_autofree char *text = bisect_plan_text(&plan);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line; line++)
    progress_note(context->progress, "%s", *line);

  Range range = {inquiry, &route, &plan};
  g_autoptr(GPtrArray) ends = compare_ends(&range, error);
  if (!ends || !answer_each(&range, ends, has_moved, error) ||
      !answer_each(&range, ends, has_moved_opposite, error) ||
      !answer_each(&range, ends, is_unknown, error) ||
      (inquiry->bisections->len == 0 && !answer_each(&range, ends, is_worth_telling, error)))
    return NULL;
  return inquiry_finish(inquiry, error);
}
