// Seeded histories of every kind that a bisection must get right.
#pragma once

#include "bisect/bench/simulation/world.h"

typedef struct {
  const GArray *fan_outs; // of guint: for each real header, the files that it reaches
  double relevant_share;  // of commits that the build reads
  double header_share;    // of those that change a header
} Climate;

guint history_kind_count(void);
const char *history_kind_name(guint kind);
void history_make(World *world, guint kind, const Climate *climate, guint32 seed);
