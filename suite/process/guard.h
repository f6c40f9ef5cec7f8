// What ltowatch and its guard say to each other. The guard is a tiny program that stands between
// ltowatch and each command. It exists for two reasons: a child's peak memory starts at its
// parent's, and only a process that outlives ltowatch can clean up after a SIGKILL.
//
//   ltowatch-guard run COMMAND...   reads GuardOrders, runs the command, writes a GuardReport
//   ltowatch-guard remove FOLDER    removes the folder
//   ltowatch-guard confine ...      executes a command under Landlock; see guard_sandbox.h
//
// The first two talk over the socket GUARD_FD. When its other end shuts, `run` kills the command
// with all its descendants, and `remove` does its work.
#pragma once

#include <stdint.h>

enum { GUARD_FD = 3 };

// Below the installation prefix.
#define GUARD_PATH "libexec/ltowatch-guard"

// What perf_event_open counts, in user space. Page faults need no hardware counters.
typedef enum { EVENT_NONE, EVENT_INSTRUCTIONS, EVENT_PAGE_FAULTS } Event;

typedef struct {
  int cpu; // -1: any
  int nice;
  int has_long_turns;
  double timeout_seconds;  // 0: none
  double grace_seconds;    // between SIGTERM and SIGKILL
  double memory_cap_bytes; // of the command with its descendants; 0: none
  Event event;
  bool waits_for_descendants; // those that outlive the command, for as long as they use the CPU
  bool samples_off_cpu;
} GuardOrders;

// May follow the orders while the command runs. It is cut off on passing either.
typedef struct {
  double cpu_seconds;  // in all
  double idle_seconds; // on end without using the processor
} GuardLimits;

typedef struct {
  int start_errno; // not 0: the command never ran
  int wait_status;
  int timed_out;
  int stopped;
  int cut_off;
  int over_memory_cap;
  bool has_oom_kill;  // the command failed, and the kernel's OOM killer acted while it ran
  double cpu_seconds; // of the command and all its descendants
  double wall_seconds;
  double off_cpu_seconds; // with no thread runnable; NAN without `samples_off_cpu`
  double peak_bytes;
  double events; // NAN where they could not be counted all the way
} GuardReport;
