// Usage: replay_bench NOISE_CSV RATIO TRIALS CASES [SHARED_RATIO]
// Drives the product's own schedule and verdicts with recorded pairs of one linker against itself,
// in their order from a seeded start, with RATIO planted on the new side's CPU time. CASES is the
// size of the run that the comparison is part of. Shared pairs read SHARED_RATIO instead, as when
// the sides evict each other's cache. Prints one JSON object.
#include "results/bench/noise_file.h"
#include "results/stats/schedule.h"
#include "results/stats/timings.h"

#include <math.h>
#include <stdio.h>

typedef struct {
  GArray *recorded[METHOD_COUNT]; // of Pair
  double ratios[METHOD_COUNT];
  guint cases;
} Replay;

// Swapping the sides gives a second history from one recording.
static Pair replay_pair(const Replay *replay, Method method, guint position, gboolean is_swapped) {
  const GArray *recorded = replay->recorded[method];
  Pair pair = g_array_index(recorded, Pair, position % recorded->len);
  if (is_swapped)
    pair = (Pair){method, pair.new, pair.old};
  double ratio = replay->ratios[method];
  pair.new.cpu_seconds *= ratio;
  pair.old.wall_seconds *= method == METHOD_SHARED ? (1 + ratio) / 2 : 1;
  pair.new.wall_seconds *= method == METHOD_SHARED ? (1 + ratio) / 2 : ratio;
  return pair;
}

static Comparison *replay_comparison(const Replay *replay, GRand *random) {
  Question question = {.thresholds = {metric_default_threshold(METRIC_CPU), NAN,
                                      metric_default_threshold(METRIC_MEMORY), NAN},
                       .claims = 2 * replay->cases,
                       .seconds = 60,
                       .calm_seconds = 60.0 / replay->cases};
  guint positions[METHOD_COUNT] = {g_rand_int_range(random, 0, 1 << 20),
                                   g_rand_int_range(random, 0, 1 << 20)};
  gboolean is_swapped = g_rand_boolean(random);
  Pair survey = replay_pair(replay, METHOD_SOLO, positions[METHOD_SOLO]++, is_swapped);
  Situation situation = {2, survey.new.cpu_seconds / survey.old.cpu_seconds};
  Comparison *comparison = comparison_new();
  for (NextPairs step; (step = schedule_next(&question, &situation, comparison->pairs)).pairs > 0;)
    for (guint i = 0; i < step.pairs; i++) {
      Pair pair = replay_pair(replay, step.method, positions[step.method]++, is_swapped);
      g_array_append_val(comparison->pairs, pair);
    }
  timings_judge(&question, comparison);
  return comparison;
}

static void add_trial(cJSON *trials, const Comparison *comparison) {
  const Change *cpu = comparison_change(comparison, "cpu");
  cJSON *json = json_append_object(trials);
  json_add_text(json, "verdict", verdict_name(cpu->verdict));
  json_add_text(json, "memory", verdict_name(comparison_change(comparison, "memory")->verdict));
  json_add_text(json, "method", method_name(cpu->method));
  json_add_text(json, "note", cpu->note);
  json_add_number(json, "ratio", cpu->ratio);
  json_add_number(json, "low", cpu->low);
  json_add_number(json, "high", cpu->high);
  json_add_number(json, "pairs", cpu->pairs);
  json_add_number(json, "all_pairs", comparison->pairs->len);
}

int main(int argc, char **argv) {
  g_autoptr(GArray) shared = g_array_new(FALSE, FALSE, sizeof(Pair));
  g_autoptr(GArray) solo = g_array_new(FALSE, FALSE, sizeof(Pair));
  Replay replay = {{shared, solo}};
  if (argc < 5 || !noise_file_read(argv[1], replay.recorded, NULL)) {
    fputs("usage: replay_bench NOISE_CSV RATIO TRIALS CASES [SHARED_RATIO]\n", stderr);
    return 2;
  }
  replay.ratios[METHOD_SOLO] = g_ascii_strtod(argv[2], NULL);
  replay.ratios[METHOD_SHARED] = g_ascii_strtod(argv[argc > 5 ? 5 : 2], NULL);
  replay.cases = (guint)g_ascii_strtoull(argv[4], NULL, 10);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(cJSON) json = json_document_new();
  cJSON *trials = cJSON_AddArrayToObject(json, "trials");
  for (guint64 left = g_ascii_strtoull(argv[3], NULL, 10); left > 0; left--) {
    g_autoptr(Comparison) comparison = replay_comparison(&replay, random);
    add_trial(trials, comparison);
  }
  json_print(json);
  return 0;
}
