// Three ways in which people bisect performance today. Each sees the history as a flat list, gets
// the same compiler cache, and times one link after another.
#include "bisect/bench/simulation/contenders.h"
#include "results/support/order.h"

#include <math.h>

enum { END_RUNS = 10, MOST_RUNS = 160 };

typedef struct {
  gboolean is_tried, has_failed;
  guint count;
  double runs[MOST_RUNS]; // negated in a search for a fix, so that more is always what is sought
} Point;

typedef struct {
  Machine *machine;
  Builder *builder;
  Answer *answer;
  Point points[COMMITS + 1];
} Rival;

static Rival *rival_new(Machine *machine, Answer *answer) {
  Rival *rival = g_new0(Rival, 1);
  rival->machine = machine;
  rival->builder = builder_new(machine->world);
  rival->answer = answer;
  rival->points[0].is_tried = rival->points[COMMITS].is_tried = TRUE;
  return rival;
}

static void rival_free(Rival *rival) {
  builder_free(rival->builder);
  g_free(rival);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rival, rival_free)

// Builds the commit if need be, and brings its runs up to `count`.
static const Point *visit(Rival *rival, guint position, guint count) {
  Point *point = &rival->points[position];
  const World *world = rival->machine->world;
  Tree tree = tree_at(world, position);
  if (!point->is_tried) {
    Health health = builder_build(rival->builder, &tree, &rival->answer->spent);
    point->is_tried = TRUE;
    point->has_failed = health == HEALTH_UNBUILDABLE || health == HEALTH_FAILS;
    rival->answer->rounds++;
  }
  while (!point->has_failed && point->count < count)
    point->runs[point->count++] = machine_run(rival->machine, &tree) * (world->is_for_fix ? -1 : 1);
  return point;
}

static double mean_of(const Point *point) {
  double sum = 0;
  for (guint i = 0; i < point->count; i++)
    sum += point->runs[i];
  return sum / point->count;
}

static void blame(Answer *answer, guint good, guint bad) {
  for (guint at = good + 1; at <= bad; at++)
    (bad == good + 1 ? answer->named : answer->in_range)[at] = TRUE;
}

// The untried position nearest to the middle, or 0.
static guint untried_between(const Rival *rival, guint low, guint high) {
  guint middle = (low + high) / 2, best = 0;
  for (guint at = low + 1; at < high; at++)
    if (!rival->points[at].is_tried &&
        (!best || abs((int)(at - middle)) < abs((int)(best - middle))))
      best = at;
  return best;
}

void bisect_as_git(Machine *machine, guint setting, Answer *answer) {
  g_autoptr(Rival) rival = rival_new(machine, answer);
  guint good = 0, bad = COMMITS;
  double limit = (mean_of(visit(rival, good, END_RUNS)) + mean_of(visit(rival, bad, END_RUNS))) / 2;
  for (guint at; (at = untried_between(rival, good, bad));) {
    const Point *point = visit(rival, at, setting);
    if (!point->has_failed)
      *(mean_of(point) > limit ? &bad : &good) = at;
  }
  blame(answer, good, bad);
}

// The middle of the longest run of untried commits between two positions, or 0.
static guint middle_of_longest(const Rival *rival, guint low, guint high) {
  guint best = 0, longest = 0;
  for (guint start = low, at = low + 1; at <= high; at++) {
    if (!rival->points[at].is_tried)
      continue;
    if (at - start > MAX(longest, 1)) {
      longest = at - start;
      best = (start + at) / 2;
    }
    start = at;
  }
  return best;
}

void bisect_as_tracker(Machine *machine, G_GNUC_UNUSED guint setting, Answer *answer) {
  g_autoptr(Rival) rival = rival_new(machine, answer);
  double sigma = M_SQRT2 * recording_spread(machine->recording, machine->world->is_memory);
  visit(rival, 0, 1);
  for (guint next = COMMITS; next;) {
    visit(rival, next, 1);
    next = 0;
    double largest = 0;
    for (guint low = 0, high = 1; high <= COMMITS; high++) {
      if (rival->points[high].count == 0)
        continue;
      double before = rival->points[low].runs[0], after = rival->points[high].runs[0];
      double sigmas = fabs(log(after / before)) / sigma;
      guint middle = sigmas > 5 ? middle_of_longest(rival, low, high) : 0;
      if (middle && sigmas > largest) {
        largest = sigmas;
        next = middle;
      }
      if (sigmas > 5 && !middle && after > before)
        blame(answer, low, high);
      low = high;
    }
  }
}

typedef struct {
  double value;
  gboolean is_after;
} Ranked;

static int by_value(const void *one, const void *other) {
  const Ranked *a = one, *b = other;
  return COMPARE(a->value, b->value);
}

// The smaller p of the two-sided Mann-Whitney and Kolmogorov-Smirnov tests, for sorted samples of
// `count` runs a side.
static double p_value(const Ranked *all, guint count) {
  double wins = 0, lead = 0, widest = 0, befores = 0;
  for (guint i = 0; i < 2 * count; i++) {
    wins += all[i].is_after ? befores : 0;
    befores += !all[i].is_after;
    lead += all[i].is_after ? 1 : -1;
    widest = fmax(widest, fabs(lead) / count);
  }
  double n = count, z = (fabs(wins - n * n / 2) - 0.5) / sqrt(n * n * (2 * n + 1) / 12);
  double lambda = (sqrt(n / 2) + 0.12 + 0.11 / sqrt(n / 2)) * widest, tail = 0;
  for (int k = 1; k <= 30; k++)
    tail += (k % 2 ? 2 : -2) * exp(-2 * k * k * lambda * lambda);
  return fmin(erfc(z / M_SQRT2), lambda < 0.2 ? 1 : tail);
}

// The p above which two sides are the same, by the expected size in interquartile ranges.
static double same_above(double size, guint stage) {
  static const struct {
    double size, limits[5];
  } rows[] = {{1.6, {.045, .045, .045, .045, .045}}, {1.3, {.19, .007, .007, .007, .007}},
              {1.0, {.57, .086, .003, .003, .003}},  {0.7, {.97, .58, .079, .003, .003}},
              {0.5, {.97, .92, .52, .064, .006}},    {0, {.97, .99, .96, .82, .24}}};
  guint row = 0;
  while (size < rows[row].size)
    row++;
  return rows[row].limits[stage];
}

static gboolean differ(Rival *rival, guint low, guint high, double expected) {
  for (guint stage = 0, count = END_RUNS; count <= MOST_RUNS; stage++, count *= 2) {
    const Point *before = visit(rival, low, count), *after = visit(rival, high, count);
    if (before->has_failed || after->has_failed)
      return after->has_failed != before->has_failed;
    Ranked all[2 * MOST_RUNS];
    double spreads = 0;
    for (guint side = 0; side < 2; side++) {
      Ranked *own = all + side * count;
      for (guint i = 0; i < count; i++)
        own[i] = (Ranked){(side ? after : before)->runs[i], side};
      qsort(own, count, sizeof *own, by_value);
      spreads += own[3 * count / 4].value - own[count / 4].value;
    }
    if (all[count + count / 2].value - all[count / 2].value < expected / 10)
      return FALSE;
    qsort(all, 2 * count, sizeof *all, by_value);
    double p = p_value(all, count);
    if (p <= 0.05 || p > same_above(expected / (spreads / 2), stage))
      return p <= 0.05;
  }
  return FALSE;
}

static void pinpoint_between(Rival *rival, guint low, guint high, double expected) {
  if (!differ(rival, low, high, expected))
    return;
  if (high == low + 1) {
    blame(rival->answer, low, high);
    return;
  }
  pinpoint_between(rival, low, (low + high) / 2, expected);
  pinpoint_between(rival, (low + high) / 2, high, expected);
}

// It is told the true size of the change, and that of the threshold where there is none.
void bisect_as_pinpoint(Machine *machine, G_GNUC_UNUSED guint setting, Answer *answer) {
  g_autoptr(Rival) rival = rival_new(machine, answer);
  const World *world = machine->world;
  Tree old = tree_at(world, 0), new = tree_at(world, COMMITS);
  double ratio = tree_seconds(world, &new) / tree_seconds(world, &old);
  // It spreads its runs over a pool of devices, so a slow minute does not fall on one commit.
  g_autoptr(GRand) random = machine->shuffler = g_rand_new_with_seed(world->seed);
  double usual = fabs(mean_of(visit(rival, 0, END_RUNS)));
  pinpoint_between(rival, 0, COMMITS, usual * fmax(fabs(ratio - 1), 0.03));
}
