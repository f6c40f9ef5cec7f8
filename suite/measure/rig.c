#include "suite/measure/rig.h"

#include "results/support/clock.h"
#include "results/support/files.h"
#include "suite/measure/conditions.h"
#include "suite/measure/counters.h"
#include "suite/measure/output_check.h"
#include "suite/measure/page_cache.h"
#include "suite/process/machine.h"
#include "suite/process/scratch.h"

#include <math.h>

// More at once would only overshoot what a verdict needs.
enum { MAX_LANES = 32 };

struct Rig {
  const Plan *plan;
  Comparison *comparison;
  Scratch *scratch;
  GArray *cpus;
  double room_bytes;
  guint width; // runs that may be under way at once
  gint64 start_time;
  Pair survey;
  Sample latest[2]; // of each side
  gboolean has_compared_outputs;
  gboolean is_halted;
  char *skip_reasons[2]; // for each side that skipped the work
};

Rig *rig_new(const Plan *plan, Comparison *comparison, GError **error) {
  Scratch *scratch = conditions_scratch(error);
  if (!scratch)
    return NULL;
  Rig *rig = g_new(Rig, 1);
  *rig = (Rig){plan,
               comparison,
               scratch,
               machine_cpus(),
               conditions_room_bytes(plan->memory_cap_bytes),
               .start_time = g_get_monotonic_time(),
               .survey = {METHOD_SOLO, sample_not_run(), sample_not_run()}};
  rig->width = 2 * MIN(rig->cpus->len, MAX_LANES);
  if (plan_is_timed(plan))
    page_cache_level(plan);
  return rig;
}

void rig_free(Rig *rig) {
  if (!rig)
    return;
  scratch_free(rig->scratch);
  g_array_unref(rig->cpus);
  g_free(rig->skip_reasons[OLD]);
  g_free(rig->skip_reasons[NEW]);
  g_free(rig);
}

static double get_hint_ratio(const Rig *rig) {
  return rig->survey.new.cpu_seconds / rig->survey.old.cpu_seconds;
}

Situation rig_situation(const Rig *rig) {
  return (Situation){.lanes = rig->width / 2,
                     .hint_ratio = get_hint_ratio(rig),
                     .hint_seconds = fmax(rig->survey.old.wall_seconds, 0) +
                                     fmax(rig->survey.new.wall_seconds, 0),
                     .elapsed_seconds = clock_seconds_since(rig->start_time)};
}

const Pair *rig_get_survey(const Rig *rig) {
  return &rig->survey;
}

gboolean rig_is_halted(const Rig *rig) {
  return rig->is_halted;
}

char *rig_describe_skipped_work(const Rig *rig) {
  const char *old = rig->skip_reasons[OLD], *new = rig->skip_reasons[NEW];
  return old && new ? g_strjoin("; ", old, new, nullptr) : g_strdup(old ? old : new);
}

static GArray *runs_new(guint count) {
  GArray *runs = g_array_new(FALSE, TRUE, sizeof(Run));
  g_array_set_clear_func(runs, (GDestroyNotify)run_clear);
  return g_array_set_size(runs, count);
}

// Makes `two` a pair's runs, in the order that they start.
static void lay_out_pair(const Rig *rig, Run *two, gboolean new_starts, guint lane) {
  int cpu = g_array_index(rig->cpus, int, lane);
  if (rig->plan->question.is_alone) {
    two[0] = (Run){.side = NEW, .cpu = cpu};
    return;
  }
  two[0] = (Run){.side = new_starts ? NEW : OLD, .cpu = cpu, .partner = &two[1]};
  two[1] = (Run){.side = new_starts ? OLD : NEW, .cpu = cpu, .partner = &two[0]};
}

static guint runs_in_pair(const Rig *rig) {
  return rig->plan->question.is_alone ? 1 : 2;
}

static gboolean execute_some(Rig *rig, Run *runs, guint first, guint count, GError **error) {
  rig->comparison->runs += count;
  return runs_execute(rig->plan, runs + first, count, scratch_path(rig->scratch), first,
                      rig->room_bytes / count, error);
}

// The side that goes first is held to its partner's latest run. With none to go by, it gets a trial
// period; if that is not enough it may be hanging, so the partner goes first after all.
static gboolean execute_in_turn(Rig *rig, Run *two, GError **error) {
  const double trial_seconds = 10;
  const Sample *latest = &rig->latest[two[1].side];
  gboolean is_on_trial = latest->outcome == OUTCOME_NOT_RUN && !isnan(rig->plan->cut_off_ratio);
  two[0].limits = is_on_trial ? (GuardLimits){trial_seconds, trial_seconds}
                              : run_limits_beside(rig->plan, latest);
  if (!execute_some(rig, two, 0, 1, error) || !execute_some(rig, two, 1, 1, error))
    return FALSE;
  if (!is_on_trial || two[0].sample.outcome != OUTCOME_CUT_OFF || two[1].reason)
    return TRUE;
  run_clear(&two[0]);
  return execute_some(rig, two, 0, 1, error);
}

// Runs them all at once, or a pair in turn, with the memory shared out equally. If one outgrows its
// share, `*did_fit` is FALSE and they must all be taken again, with the narrower width.
static gboolean execute(Rig *rig, GArray *runs, guint at_once, gboolean *did_fit, GError **error) {
  if (at_once < runs->len ? !execute_in_turn(rig, (Run *)runs->data, error)
                          : !execute_some(rig, (Run *)runs->data, 0, at_once, error))
    return FALSE;
  *did_fit = TRUE;
  for (guint i = 0; i < runs->len; i++) {
    const Sample *sample = &g_array_index(runs, Run, i).sample;
    if (sample->outcome == OUTCOME_OUT_OF_MEMORY && at_once > 1) {
      *did_fit = FALSE;
      rig->width = MIN(rig->width, at_once / 2);
    }
    // The margin is for the outputs, which are in memory too, and for runs that vary.
    rig->width = (guint)fmax(1, fmin(rig->width, rig->room_bytes / (1.25 * sample->memory_bytes)));
  }
  return TRUE;
}

static void compare_outputs(Rig *rig, const Run *two) {
  if (rig->has_compared_outputs || runs_in_pair(rig) == 1)
    return;
  rig->comparison->output_changed = !file_equals(two[0].output, two[1].output);
  rig->has_compared_outputs = TRUE;
}

// A linker that exits at once with status 0 has not become fast.
static void require_output(const Rig *rig, Run *run) {
  if (!run->partner || isnan(run->partner->sample.output_bytes) ||
      run->sample.outcome != OUTCOME_FINISHED || !isnan(run->sample.output_bytes) ||
      !g_strv_equal(CONST_STRV(rig->plan->sides[OLD].input->argv),
                    CONST_STRV(rig->plan->sides[NEW].input->argv)))
    return;
  run->sample = sample_not_run();
  run->sample.outcome = OUTCOME_FAILED;
  run->reason = g_strdup("exited with status 0, but wrote no output");
}

// Takes ownership of `cause`. The first cause of each side is kept.
static void mark_skipped_work(Rig *rig, guint side, char *cause) {
  ComparisonSide *result = comparison_side(rig->comparison, side);
  if (!result->skipped_work)
    rig->skip_reasons[side] =
        g_strdup_printf("%s skipped the work being timed: %s", result->toolchain, cause);
  result->skipped_work = TRUE;
  g_free(cause);
}

static void check_proofs(Rig *rig, const Run *run) {
  const Counter *proof = run->sample.outcome == OUTCOME_FINISHED
                             ? counters_find_failed_proof(rig->plan->sides[run->side].input, run)
                             : nullptr;
  if (proof)
    mark_skipped_work(rig, run->side, g_strdup_printf("it fails the proof %s", proof->name));
}

static void check_outputs(Rig *rig, const Run *two) {
  const Input *old = rig->plan->sides[OLD].input, *new = rig->plan->sides[NEW].input;
  if (!old || g_strcmp0(old->directory, new->directory) != 0 ||
      !g_strv_equal(CONST_STRV(old->argv), CONST_STRV(new->argv)))
    return;
  bool is_old_first = two[0].side == OLD;
  const char *paths[] = {[OLD] = two[!is_old_first].output, [NEW] = two[is_old_first].output};
  guint invalid_side;
  char *defect = output_check_find_defect(paths, &invalid_side);
  if (defect)
    mark_skipped_work(rig, invalid_side, defect);
}

static void record_run(Rig *rig, const Run *run) {
  rig->latest[run->side] = run->sample;
  ComparisonSide *side = comparison_side(rig->comparison, run->side);
  const Input *input = rig->plan->sides[run->side].input;
  side->outcome = run->sample.outcome;
  side->output_bytes = run->sample.output_bytes;
  if (run->reason && input->tool)
    side->failure = g_strdup_printf("%s of %s %s", input->tool, side->toolchain, run->reason);
  else if (run->reason)
    side->failure = g_strdup_printf("%s with %s %s", input->argv[0], side->toolchain, run->reason);
  rig->is_halted |= side->outcome != OUTCOME_FINISHED;
}

static Pair record_pair(Rig *rig, Run *two, Method method) {
  Pair pair = {method, sample_not_run(), sample_not_run()};
  for (guint i = 0; i < runs_in_pair(rig); i++) {
    require_output(rig, &two[i]);
    record_run(rig, &two[i]);
    if (two[i].side == OLD)
      pair.old = two[i].sample;
    else
      pair.new = two[i].sample;
  }
  if (!rig->is_halted) {
    compare_outputs(rig, two);
    check_outputs(rig, two);
  }
  for (guint i = 0; i < runs_in_pair(rig); i++)
    check_proofs(rig, &two[i]);
  return pair;
}

gboolean rig_survey(Rig *rig, cJSON *values[2], GError **error) {
  g_autoptr(GArray) runs = runs_new(runs_in_pair(rig));
  Run *two = (Run *)runs->data;
  lay_out_pair(rig, two, FALSE, 0);
  for (guint i = 0; i < runs->len; i++) {
    two[i].cpu = g_array_index(rig->cpus, int, i % rig->cpus->len);
    two[i].inspects = TRUE;
  }
  gboolean did_fit;
  if (!execute(rig, runs, MIN(rig->width, runs->len), &did_fit, error))
    return FALSE;
  if (!did_fit)
    return rig_survey(rig, values, error);
  Pair pair = record_pair(rig, two, METHOD_SOLO);
  if (rig->is_halted) // the only evidence that there will be
    g_array_append_val(rig->comparison->pairs, pair);
  rig->survey = pair;
  for (guint i = 0; i < runs->len; i++)
    if (two[i].sample.outcome == OUTCOME_FINISHED)
      values[two[i].side] = counters_read(rig->plan->sides[two[i].side].input, &two[i]);
  return TRUE;
}

static int choose_balance(const Rig *rig) {
  // One run a side is good to some 15%: acting on less would unbalance sides that are equal.
  double hint = fabs(log(get_hint_ratio(rig))) > log(1.4) ? get_hint_ratio(rig) : NAN;
  return schedule_balance(rig->comparison->pairs, isnan(hint) ? rig->plan->expected_ratio : hint);
}

static gboolean take_round(Rig *rig, Method method, guint pairs, gboolean *did_fit,
                           GError **error) {
  guint stride = runs_in_pair(rig);
  g_autoptr(GArray) runs = runs_new(pairs * stride);
  for (guint lane = 0; lane < pairs; lane++)
    lay_out_pair(rig, &g_array_index(runs, Run, lane * stride),
                 (rig->comparison->pairs->len + lane) % 2 != 0, lane);
  int balance = method == METHOD_SHARED ? choose_balance(rig) : 0;
  for (guint i = 0; i < runs->len; i++) {
    Run *run = &g_array_index(runs, Run, i);
    run->has_threads = method == METHOD_THREADS;
    run->shares_core = method == METHOD_SHARED;
    run->nice = MAX(0, run->side == OLD ? balance : -balance);
    // The side with the lower priority has shorter turns, and so refills its cache more often for
    // the same work. With the usual turns, a ratio of 3 reads 5% low.
    run->has_long_turns = ABS(balance) >= 2;
  }
  if (!execute(rig, runs, method == METHOD_SHARED ? runs->len : 1, did_fit, error))
    return FALSE;
  for (guint lane = 0; *did_fit && lane < pairs && !rig->is_halted; lane++) {
    Pair pair = record_pair(rig, &g_array_index(runs, Run, lane * stride), method);
    g_array_append_val(rig->comparison->pairs, pair);
  }
  return TRUE;
}

gboolean rig_take(Rig *rig, NextPairs step, GError **error) {
  gboolean did_fit = TRUE;
  while (step.pairs > 0 && did_fit && !rig->is_halted) {
    guint pairs = MIN(step.pairs, step.method == METHOD_SHARED ? rig->width / 2 : 1);
    if (pairs == 0)
      break;
    if (!take_round(rig, step.method, pairs, &did_fit, error))
      return FALSE;
    step.pairs -= pairs;
  }
  return TRUE;
}
