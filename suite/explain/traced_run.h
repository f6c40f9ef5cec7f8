// One run of one side, under the time trace and perf, and the profile that it leaves.
#pragma once

#include "suite/explain/profile.h"
#include "suite/measure/measure.h"
#include "suite/process/process.h"

typedef struct {
  Side side;
  gboolean is_traced, is_sampled, with_memory;
  int cpu; // it gets one thread and is pinned to this; -1: all threads, anywhere
  double timeout_seconds;
  double memory_cap_bytes;
} RunPlan;

typedef struct TracedRun TracedRun;
struct TracedRun {
  RunPlan plan;
  Process *process;
  TracedRun *partner; // shares its core; or NULL. For the caller to set.
  char *folder;
  double started_us;
  Process *lister; // of its samples
};

// Its files go into a new folder under `parent`, until it is freed.
TracedRun *traced_run_start(const RunPlan *plan, const char *parent, GError **error);
void traced_run_free(TracedRun *run);
// Once it has ended, starts to list its samples, so that several runs can do so at once.
gboolean traced_run_list_samples(TracedRun *run, GError **error);
// After that. A run that failed, or left no trace or no samples, gives a profile without them.
Profile *traced_run_read(TracedRun *run, gboolean folds_analyses, GError **error);
