// Links with recorded noise, played in its order, and judged by the product's own statistics.
#pragma once

#include "bisect/bench/simulation/world.h"
#include "results/comparison.h"

// Pairs of one linker against itself.
typedef struct {
  GArray *pairs[METHOD_SOLO + 1];
} Recording;

gboolean recording_read(Recording *recording, const char *path, GError **error);
void recording_clear(Recording *recording);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recording, recording_clear)
// The standard deviation of a solo run, as a fraction.
double recording_spread(const Recording *recording, gboolean is_memory);

typedef struct {
  const World *world;
  const Recording *recording;
  guint next[METHOD_SOLO + 1];
  Spent *spent;
  GRand *shuffler; // draws solo runs at random, as if each had a machine of its own; or NULL
} Machine;

Machine machine_new(const World *world, const Recording *recording, Spent *spent);
// One solo run's figure. A hang is stopped at 20 times the usual.
double machine_run(Machine *machine, const Tree *tree);

// As a MeasureRequest has them; 0 is the default of each.
typedef struct {
  guint fixed_pairs;
  double limit, cut_off_ratio;
} Terms;

// One comparison as `ltowatch` makes it. Its only change is that of the world's metric.
Comparison *machine_compare(Machine *machine, const Tree *old, const Tree *new, Terms terms);
