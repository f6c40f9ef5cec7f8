// One run of one side, and running several at once.
#pragma once

#include "suite/measure/plan.h"
#include "suite/process/process.h"

typedef struct Run Run;
struct Run {
  guint side;
  gboolean has_threads; // otherwise it is kept to one thread, and pinned to `cpu`
  gboolean inspects;    // with the arguments that the counters need
  int cpu;
  int nice;
  gboolean has_long_turns;
  bool shares_core;   // with its partner; sampling its off-CPU time would disturb their time slices
  const Run *partner; // once that has finished, this one can be cut off; or NULL
  GuardLimits limits; // where it is cut off until then; zero: nowhere
                      // What it gave. The output and the process's streams stay until run_clear().
  Sample sample;
  char *reason; // from outcome_of_process()
  char *folder;
  char *output;
  Process *process;
};

void run_clear(Run *run);
// Where to cut off a run whose partner gave this sample. Zero where that did not finish, or the
// plan cuts nothing off.
GuardLimits run_limits_beside(const Plan *plan, const Sample *partner);

// Starts the runs in order, and waits for all. Each gets a folder in `scratch` numbered from
// `first_number`, and may hold `cap_bytes` of memory. A run that fails is no error.
gboolean runs_execute(const Plan *plan, Run *runs, guint count, const char *scratch,
                      guint first_number, double cap_bytes, GError **error);
