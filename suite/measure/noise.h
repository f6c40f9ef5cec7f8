// This machine's noise, from comparing a linker with itself on a small link.
#pragma once

#include "suite/context.h"

// Noise is one pair's standard deviation, and all are fractions of the CPU time.
typedef struct {
  double link_seconds;
  double shared_noise;    // both sides at once on one core
  double solo_noise;      // one after the other
  double smallest_change; // that a minute of pairs tells from none, between different linkers
} MachineNoise;

// Takes some seconds, and adds to what the store knows of the host.
gboolean noise_measure(Context *context, const char *toolchain_name, MachineNoise *noise,
                       GError **error);
