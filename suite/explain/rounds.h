// Runs the sides a round at a time, and keeps their profiles. What turns out not to work (perf, the
// trace flags, several runs in memory at once) is given up, and the round is run again.
#pragma once

#include "suite/explain/explain.h"
#include "suite/explain/profile.h"
#include "suite/process/process.h"
#include "suite/process/scratch.h"

enum { SIDE_NEW, SIDE_OLD };

typedef struct {
  Context *context;
  const ExplainRequest *request;
  guint sides;
  Scratch *scratch;
  GPtrArray *profiles[2]; // of Profile, by side; equal indexes ran together
  guint runs;
  gboolean is_sampled;
  gboolean is_traced[2];
  gboolean is_one_at_a_time;
} Rounds;

gboolean rounds_init(Rounds *rounds, Context *context, const ExplainRequest *request,
                     GError **error);
void rounds_clear(Rounds *rounds);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rounds, rounds_clear)

// Adds a pair for each of a few cores, or one run of a single side. `with_threads` runs each side
// once instead, alone and with all its threads.
gboolean rounds_run(Rounds *rounds, gboolean with_threads, GError **error);
