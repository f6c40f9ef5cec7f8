#include "suite/drivers/bisect/route.h"

#include "bisect/changes.h"
#include "results/support/error.h"
#include "results/support/text.h"
#include "suite/source/source.h"

// The time to measure one probe.
static constexpr double probe_seconds = 10;

void route_clear(Route *route) {
  g_free(route->old);
  g_free(route->new);
  g_free(route->base);
}

static char *commit_of(Context *context, const char *name, GError **error) {
  g_auto(ToolchainPeek) peek = {0};
  if (!toolchain_peek(context, name, NULL, &peek, error))
    return NULL;
  if (!peek.revision)
    return FAIL_NULL(error, ERROR_INPUT,
                     "%s is a built toolchain, not a revision, so no commits lead to it: name two "
                     "revisions, or list toolchains with --toolchains",
                     name);
  return g_steal_pointer(&peek.revision);
}

gboolean route_find(Context *context, const char *old, const char *new, Route *route,
                    GError **error) {
  if (!(route->old = commit_of(context, old, error)) ||
      !(route->new = commit_of(context, new, error)) ||
      !(route->history = source_history(context, error)))
    return FALSE;
  if (g_str_equal(route->old, route->new))
    return FAIL(error, ERROR_INPUT, "%s and %s are the same commit: there is nothing between them",
                old, new);
  if (!(route->base = history_merge_base(route->history, route->old, route->new, error)))
    return FALSE;
  if (g_str_equal(route->base, route->new))
    *route = (Route){route->history, route->new, route->old, route->base, TRUE};
  return TRUE;
}

// Adds what the builds of the endpoints read, if they exist.
static bool load_endpoint_reads(Context *context, const Route *route, const Needs *needs,
                                Reads *reads, GError **error) {
  for (const char *const *commit = STRV(route->old, route->new); *commit; commit++) {
    g_auto(ToolchainPeek) peek = {};
    if (!toolchain_peek(context, *commit, needs, &peek, error))
      return false;
    g_autoptr(Toolchain) toolchain =
        peek.is_ready ? toolchain_get(context, *commit, needs, error) : nullptr;
    if (peek.is_ready && (!toolchain || !reads_load(reads, toolchain->reads_path, error)))
      return false;
  }
  return true;
}

// For each relevant commit of `changes`, the steps of `model` that it reruns.
static GPtrArray *list_candidate_steps(const GPtrArray *changes, const CostModel *model) {
  GPtrArray *candidates = g_ptr_array_new_with_free_func((GDestroyNotify)steps_free);
  for (guint i = 0; i < changes->len; i++) {
    const Changeset *change = changes->pdata[i];
    if (!changeset_is_relevant(change))
      continue;
    Steps *steps = steps_new();
    for (guint j = 0; j < change->paths->len; j++)
      if (reads_find(model->reads, change->paths->pdata[j]))
        steps_unite(steps, reads_find(model->reads, change->paths->pdata[j]));
    g_ptr_array_add(candidates, steps);
  }
  return candidates;
}

// Adds to `cost` the probes of a plain bisection of `count` candidates, averaged over the culprit's
// position, for which `probability` is each candidate's. With both neighbours in ccache, a probe
// compiles the files that both halves affect. Returns the steps that any candidate affects.
static Steps *price_bisection(const CostModel *model, Steps *const *candidates, guint count,
                              double probability, BuildCost *cost) {
  if (count == 1) {
    Steps *affected = steps_new();
    steps_unite(affected, candidates[0]);
    return affected;
  }
  guint half = count / 2;
  Steps *affected = price_bisection(model, candidates, half, probability, cost);
  g_autoptr(Steps) later =
      price_bisection(model, candidates + half, count - half, probability, cost);
  g_autoptr(Steps) compiled = steps_new();
  steps_unite(compiled, affected);
  steps_intersect(compiled, later);
  build_cost_add(cost, cost_model_price_build(model, compiled, false), count * probability);
  steps_unite(affected, later);
  return affected;
}

static BuildCost price_search(const CostModel *model, const GPtrArray *candidates) {
  BuildCost cost = {};
  if (candidates->len > 0)
    steps_free(price_bisection(model, (Steps *const *)candidates->pdata, candidates->len,
                               1.0 / candidates->len, &cost));
  cost.seconds += cost.build_count * probe_seconds;
  return cost;
}

gboolean route_plan(Context *context, const Route *route, const Needs *needs, BisectPlan *plan,
                    GError **error) {
  g_auto(BuildPlan) endpoints = {};
  const char *const *names = STRV(route->base, route->old, route->new);
  g_autoptr(Reads) built_reads = reads_new();
  if (!build_plan_make(context, names + g_str_equal(route->base, route->old), needs, &endpoints,
                       error) ||
      !load_endpoint_reads(context, route, needs, built_reads, error))
    return FALSE;
  bool is_guess = reads_step_count(built_reads) == 0;
  g_autoptr(GPtrArray) changes =
      changes_list(route->history, route->old, route->new,
                   is_guess ? endpoints.model->reads : built_reads, error);
  if (!changes)
    return FALSE;
  g_autoptr(GPtrArray) candidates = list_candidate_steps(changes, endpoints.model);
  *plan = (BisectPlan){.was_swapped = route->was_swapped,
                       .commits = changes->len,
                       .candidates = candidates->len,
                       .is_guess = is_guess,
                       .endpoint_cost = endpoints.cost,
                       .search_cost = price_search(endpoints.model, candidates),
                       .caveat = build_plan_describe_source(&endpoints)};
  g_strlcpy(plan->old, route->old, sizeof plan->old);
  g_strlcpy(plan->new, route->new, sizeof plan->new);
  return TRUE;
}

gboolean bisect_plan(Context *context, const char *old, const char *new,
                     const BisectRequest *request, BisectPlan *plan, GError **error) {
  g_auto(Route) route = {0};
  g_autoptr(Needs) needs = cases_needs(request->cases);
  return route_find(context, old, new, &route, error) &&
         bisect_check_inputs(context, STRV(route.old, route.new, route.base), request, error) &&
         route_plan(context, &route, needs, plan, error);
}

bool bisect_check_inputs(Context *context, const char *const *names, const BisectRequest *request,
                         GError **error) {
  guint oldest_major;
  if (!toolchain_oldest_major(context, names, &oldest_major, error))
    return false;
  g_autoptr(GPtrArray) inputs = inputs_prepare(context, request->cases, oldest_major, 0, error);
  return inputs != nullptr;
}

char *bisect_plan_text(const BisectPlan *plan) {
  g_autofree char *endpoints = plan->endpoint_cost.build_count > 0
                                   ? build_cost_format(plan->endpoint_cost)
                                   : g_strdup("already built");
  g_autofree char *search = plan->search_cost.build_count > 0 ? build_cost_format(plan->search_cost)
                                                              : g_strdup("no builds");
  return g_strdup_printf(
      "Plan: %s from %.12s to %.12s%s, of which %s%u can change the programs.%s\n"
      "  Endpoints: %s\n"
      "  Search, if no suspect stands out: %s",
      text_count(plan->commits, "commit").text, plan->old, plan->new,
      plan->was_swapped ? " (the ends were swapped)" : "", plan->is_guess ? "about " : "",
      plan->candidates, plan->caveat, endpoints, search);
}
