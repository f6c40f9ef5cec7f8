#include "suite/process/machine.h"

#include "results/support/text.h"

#include <math.h>
#include <sched.h>

// The first group of `pattern` in a file, or NULL.
static char *read_field(const char *folder, const char *name, const char *pattern) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autofree char *text = NULL;
  return g_file_get_contents(path, &text, NULL, NULL) ? text_find(text, pattern) : NULL;
}

// NAN for a missing file, and for the "max" and -1 that mean no limit. fmin() passes over NAN.
static double read_number(const char *folder, const char *name, const char *before) {
  g_autofree char *pattern = g_strconcat("^", before, "(\\d+)", NULL);
  g_autofree char *digits = read_field(folder, name, pattern);
  return digits ? g_ascii_strtod(digits, NULL) : NAN;
}

// The page cache counts as used, but the kernel gives it up on demand.
static double free_in_group(const char *group, const char *limit, const char *usage,
                            const char *prefix) {
  double room = read_number(group, limit, "");
  if (isnan(room))
    return NAN;
  room -= read_number(group, usage, "");
  for (const char *const *list = STRV("inactive_file ", "active_file "); *list; list++) {
    g_autofree char *key = g_strconcat(prefix, *list, NULL);
    room += fmax(read_number(group, "memory.stat", key), 0);
  }
  return room;
}

static void tighten(GroupLimits *limits, const char *group) {
  double cores[] = {read_number(group, "cpu.max", "") / read_number(group, "cpu.max", "\\S+ "),
                    read_number(group, "cpu.cfs_quota_us", "") /
                        read_number(group, "cpu.cfs_period_us", "")};
  double bytes[] = {
      free_in_group(group, "memory.max", "memory.current", ""),
      free_in_group(group, "memory.limit_in_bytes", "memory.usage_in_bytes", "total_")};
  limits->cores = fmin(limits->cores, fmin(cores[0], cores[1]));
  limits->free_bytes = fmin(limits->free_bytes, fmin(bytes[0], bytes[1]));
}

GroupLimits machine_group_limits(const char *root, const char *membership) {
  GroupLimits limits = {INFINITY, INFINITY};
  g_auto(GStrv) lines = g_strsplit(membership, "\n", -1);
  for (char **line = lines; *line; line++) {
    g_auto(GStrv) fields = g_strsplit(*line, ":", 3); // number, controllers, path
    // A container may see only the top of its path, so a missing folder does not end the climb.
    for (char *slash = g_strv_length(fields) == 3 ? strchr(fields[2], '\0') : NULL; slash;
         slash = strrchr(fields[2], '/')) {
      *slash = '\0';
      g_autofree char *group = g_build_filename(root, fields[1], fields[2], NULL);
      tighten(&limits, group);
    }
  }
  return limits;
}

static GroupLimits own_limits(void) {
  g_autofree char *membership = NULL;
  g_file_get_contents("/proc/self/cgroup", &membership, NULL, NULL);
  return machine_group_limits("/sys/fs/cgroup", membership ? membership : "");
}

GArray *machine_cpus(void) {
  GArray *cpus = g_array_new(FALSE, FALSE, sizeof(int));
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof allowed, &allowed);
  // Containers with a quota all see every CPU. Starting from ours keeps them from piling on CPU 0.
  int first = MAX(sched_getcpu(), 0);
  double quota = own_limits().cores;
  g_array_append_val(cpus, first);
  for (int i = 1; i < CPU_SETSIZE && cpus->len + 1 <= quota; i++) {
    int cpu = (first + i) % CPU_SETSIZE;
    if (CPU_ISSET(cpu, &allowed))
      g_array_append_val(cpus, cpu);
  }
  return cpus;
}

guint machine_core_count(void) {
  g_autoptr(GArray) cpus = machine_cpus();
  return cpus->len;
}

double machine_free_bytes(void) {
  return fmin(read_number("/proc", "meminfo", "MemAvailable: +") * 1024, own_limits().free_bytes);
}

const char *machine_name(void) {
  const char *node = g_getenv("SLURMD_NODENAME");
  return node ? node : g_get_host_name();
}

char *machine_processor(void) {
  return read_field("/proc", "cpuinfo", "^model name\\s*: (.+)");
}
