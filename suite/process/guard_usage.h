// What the guard can learn of a command while it runs, from /proc and perf_event_open.
#pragma once

#include "suite/process/guard.h"

#include <sys/types.h>

typedef struct {
  double cpu_seconds;
  double resident_bytes;
  bool is_runnable; // this and the next: of at least one thread
  bool is_in_disk_wait;
} Usage;

enum { MAX_CHILDREN = 512 };

// The children of one thread. A subreaper's main thread also receives the orphans. -1: unknown.
int usage_list_children(pid_t pid, pid_t thread_id, pid_t children[MAX_CHILDREN]);
Usage usage_of_descendants(pid_t pid);

// The kernel's count of OOM kills since boot, in all control groups; 0 where it is unreadable.
long usage_count_oom_kills(void);

// A counter for the programs that our children go on to run, with all their descendants; or -1.
int usage_open_counter(Event event);
// NAN for -1, and where the counter had to take turns with others.
double usage_read_counter(int counter);
