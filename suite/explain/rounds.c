#include "suite/explain/rounds.h"

#include "suite/explain/traced_run.h"
#include "suite/measure/conditions.h"
#include "suite/process/machine.h"

#include <math.h>

enum { MOST_PAIRS_AT_ONCE = 3 };

static const double CUT_OFF_RATIO = 10, HURRIED_PATIENCE_SECONDS = 1;

gboolean rounds_init(Rounds *rounds, Context *context, const ExplainRequest *request,
                     GError **error) {
  g_autofree char *perf = request->skip_symbols ? NULL : g_find_program_in_path("perf");
  *rounds = (Rounds){context,
                     request,
                     .sides = request->old.toolchain ? 2 : 1,
                     .scratch = conditions_scratch(error),
                     .is_sampled = perf != NULL,
                     .is_traced = {TRUE, TRUE}};
  for (guint side = 0; side < 2; side++)
    rounds->profiles[side] = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
  return rounds->scratch != NULL;
}

void rounds_clear(Rounds *rounds) {
  scratch_free(rounds->scratch);
  for (guint side = 0; side < 2; side++)
    g_clear_pointer(&rounds->profiles[side], g_ptr_array_unref);
}

// In a round, runs alternate between the sides: new, old, new, old.
static gboolean start_run(Rounds *rounds, GPtrArray *runs, int cpu, guint at_once, GError **error) {
  const Settings *settings = rounds->context->settings;
  guint side = runs->len % rounds->sides;
  double cap = settings_number(settings, "memory-cap");
  RunPlan plan = {side == SIDE_NEW ? rounds->request->new : rounds->request->old,
                  .is_traced = rounds->is_traced[side],
                  .is_sampled = rounds->is_sampled,
                  .with_memory = rounds->request->with_memory,
                  .cpu = cpu,
                  .timeout_seconds = settings_number(settings, "timeout"),
                  .memory_cap_bytes = fmin(conditions_room_bytes(NAN) / at_once, cap)};
  TracedRun *run = traced_run_start(&plan, scratch_path(rounds->scratch), error);
  if (run)
    g_ptr_array_add(runs, run);
  rounds->runs++;
  return run != NULL;
}

static void limit_partner(const Rounds *rounds, const TracedRun *ended) {
  const GuardReport *report = process_wait(ended->process);
  double patience = rounds->request->is_hurried
                        ? HURRIED_PATIENCE_SECONDS
                        : settings_number(rounds->context->settings, "case-time");
  double cpu_seconds = MAX(report->cpu_seconds * CUT_OFF_RATIO, report->cpu_seconds + patience);
  if (report->wait_status != 0) // nothing is left to compare with
    cpu_seconds = report->cpu_seconds + HURRIED_PATIENCE_SECONDS;
  process_limit(ended->partner->process,
                (GuardLimits){cpu_seconds, MAX(report->wall_seconds * CUT_OFF_RATIO, patience)});
}

static gboolean run_pairs(Rounds *rounds, const GArray *cpus, GPtrArray *runs, GError **error) {
  guint count = 2 * MIN(cpus->len, MOST_PAIRS_AT_ONCE);
  Process *running[2 * MOST_PAIRS_AT_ONCE];
  for (guint i = 0; i < count; i++) {
    if (!start_run(rounds, runs, g_array_index(cpus, int, i / 2), count, error))
      return FALSE;
    running[i] = ((TracedRun *)runs->pdata[i])->process;
  }
  for (guint i = 0; i < count; i++)
    ((TracedRun *)runs->pdata[i])->partner = runs->pdata[i ^ 1];
  for (guint left = count; left > 0;) {
    int ended = process_wait_any(running, count, -1);
    if (ended < 0)
      continue;
    running[ended] = NULL;
    left--;
    if (running[ended ^ 1])
      limit_partner(rounds, runs->pdata[ended]);
    if (!traced_run_list_samples(runs->pdata[ended], error))
      return FALSE;
  }
  return TRUE;
}

static gboolean run_in_turn(Rounds *rounds, int cpu, GPtrArray *runs, GError **error) {
  for (guint side = 0; side < rounds->sides; side++) {
    if (!start_run(rounds, runs, cpu, 1, error))
      return FALSE;
    process_wait(((TracedRun *)runs->pdata[side])->process);
    if (!traced_run_list_samples(runs->pdata[side], error))
      return FALSE;
  }
  return TRUE;
}

static gboolean read_profiles(const GPtrArray *runs, gboolean folds_analyses, GPtrArray *profiles,
                              GError **error) {
  g_ptr_array_set_size(profiles, 0);
  for (guint i = 0; i < runs->len; i++) {
    Profile *profile = traced_run_read(runs->pdata[i], folds_analyses, error);
    if (!profile)
      return FALSE;
    g_ptr_array_add(profiles, profile);
  }
  return TRUE;
}

// Where only one side traces analyses, they would all look like new passes.
static gboolean read_comparable_profiles(const GPtrArray *runs, GPtrArray *profiles,
                                         GError **error) {
  if (!read_profiles(runs, FALSE, profiles, error))
    return FALSE;
  const Profile *new = profiles->pdata[0], *old = profiles->pdata[profiles->len - 1];
  gboolean differ = new->has_trace && old->has_trace && old->has_analyses != new->has_analyses;
  return !differ || read_profiles(runs, TRUE, profiles, error);
}

// Gives up whatever may have made a run fail. FALSE where nothing of ours is left to blame.
static gboolean give_up_something(Rounds *rounds, const GPtrArray *profiles, gboolean ran_at_once) {
  gboolean gave_up = FALSE, was_sampled = rounds->is_sampled;
  for (guint i = 0; i < profiles->len; i++) {
    const Profile *profile = profiles->pdata[i];
    Outcome outcome = profile->side.outcome;
    gboolean *is_traced = &rounds->is_traced[i % rounds->sides];
    if (outcome == OUTCOME_OUT_OF_MEMORY && ran_at_once)
      gave_up = rounds->is_one_at_a_time = TRUE;
    if (outcome != OUTCOME_FAILED && outcome != OUTCOME_REJECTED)
      continue;
    gboolean has_samples = g_hash_table_size(profile->tallies[COSTS_SYMBOLS]) > 0;
    gboolean *suspect = was_sampled && !has_samples ? &rounds->is_sampled : is_traced;
    gave_up |= *suspect;
    *suspect = FALSE;
  }
  return gave_up;
}

gboolean rounds_run(Rounds *rounds, gboolean with_threads, GError **error) {
  g_autoptr(GArray) cpus = machine_cpus();
  g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
  gboolean at_once;
  do {
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)traced_run_free);
    at_once = rounds->sides == 2 && !with_threads && !rounds->is_one_at_a_time;
    int cpu = with_threads ? -1 : g_array_index(cpus, int, g_random_int_range(0, cpus->len));
    if (!(at_once ? run_pairs(rounds, cpus, runs, error) : run_in_turn(rounds, cpu, runs, error)) ||
        !read_comparable_profiles(runs, profiles, error))
      return FALSE;
  } while (give_up_something(rounds, profiles, at_once));
  for (guint i = 0; i < profiles->len; i++)
    g_ptr_array_add(rounds->profiles[i % rounds->sides], g_steal_pointer(&profiles->pdata[i]));
  return TRUE;
}
