#include "results/stats/reading.h"

#include <math.h>

const char *const metric_names[] = {"cpu", "wall", "memory", "instructions", NULL};

Unit metric_unit(Metric metric) {
  return (Unit[]){UNIT_SECONDS, UNIT_SECONDS, UNIT_BYTES, UNIT_COUNT}[metric];
}

double metric_default_threshold(Metric metric) {
  return (double[]){0.03, 0.10, 0.05, 0.005}[metric];
}

double sample_value(const Sample *sample, Metric metric) {
  return (double[]){sample->cpu_seconds, sample->wall_seconds, sample->memory_bytes,
                    sample->instructions}[metric];
}

typedef struct {
  GArray *logs;
  double old_value, new_value;
  double alone; // the root mean square of the share of a pair's time that one side had to itself
} Series;

static void series_clear(Series *series) {
  g_array_unref(series->logs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Series, series_clear)

static Series series_take(const GArray *pairs, Metric metric, Method method) {
  GArray *logs = g_array_sized_new(FALSE, FALSE, sizeof(double), pairs->len);
  double old_sum = 0, new_sum = 0, alone_squares = 0;
  for (guint i = 0; i < pairs->len; i++) {
    const Pair *pair = &g_array_index(pairs, Pair, i);
    double old = log(sample_value(&pair->old, metric)), new = log(sample_value(&pair->new, metric));
    double change = new - old, walls = pair->new.wall_seconds / pair->old.wall_seconds;
    if (pair->method != method || pair->old.outcome != OUTCOME_FINISHED ||
        pair->new.outcome != OUTCOME_FINISHED || !isfinite(change))
      continue;
    g_array_append_val(logs, change);
    old_sum += old;
    new_sum += new;
    alone_squares += pow(1 - fmin(walls, 1 / walls), 2);
  }
  return (Series){logs, exp(old_sum / logs->len), exp(new_sum / logs->len),
                  sqrt(alone_squares / logs->len)};
}

// Two runs on one core take turns, and the fewer turns they have, the less their luck evens out.
static double brevity(const Series *series) {
  return CLAMP(1 / sqrt(fmin(series->old_value, series->new_value)), 0.7, 7);
}

// A host that was quiet may not stay so, hence the least values.
static double host_noise(const Question *question, Method method) {
  double known = question->noise[method];
  if (method == METHOD_SHARED)
    return known > 0 ? fmax(known, 0.004) : 0.007;
  return known > 0 ? fmax(known, 0.02) : 0.08;
}

static double expected_noise(const Question *question, const Series *series, Metric metric,
                             Method method) {
  if (metric == METRIC_INSTRUCTIONS)
    return 0.001;
  // Address randomization moves the resident size by some pages, whatever the program's size.
  if (metric == METRIC_MEMORY)
    return hypot(0.003, 1e5 / series->old_value);
  if (method != METHOD_SHARED)
    return host_noise(question, method);
  return hypot(host_noise(question, method) * brevity(series),
               series->alone * host_noise(question, METHOD_SOLO));
}

static Test make_test(const Question *question, const Series *series, Metric metric) {
  // Byte-identical linkers read up to 1% apart, by where their pages lie.
  double floor = metric == METRIC_INSTRUCTIONS ? 0.001 : 0.01;
  double upper = log1p(question->thresholds[metric]);
  // A tiny run differs by more than that, so each metric also has a least bias and a least change.
  static const struct {
    double bias, change;
  } least[METRIC_COUNT] = {
      [METRIC_CPU] = {5e-4, 1e-3}, [METRIC_WALL] = {5e-4, 1e-3}, [METRIC_MEMORY] = {2e5, 1e6}};
  if (!question->is_budget) {
    floor = fmax(floor, log1p(least[metric].bias / series->old_value));
    upper = fmax(upper, log1p(least[metric].change / series->old_value));
  }
  return (Test){.lower = question->is_budget ? -INFINITY : -upper,
                .upper = upper,
                .floor = question->is_same_command ? 0 : floor,
                .claims = question->claims,
                .is_fixed = question->fixed_pairs > 0};
}

Reading reading_take(const Question *question, const GArray *pairs, Metric metric, Method method) {
  g_auto(Series) series = series_take(pairs, metric, method);
  Reading reading = {.method = method, .finding.verdict = VERDICT_INCONCLUSIVE};
  if (series.logs->len == 0)
    return reading;
  reading.estimate = estimate_new((double *)series.logs->data, series.logs->len,
                                  expected_noise(question, &series, metric, method));
  reading.test = make_test(question, &series, metric);
  reading.finding = estimate_judge(&reading.estimate, &reading.test);
  reading.old_value = series.old_value;
  reading.new_value = series.new_value;
  return reading;
}

gboolean reading_overrules(const Reading *solo, const Reading *shared) {
  return solo->estimate.count >= 2 && fabs(solo->estimate.mean - shared->estimate.mean) >
                                          estimate_margin(&solo->estimate, &solo->test) +
                                              estimate_margin(&shared->estimate, &shared->test);
}

bool reading_disagrees(const Reading *solo, const Reading *shared) {
  // A cache effect that comes and goes inflates the solo runs' error, which must not hide it.
  constexpr double MAX_USUAL_GAP = 0.2;
  return solo->estimate.count > 0 && shared->estimate.count > 0 &&
         fabs(solo->estimate.mean - shared->estimate.mean) >
             fmin(MAX_USUAL_GAP, 1.5 * solo->estimate.error) +
                 estimate_margin(&shared->estimate, &shared->test);
}

// Solo runs are how links really run, so they give the verdict where they overrule. Otherwise the
// truth may lie anywhere from the shared pairs' interval to the far end of theirs.
static Reading reconcile_methods(const Reading *solo, const Reading *shared) {
  bool is_overruled = reading_overrules(solo, shared);
  Reading reading = is_overruled ? *solo : *shared;
  Finding *finding = &reading.finding;
  bool is_solo_higher = solo->estimate.mean > shared->estimate.mean;
  finding->low =
      is_solo_higher ? shared->finding.low : fmin(solo->finding.low, shared->finding.low);
  finding->high =
      is_solo_higher ? fmax(solo->finding.high, shared->finding.high) : shared->finding.high;
  if (!is_overruled)
    finding->verdict = estimate_classify(finding->low, finding->high, &reading.test);
  return reading;
}

Reading reading_deciding(const Question *question, const GArray *pairs, Metric metric) {
  if (question->fixed_pairs && question->fixed_method != METHOD_SHARED)
    return reading_take(question, pairs, metric, question->fixed_method);
  if (metric == METRIC_WALL)
    return reading_take(question, pairs, metric, METHOD_THREADS);
  Reading shared = reading_take(question, pairs, metric, METHOD_SHARED);
  Reading solo = reading_take(question, pairs, metric, METHOD_SOLO);
  // Solo runs also take over when a pair turns out not to fit in memory.
  gboolean took_over =
      shared.finding.verdict == VERDICT_INCONCLUSIVE &&
      (shared.estimate.count == 0 || solo.finding.verdict != VERDICT_INCONCLUSIVE) &&
      solo.estimate.count > shared.estimate.count;
  if (metric == METRIC_CPU && reading_disagrees(&solo, &shared))
    return reconcile_methods(&solo, &shared);
  return took_over ? solo : shared;
}

double reading_host_noise(const GArray *pairs, Method method, guint *freedom) {
  g_auto(Series) series =
      series_take(pairs, method == METHOD_THREADS ? METRIC_WALL : METRIC_CPU, method);
  gboolean is_shared = method == METHOD_SHARED;
  // Very short runs and badly balanced pairs tell of themselves, not of the host.
  if (series.logs->len < 2 || fmin(series.old_value, series.new_value) < 0.05 ||
      (is_shared && series.alone > 0.15))
    return NAN;
  *freedom = series.logs->len - 1;
  double spread = estimate_new((double *)series.logs->data, series.logs->len, 0).spread;
  return is_shared ? spread / brevity(&series) : spread;
}
