#include "suite/process/guard_usage.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { TEXT_SIZE = 4096 };

static int read_proc(const char *path, char text[TEXT_SIZE]) {
  int fd = open(path, O_RDONLY);
  if (fd < 0)
    return 0;
  ssize_t length = read(fd, text, TEXT_SIZE - 1);
  close(fd);
  text[MAX(length, 0)] = '\0';
  return length >= 0;
}

int usage_list_children(pid_t pid, pid_t thread_id, pid_t children[MAX_CHILDREN]) {
  char path[64], text[TEXT_SIZE], *end;
  snprintf(path, sizeof path, "/proc/%d/task/%d/children", pid, thread_id);
  if (!read_proc(path, text))
    return -1;
  int count = 0;
  for (char *at = text; count < MAX_CHILDREN; at = end + 1) {
    children[count] = (pid_t)strtol(at, &end, 10);
    if (*end != ' ')
      break;
    count++;
  }
  return count;
}

static void add_process(Usage *usage, pid_t pid) {
  // The fields' numbers in proc(5): the process's CPU time, then that of children it waited for.
  enum { STATE = 3, UTIME = 14, CSTIME = 17, RSS = 24 };
  char path[64], text[TEXT_SIZE];
  snprintf(path, sizeof path, "/proc/%d/stat", pid);
  const char *space = read_proc(path, text) ? strrchr(text, ')') : NULL;
  for (int field = STATE; field <= RSS && space && (space = strchr(space + 1, ' ')); field++) {
    double value = (double)strtol(space, NULL, 10);
    if (field >= UTIME && field <= CSTIME)
      usage->cpu_seconds += value / (double)sysconf(_SC_CLK_TCK);
    if (field == RSS)
      usage->resident_bytes += value * getpagesize();
  }
}

static void add_thread_state(Usage *usage, pid_t pid, pid_t thread_id) {
  char path[64], text[TEXT_SIZE];
  snprintf(path, sizeof path, "/proc/%d/task/%d/stat", pid, thread_id);
  const char *name_end = read_proc(path, text) ? strrchr(text, ')') : nullptr;
  usage->is_runnable |= name_end && strncmp(name_end, ") R", 3) == 0;
  usage->is_in_disk_wait |= name_end && strncmp(name_end, ") D", 3) == 0;
}

// Adds the children of one thread, with all their threads and descendants.
static void add_children(Usage *usage, pid_t pid, pid_t thread_id) {
  pid_t children[MAX_CHILDREN];
  int count = usage_list_children(pid, thread_id, children);
  for (int i = 0; i < count; i++) {
    add_process(usage, children[i]);
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", children[i]);
    DIR *threads = opendir(path);
    if (!threads)
      continue;
    for (const struct dirent *entry; (entry = readdir(threads));) {
      pid_t child_thread_id = (pid_t)strtol(entry->d_name, nullptr, 10);
      if (child_thread_id > 0 && !usage->is_runnable)
        add_thread_state(usage, children[i], child_thread_id);
      if (child_thread_id > 0)
        add_children(usage, children[i], child_thread_id);
    }
    closedir(threads);
  }
}

Usage usage_of_descendants(pid_t pid) {
  Usage usage = {0};
  add_children(&usage, pid, pid);
  return usage;
}

long usage_count_oom_kills(void) {
  static const char key[] = "oom_kill ";
  FILE *file = fopen("/proc/vmstat", "re");
  if (!file)
    return 0;
  long count = 0;
  for (char line[128]; fgets(line, sizeof line, file);)
    if (strncmp(line, key, strlen(key)) == 0)
      count = strtol(line + strlen(key), nullptr, 10);
  fclose(file);
  return count;
}

int usage_open_counter(Event event) {
  if (event == EVENT_NONE)
    return -1;
  int is_hardware = event == EVENT_INSTRUCTIONS;
  struct perf_event_attr attributes = {
      .size = sizeof attributes,
      .type = is_hardware ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE,
      .config = is_hardware ? PERF_COUNT_HW_INSTRUCTIONS : PERF_COUNT_SW_PAGE_FAULTS,
      .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
      // It stays off in the guard, and comes on in the child as that runs the command.
      .disabled = 1,
      .inherit = 1,
      .enable_on_exec = 1,
      // All that perf_event_paranoid = 2 allows, and the kernel's share varies with the machine.
      .exclude_kernel = 1,
      .exclude_hv = 1};
  return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

double usage_read_counter(int counter) {
  struct {
    uint64_t count, time_enabled, time_running;
  } reading;
  // Some hypervisors accept the event and then count nothing.
  if (counter < 0 || read(counter, &reading, sizeof reading) != sizeof reading ||
      reading.count == 0 || reading.time_running < reading.time_enabled)
    return NAN;
  return (double)reading.count;
}
