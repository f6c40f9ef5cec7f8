#include "results/stats/off_cpu.h"

#include <math.h>

// Several of the guard's shortest sampling intervals.
constexpr double RESOLUTION_SECONDS = 0.01;

typedef double PairQuantity(const Pair *pair);

static double get_growth(const Pair *pair) {
  return pair->new.off_cpu_seconds - pair->old.off_cpu_seconds;
}

static double get_reduction(const Pair *pair) {
  return -get_growth(pair);
}

static double get_maximum(const Pair *pair) {
  return fmax(pair->new.off_cpu_seconds, pair->old.off_cpu_seconds);
}

static bool is_significant(PairQuantity *get_seconds, const Pair *survey, const GArray *pairs,
                           double wall_threshold) {
  int vote_sum = 0;
  for (guint i = 0; i <= pairs->len; i++) {
    const Pair *pair = i < pairs->len ? &g_array_index(pairs, Pair, i) : survey;
    double run_seconds = fmin(pair->old.cpu_seconds + pair->old.off_cpu_seconds,
                              pair->new.cpu_seconds + pair->new.off_cpu_seconds);
    double seconds = get_seconds(pair);
    if (!isnan(seconds))
      vote_sum += seconds > fmax(RESOLUTION_SECONDS, run_seconds * wall_threshold / 2) ? 1 : -1;
  }
  return vote_sum > 0;
}

bool off_cpu_has_changed(const Pair *survey, const GArray *pairs, double wall_threshold) {
  return is_significant(get_growth, survey, pairs, wall_threshold) ||
         is_significant(get_reduction, survey, pairs, wall_threshold);
}

bool off_cpu_is_present(const Pair *survey, const GArray *pairs, double wall_threshold) {
  return is_significant(get_maximum, survey, pairs, wall_threshold);
}
