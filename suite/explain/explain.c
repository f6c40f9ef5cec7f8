#include "suite/explain/explain.h"

#include "results/support/error.h"
#include "suite/explain/provenance.h"
#include "suite/explain/ranking.h"
#include "suite/explain/rounds.h"
#include "suite/explain/startup_runs.h"

#include <math.h>

enum { MOST_ROUNDS = 3 };

static const Profile *last_profile(const Rounds *rounds, guint side) {
  return rounds->profiles[side]->pdata[rounds->profiles[side]->len - 1];
}

static Explanation *rank_so_far(const Rounds *rounds) {
  GPtrArray *const *profiles = rounds->profiles;
  return ranking_explain(
      &(Profiles){rounds->sides == 2 ? (Profile **)profiles[SIDE_OLD]->pdata : NULL,
                  (Profile **)profiles[SIDE_NEW]->pdata, profiles[SIDE_NEW]->len});
}

static gboolean has_finished(const Explanation *explanation) {
  return explanation->old.outcome == OUTCOME_FINISHED &&
         explanation->new.outcome == OUTCOME_FINISHED;
}

static gboolean is_worth_a_round(const Explanation *explanation) {
  static const CostKind answers[] = {COSTS_PASSES, COSTS_SYMBOLS, COSTS_MEMORY};
  guint rows = 0;
  for (gsize i = 0; i < G_N_ELEMENTS(answers); i++) {
    const GPtrArray *costs = explanation->costs[answers[i]];
    rows += costs->len;
    for (guint row = 0; row < costs->len; row++)
      if (((Cost *)costs->pdata[row])->is_clear)
        return FALSE;
  }
  return rows > 0 && has_finished(explanation);
}

static Explanation *explain_pairs(Rounds *rounds, GError **error) {
  const Context *context = rounds->context;
  gint64 start = g_get_monotonic_time();
  double budget_us = settings_number(context->settings, "case-time") * G_USEC_PER_SEC;
  for (guint round = 1;; round++) {
    progress_status(context->progress, "explaining %s: round %u", rounds->request->new.input->name,
                    round);
    if (!rounds_run(rounds, FALSE, error))
      return NULL;
    g_autoptr(Explanation) explanation = rank_so_far(rounds);
    gint64 now = g_get_monotonic_time(), next_end = now + (now - start) / round;
    gboolean has_time = (double)(next_end - start) < budget_us &&
                        (context->deadline == 0 || next_end < context->deadline);
    if (round == MOST_ROUNDS || !has_time || !is_worth_a_round(explanation))
      return g_steal_pointer(&explanation);
  }
}

static Explanation *explain_alone(Rounds *rounds, GError **error) {
  const ExplainRequest *request = rounds->request;
  progress_status(rounds->context->progress, "explaining %s on %s", request->new.input->name,
                  request->new.toolchain->name);
  return rounds_run(rounds, request->with_threads, error) ? rank_so_far(rounds) : NULL;
}

// The passes still come from the pairs, which are steadier.
static gboolean add_threaded_timelines(Rounds *rounds, Explanation *explanation, GError **error) {
  rounds->is_sampled = FALSE;
  if (!rounds_run(rounds, TRUE, error))
    return FALSE;
  if (last_profile(rounds, SIDE_OLD)->has_trace && last_profile(rounds, SIDE_NEW)->has_trace) {
    ranking_copy_side(&explanation->old, &last_profile(rounds, SIDE_OLD)->side);
    ranking_copy_side(&explanation->new, &last_profile(rounds, SIDE_NEW)->side);
  }
  return TRUE;
}

// Tracing and sampling inflate these values, so they serve only as a scale.
static Change estimate_change(const Rounds *rounds, const char *metric) {
  const Profile *old = last_profile(rounds, SIDE_OLD), *new = last_profile(rounds, SIDE_NEW);
  bool is_memory = rounds->request->with_memory;
  double old_value = is_memory ? old->peak_bytes : old->side.total_seconds;
  return (Change){.metric = (char *)metric,
                  .old_value = old_value,
                  .ratio = (is_memory ? new->peak_bytes : new->side.total_seconds) / old_value,
                  .threshold = measure_threshold(rounds->context->settings, metric)};
}

// Sampled symbols still help with time, since they name the loader or a static constructor.
static void remove_rows_after_startup(Explanation *explanation) {
  for (CostKind kind = 0; kind < COSTS_COUNT; kind++)
    if (kind != COSTS_SYMBOLS || explanation->startup.unit != UNIT_SECONDS)
      g_ptr_array_set_size(explanation->costs[kind], 0);
  g_ptr_array_set_size(explanation->added_passes, 0);
  g_ptr_array_set_size(explanation->removed_passes, 0);
}

static bool add_startup_cost(Rounds *rounds, Explanation *explanation, GError **error) {
  const ExplainRequest *request = rounds->request;
  const char *metric = request->with_memory ? "memory" : request->with_threads ? "wall" : "cpu";
  Change estimate = estimate_change(rounds, metric);
  if (!startup_measure(request->old, request->new, &estimate, &explanation->startup, error))
    return false;
  if (explanation->startup.confirmed_change == 0)
    return true;
  MeasureRequest untraced = {request->old, request->new, metric,
                             .fixed_pairs = request->with_memory ? 2 : 4,
                             .method = request->with_threads ? METHOD_THREADS : METHOD_SHARED};
  g_autoptr(Comparison) comparison = measure_one(rounds->context, &untraced, error);
  if (!comparison)
    return false;
  rounds->runs += comparison->runs;
  const Change *change = comparison_change(comparison, metric);
  if (change)
    startup_cost_attribute(&explanation->startup, change);
  if (explanation->startup.is_cause)
    remove_rows_after_startup(explanation);
  return true;
}

static void note_side(Explanation *explanation, const Profile *profile) {
  const ExplainedSide *side = &profile->side;
  if (side->failure)
    explanation_note(explanation, "On %s, %s %s", side->toolchain, side->case_name, side->failure);
  else if (side->outcome == OUTCOME_CUT_OFF)
    explanation_note(explanation,
                     "On %s, %s was cut off after %s, which leaves no trace. A longer --case-time "
                     "lets it run on.",
                     side->toolchain, side->case_name, text_seconds(side->total_seconds).text);
  else if (profile->trace_error)
    explanation_note(explanation, "On %s, the trace could not be read: %s", side->toolchain,
                     profile->trace_error->message);
  else if (!profile->has_trace)
    explanation_note(explanation, "On %s, %s wrote no time trace, so passes are not known.",
                     side->toolchain, side->case_name);
}

static void note_gaps(const Rounds *rounds, Explanation *explanation) {
  for (guint side = rounds->sides; side-- > 0;)
    note_side(explanation, rounds->profiles[side]->pdata[0]);
  const Profile *new = rounds->profiles[SIDE_NEW]->pdata[0];
  double nameless = new->nameless_seconds / new->side.total_seconds;
  if (new->sample_seconds == 0 && !rounds->request->skip_symbols && !new->side.failure)
    explanation_note(explanation,
                     "There are no sampled symbols: perf is missing (Debian: apt install "
                     "linux-perf), or kernel.perf_event_paranoid is above 2.");
  else if (nameless > 0.25)
    explanation_note(
        explanation,
        "%.0f%% of the samples fell in code that has no symbol, as in a stripped release.",
        100 * MIN(nameless, 1));
}

static gboolean check_tool(const Side *side, GError **error) {
  const char *tool = side->input ? side->input->tool : NULL;
  return !side->toolchain || !tool || toolchain_has(side->toolchain, tool) ||
         FAIL(error, ERROR_INPUT, "%s has no %s, which %s runs", side->toolchain->name, tool,
              side->input->name);
}

ExplainRequest explain_request(Side old, Side new, const char *metric) {
  g_autofree char *lower = g_ascii_strdown(metric ? metric : "", -1);
  // Alone, a case of ours that has no use for threads is pinned too, which gives it a CPU clock.
  gboolean is_alone_with_threads =
      !old.toolchain && (new.input->is_threaded || !new.input->bitcode);
  return (ExplainRequest){old, new,
                          .with_threads = is_alone_with_threads || g_str_equal(lower, "wall"),
                          .with_memory = g_str_equal(lower, "memory")};
}

Explanation *explain_sides(Context *context, const ExplainRequest *request, GError **error) {
  g_auto(Rounds) rounds = {0};
  if (!check_tool(&request->old, error) || !check_tool(&request->new, error) ||
      !rounds_init(&rounds, context, request, error))
    return NULL;
  g_autoptr(Explanation) explanation =
      rounds.sides == 2 ? explain_pairs(&rounds, error) : explain_alone(&rounds, error);
  if (!explanation)
    return NULL;
  if (rounds.sides == 2 && has_finished(explanation) &&
      !add_startup_cost(&rounds, explanation, error))
    return NULL;
  if (!explanation->startup.is_cause)
    note_gaps(&rounds, explanation);
  explanation->build_difference =
      provenance_describe_difference(request->old.toolchain, request->new.toolchain);
  if (rounds.sides == 2 && request->with_threads && has_finished(explanation) &&
      !add_threaded_timelines(&rounds, explanation, error))
    return NULL;
  explanation->runs = rounds.runs;
  return g_steal_pointer(&explanation);
}
