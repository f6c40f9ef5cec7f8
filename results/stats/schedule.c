#include "results/stats/schedule.h"

#include <math.h>

enum {
  MIN_PAIRS = 2,   // taken whatever the time budget
  USUAL_PAIRS = 4, // taken even once there is a verdict, unless the change is large
  BRIEF_PAIRS = 8, // the same for runs under 100 ms, whose noise comes in bursts
  DOUBT_PAIRS = 12,

  RUNS_ALONE = 3,
};

// Two pairs show too little of a program's own noise to trust them with less than this.
static const double large_change = 0.2;
// Two pairs this far apart show that there is a large change, but not how large.
static const double stray_spread = 0.04;

// About twice the noise of one run a side.
static const double hint_gap = 0.15;

typedef struct {
  const Question *question;
  const Situation *situation;
  const GArray *pairs;
  double spent_seconds;
} State;

static double pair_seconds(const Situation *situation, const Pair *pair) {
  if (pair->method == METHOD_SHARED)
    return fmax(pair->old.wall_seconds, pair->new.wall_seconds) / MAX(situation->lanes, 1);
  return fmax(pair->old.wall_seconds, 0) + pair->new.wall_seconds;
}

double schedule_spent_seconds(const Situation *situation, const GArray *pairs) {
  double seconds = 0;
  for (guint i = 0; i < pairs->len; i++)
    seconds += pair_seconds(situation, &g_array_index(pairs, Pair, i));
  return seconds;
}

static guint count_taken(const State *state, Method method) {
  guint count = 0;
  for (guint i = 0; i < state->pairs->len; i++)
    count += g_array_index(state->pairs, Pair, i).method == method;
  return count;
}

static gboolean is_judged(const State *state, Metric metric) {
  return !isnan(state->question->thresholds[metric]);
}

static bool needs_one_thread(const State *state) {
  return is_judged(state, METRIC_CPU) || is_judged(state, METRIC_MEMORY) ||
         is_judged(state, METRIC_INSTRUCTIONS);
}

// The mean of the method's pairs so far, or else what the untimed runs suggest.
static double estimate_pair_seconds(const State *state, Method method) {
  const Situation *situation = state->situation;
  double seconds = 0, taken = count_taken(state, method);
  for (guint i = 0; i < state->pairs->len; i++)
    if (g_array_index(state->pairs, Pair, i).method == method)
      seconds += pair_seconds(situation, &g_array_index(state->pairs, Pair, i));
  if (taken > 0)
    return seconds / taken;
  return situation->hint_seconds /
         (method == METHOD_SHARED ? CLAMP(situation->lanes, 1, MIN_PAIRS) : 1);
}

// How many pairs of a method there can be when `budget` seconds are spent.
static guint count_affordable(const State *state, Method method, double budget) {
  double seconds = fmax(0, budget - state->spent_seconds);
  return (guint)fmin(MAX_PAIRS,
                     count_taken(state, method) + seconds / estimate_pair_seconds(state, method));
}

// The time of the pairs that are still to be taken whatever the budget.
static double get_required_seconds(const State *state, guint cross_check_count) {
  guint counts[METHOD_COUNT] = {[METHOD_SOLO] =
                                    is_judged(state, METRIC_CPU) ? cross_check_count : 0,
                                [METHOD_THREADS] = is_judged(state, METRIC_WALL) ? MIN_PAIRS : 0};
  if (needs_one_thread(state))
    counts[state->situation->lanes > 0 ? METHOD_SHARED : METHOD_SOLO] = MIN_PAIRS;
  double seconds = 0;
  for (Method method = 0; method <= METHOD_THREADS; method++)
    seconds += (counts[method] - MIN(counts[method], count_taken(state, method))) *
               estimate_pair_seconds(state, method);
  return seconds;
}

static double get_available_seconds(const State *state) {
  return state->question->seconds - fmax(state->situation->elapsed_seconds, state->spent_seconds);
}

// How many more pairs of a method end within the time budget, and leave time for the required ones.
static guint count_pairs_in_budget(const State *state, Method method) {
  double seconds = get_available_seconds(state) - get_required_seconds(state, 1);
  return (guint)fmin(MAX_PAIRS, fmax(0, seconds) / estimate_pair_seconds(state, method));
}

double schedule_get_remaining_seconds(const Question *question, const Situation *situation,
                                      const GArray *pairs) {
  State state = {question, situation, pairs, schedule_spent_seconds(situation, pairs)};
  if (question->is_alone)
    return fmax(get_available_seconds(&state), estimate_pair_seconds(&state, METHOD_SOLO));
  double required_seconds = get_required_seconds(&state, 1);
  double second_cross_check_seconds = get_required_seconds(&state, MIN_PAIRS) - required_seconds;
  return fmax(get_available_seconds(&state), required_seconds) + second_cross_check_seconds;
}

static Reading take(const State *state, Metric metric, Method method) {
  return reading_take(state->question, state->pairs, metric, method);
}

// How far the estimate lies outside the thresholds; negative within them.
static double excess(const Reading *reading) {
  return fmax(reading->estimate.mean - reading->test.upper,
              reading->test.lower - reading->estimate.mean);
}

static gboolean wants_more(const State *state, Metric metric, Method method) {
  guint taken = count_taken(state, method);
  if (taken < MIN_PAIRS || taken % 2)
    return TRUE;
  if (count_pairs_in_budget(state, method) < 2)
    return FALSE;
  Reading reading = take(state, metric, method);
  if (reading.estimate.count == 0) // the machine cannot count it
    return FALSE;
  gboolean is_time = metric_unit(metric) == UNIT_SECONDS;
  guint least =
      is_time && fmin(reading.old_value, reading.new_value) < 0.1 ? BRIEF_PAIRS : USUAL_PAIRS;
  gboolean has_stray = method == METHOD_SHARED && reading.estimate.spread > stray_spread;
  if (reading.finding.verdict != VERDICT_INCONCLUSIVE)
    return is_time && taken < least && (fabs(excess(&reading)) < large_change || has_stray);
  const Question *question = state->question;
  bool has_full_budget = reading.estimate.mean > reading.test.upper ||
                         (metric == METRIC_WALL && question->requires_wall);
  double budget = has_full_budget ? question->seconds : question->calm_seconds;
  guint affordable = count_affordable(state, method, budget);
  // A change that sits on the threshold is given up, though not while pairs have been cheap.
  gboolean is_early = taken < 2 * least || state->spent_seconds < budget / 10;
  return taken < least ||
         (taken + 2 <= affordable &&
          (is_early || estimate_has_hope(&reading.estimate, &reading.test, affordable)));
}

static gboolean wants_one_thread_pairs(const State *state, Method method) {
  for (Metric metric = 0; metric <= METRIC_INSTRUCTIONS; metric++)
    if (metric != METRIC_WALL && is_judged(state, metric) && wants_more(state, metric, method))
      return TRUE;
  return FALSE;
}

// Sides on one core evict each other's cache, which can invent a change or hide one. A hidden one
// shows in the hint, or comes with a larger working set.
static gboolean deserves_cross_check(const State *state, const Reading *shared) {
  Verdict verdict = shared->finding.verdict;
  return state->question->is_nightly || verdict == VERDICT_REGRESSED ||
         verdict == VERDICT_IMPROVED ||
         fabs(log(state->situation->hint_ratio) - shared->estimate.mean) > hint_gap ||
         fabs(take(state, METRIC_MEMORY, METHOD_SHARED).estimate.mean) > large_change;
}

static gboolean wants_cross_check(const State *state) {
  Reading shared = take(state, METRIC_CPU, METHOD_SHARED);
  Reading solo = take(state, METRIC_CPU, METHOD_SOLO);
  guint taken = count_taken(state, METHOD_SOLO);
  if (taken == 0)
    return deserves_cross_check(state, &shared);
  double gap = fabs(solo.estimate.mean - shared.estimate.mean);
  if (taken % 2 == 0 && count_pairs_in_budget(state, METHOD_SOLO) < 2)
    return FALSE;
  if (reading_overrules(&solo, &shared))
    return (taken < USUAL_PAIRS && gap < 2 * large_change) ||
           wants_more(state, METRIC_CPU, METHOD_SOLO);
  gboolean has_doubt = reading_disagrees(&solo, &shared);
  // One pair that agrees is enough where the untimed runs agree too, or where runs are dear.
  gboolean hint_agrees =
      fabs(log(state->situation->hint_ratio) - shared.estimate.mean) < hint_gap / 3;
  if (taken == 1)
    return has_doubt || (!hint_agrees && fmax(solo.old_value, solo.new_value) < 1 &&
                         count_pairs_in_budget(state, METHOD_SOLO) > 0);
  guint affordable = count_affordable(state, METHOD_SOLO, state->question->seconds);
  guint most = gap > large_change ? DOUBT_PAIRS : MIN(DOUBT_PAIRS, affordable);
  return taken % 2 || (has_doubt && taken < most);
}

// Beside other metrics, wall time only looks out for work that turned serial. Proving it unchanged
// on a noisy machine would take most of a night.
static gboolean wants_wall_pairs(const State *state) {
  Reading wall = take(state, METRIC_WALL, METHOD_THREADS);
  if (is_judged(state, METRIC_CPU) && !state->question->requires_wall && wall.estimate.count == 2 &&
      excess(&wall) < 0)
    return FALSE;
  return wants_more(state, METRIC_WALL, METHOD_THREADS);
}

// A required `wall` gets half of the time, or an undecided `cpu` could leave it none.
static bool is_wall_due(const State *state) {
  double seconds =
      count_taken(state, METHOD_THREADS) * estimate_pair_seconds(state, METHOD_THREADS);
  return state->question->requires_wall && is_judged(state, METRIC_WALL) &&
         seconds < state->spent_seconds / 2 && wants_wall_pairs(state);
}

// The first round is two pairs, which settle a large change and balance the rest. Later ones keep
// every lane busy, end on an even count, and grow so that judging never costs more than running.
static guint shared_round(const State *state) {
  guint lanes = state->situation->lanes, taken = count_taken(state, METHOD_SHARED);
  if (taken < MIN_PAIRS)
    return MIN_PAIRS - taken;
  guint count = lanes * (1 + lanes % 2) * (1 + taken / (32 * lanes));
  return MIN(count, count_pairs_in_budget(state, METHOD_SHARED) / 2 * 2) + taken % 2;
}

static NextPairs next_fixed(const State *state) {
  const Question *question = state->question;
  Method method = question->fixed_method;
  if (method == METHOD_SHARED && (state->situation->lanes == 0 || question->is_alone))
    method = METHOD_SOLO;
  guint left = question->fixed_pairs - count_taken(state, method);
  return (NextPairs){method, MIN(left, method == METHOD_SHARED ? state->situation->lanes : 1)};
}

static NextPairs next_alone(const State *state) {
  guint runs =
      get_available_seconds(state) > estimate_pair_seconds(state, METHOD_SOLO) ? RUNS_ALONE : 1;
  if (needs_one_thread(state) && count_taken(state, METHOD_SOLO) < runs)
    return (NextPairs){METHOD_SOLO, 1};
  return (NextPairs){METHOD_THREADS,
                     is_judged(state, METRIC_WALL) && count_taken(state, METHOD_THREADS) < runs};
}

NextPairs schedule_next(const Question *question, const Situation *situation, const GArray *pairs) {
  State state = {question, situation, pairs, schedule_spent_seconds(situation, pairs)};
  if (question->fixed_pairs)
    return next_fixed(&state);
  if (question->is_alone)
    return next_alone(&state);
  if (is_wall_due(&state))
    return (NextPairs){METHOD_THREADS, 1};
  gboolean can_share = situation->lanes > 0;
  if (wants_one_thread_pairs(&state, can_share ? METHOD_SHARED : METHOD_SOLO))
    return can_share ? (NextPairs){METHOD_SHARED, shared_round(&state)}
                     : (NextPairs){METHOD_SOLO, 1};
  if (can_share && is_judged(&state, METRIC_CPU) && wants_cross_check(&state))
    return (NextPairs){METHOD_SOLO, 1};
  return (NextPairs){METHOD_THREADS, is_judged(&state, METRIC_WALL) && wants_wall_pairs(&state)};
}

int schedule_balance(const GArray *pairs, double guess) {
  Estimate seen = reading_take(&(Question){0}, pairs, METRIC_CPU, METHOD_SHARED).estimate;
  double change = seen.count ? seen.mean : log(guess);
  // Each nice value gets 1.25 times less of the core than the one before.
  return isfinite(change) ? (int)CLAMP(round(change / log(1.25)), -19, 19) : 0;
}
