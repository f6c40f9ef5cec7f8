// What we ask of Slurm. Each job is an `srun`, so Slurm ends it when the process is stopped, and
// ltowatch's guard does that however ltowatch ends.
#pragma once

#include "suite/process/process.h"
#include "suite/settings/settings.h"

// Runs `argv` on a whole node, under a job name, keeping off `excluded` nodes.
Process *slurm_start(const Settings *settings, const char *name, const char *const *excluded,
                     const char *const *argv, GError **error);
// The nodes that are up in the configured partition.
gboolean slurm_count_nodes(const Settings *settings, guint *count, GError **error);

// What Slurm remembers of a job that has just ended. Both are NULL where it never took the job.
typedef struct {
  char *state; // such as "NODE_FAIL"
  char *node;
} SlurmFate;

SlurmFate slurm_fate(const char *name);
void slurm_fate_clear(SlurmFate *fate);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SlurmFate, slurm_fate_clear)

gboolean slurm_cancel(const char *name, GError **error);
