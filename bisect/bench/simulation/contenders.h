// The product's search and its rivals. Each starts with both ends built.
#pragma once

#include "bisect/bench/simulation/noise.h"

typedef struct {
  const char *name;
  void (*bisect)(Machine *machine, guint setting, Answer *answer);
  guint setting;
} Contender;

enum { UNRANKED = 1 << 8 };

// `setting` is the number of nodes, perhaps with UNRANKED.
void bisect_as_ltowatch(Machine *machine, guint setting, Answer *answer);
// `git bisect run` with hyperfine; `setting` is the runs of each probe.
void bisect_as_git(Machine *machine, guint setting, Answer *answer);
// The gap filling of llvm-compile-time-tracker.
void bisect_as_tracker(Machine *machine, guint setting, Answer *answer);
// Chromium's Pinpoint, in its leaner form: it starts at 10 runs and does not check its answers.
void bisect_as_pinpoint(Machine *machine, guint setting, Answer *answer);
