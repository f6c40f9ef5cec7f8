#include "bisect/bench/simulation/noise.h"

#include "results/bench/noise_file.h"
#include "results/stats/schedule.h"
#include "results/stats/timings.h"

#include <math.h>

static const double hang_ratio = 20;

gboolean recording_read(Recording *recording, const char *path, GError **error) {
  for (Method method = 0; method <= METHOD_SOLO; method++)
    recording->pairs[method] = g_array_new(FALSE, FALSE, sizeof(Pair));
  return noise_file_read(path, recording->pairs, error);
}

void recording_clear(Recording *recording) {
  for (Method method = 0; method <= METHOD_SOLO; method++)
    g_clear_pointer(&recording->pairs[method], g_array_unref);
}

static Metric metric_of(gboolean is_memory) {
  return is_memory ? METRIC_MEMORY : METRIC_CPU;
}

double recording_spread(const Recording *recording, gboolean is_memory) {
  const GArray *pairs = recording->pairs[METHOD_SOLO];
  g_autofree double *logs = g_new(double, pairs->len);
  for (guint i = 0; i < pairs->len; i++)
    logs[i] = log(sample_value(&g_array_index(pairs, Pair, i).new, metric_of(is_memory)));
  return estimate_new(logs, pairs->len, 0).spread;
}

Machine machine_new(const World *world, const Recording *recording, Spent *spent) {
  return (Machine){world, recording, {world->seed >> 8, world->seed >> 4}, spent};
}

static Pair next_pair(Machine *machine, Method method) {
  const GArray *pairs = machine->recording->pairs[method];
  return g_array_index(pairs, Pair, machine->next[method]++ % pairs->len);
}

static double true_figure(const World *world, const Tree *tree) {
  return tree_health(world, tree) == HEALTH_HANGS ? INFINITY : tree_seconds(world, tree);
}

double machine_run(Machine *machine, const Tree *tree) {
  const GArray *pairs = machine->recording->pairs[METHOD_SOLO];
  guint run = machine->shuffler ? g_rand_int(machine->shuffler) : machine->next[METHOD_SOLO]++;
  const Pair *pair = &g_array_index(pairs, Pair, run / 2 % pairs->len);
  machine->spent->runs++;
  return sample_value(run % 2 ? &pair->new : &pair->old, metric_of(machine->world->is_memory)) *
         fmin(true_figure(machine->world, tree), hang_ratio);
}

static Pair run_pair(Machine *machine, Method method, const double figures[2]) {
  Pair pair = next_pair(machine, method);
  machine->spent->runs += 2;
  for (guint side = 0; side < 2; side++) {
    Sample *sample = side ? &pair.new : &pair.old;
    if (machine->world->is_memory) {
      sample->memory_bytes *= figures[side];
      continue;
    }
    sample->cpu_seconds *= figures[side];
    sample->wall_seconds *= method == METHOD_SHARED ? (figures[0] + figures[1]) / 2 : figures[side];
  }
  return pair;
}

// Both sides hanging would hold a real bisection up until its time limit, and must never happen.
static gboolean cut_off(Machine *machine, const double figures[2], double ratio,
                        Comparison *comparison) {
  g_assert(isfinite(figures[0]) || isfinite(figures[1]));
  if (machine->world->is_memory ||
      MAX(figures[0], figures[1]) / MIN(figures[0], figures[1]) < ratio)
    return FALSE;
  machine->spent->runs += 2;
  Change *change = comparison_add_change(comparison, "cpu", UNIT_SECONDS);
  change->is_at_least = TRUE;
  change->verdict = figures[1] > figures[0] ? VERDICT_REGRESSED : VERDICT_IMPROVED;
  change->ratio = change->low = change->high = figures[1] > figures[0] ? ratio : 1 / ratio;
  change->threshold = metric_default_threshold(METRIC_CPU);
  return TRUE;
}

Comparison *machine_compare(Machine *machine, const Tree *old, const Tree *new, Terms terms) {
  Comparison *comparison = comparison_new();
  double figures[] = {true_figure(machine->world, old), true_figure(machine->world, new)};
  if (cut_off(machine, figures, terms.cut_off_ratio > 0 ? terms.cut_off_ratio : hang_ratio,
              comparison))
    return comparison;
  Question question = {{NAN, NAN, NAN, NAN}, .is_budget = terms.limit > 0,
                       .claims = 1,          .fixed_pairs = terms.fixed_pairs,
                       .seconds = 60,        .calm_seconds = 60};
  Metric metric = metric_of(machine->world->is_memory);
  question.thresholds[metric] =
      terms.limit > 0 ? terms.limit - 1 : metric_default_threshold(metric);
  Situation situation = {2, NAN};
  if (!terms.fixed_pairs) {
    Pair survey = run_pair(machine, METHOD_SOLO, figures);
    situation.hint_ratio = survey.new.cpu_seconds / survey.old.cpu_seconds;
  }
  for (;;) {
    __auto_type next = schedule_next(&question, &situation, comparison->pairs);
    if (next.pairs == 0)
      break;
    for (guint i = 0; i < next.pairs; i++) {
      Pair pair = run_pair(machine, next.method, figures);
      g_array_append_val(comparison->pairs, pair);
    }
  }
  timings_judge(&question, comparison);
  return comparison;
}
