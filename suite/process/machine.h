// What this process may use of the machine, within its affinity mask and its control groups.
#pragma once

#include <glib.h>

// The numbers (int) of the CPUs to keep busy: at least one, and no more than a CPU quota pays for.
GArray *machine_cpus(void);
guint machine_core_count(void);
// The bytes that can still be taken without swapping or passing a container's limit.
double machine_free_bytes(void);

// The Slurm node's name, else the host's.
const char *machine_name(void);
// The processor's model name, or NULL.
char *machine_processor(void);

typedef struct {
  double cores;
  double free_bytes;
} GroupLimits;

// The tightest limits (INFINITY: none) of the control groups, version 1 or 2, that `membership`
// names in the form of /proc/self/cgroup, and of their parents. `root` is /sys/fs/cgroup.
GroupLimits machine_group_limits(const char *root, const char *membership);
