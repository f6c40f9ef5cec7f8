#include "suite/process/guard.h"

#include "suite/process/guard_sandbox.h"
#include "suite/process/guard_usage.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <math.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// Linux takes the runtime for the length of a turn from 6.12 on, and ignores it before. The C
// library declares neither the call nor, without a clash, its structure.
static void ask_for_long_turns(void) {
  struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t runtime_ns, deadline_ns, period_ns;
  } attributes = {sizeof attributes, SCHED_OTHER, .nice = getpriority(PRIO_PROCESS, 0),
                  .runtime_ns = 15000000};
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

static void become_command(const GuardOrders *orders, char **argv, int failure_fd) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // LLVM hashes pointers, so random addresses add to a pair's noise. Some containers refuse this.
  if (orders->cpu >= 0)
    personality(personality(0xffffffff) | ADDR_NO_RANDOMIZE);
  cpu_set_t cpus;
  CPU_ZERO(&cpus);
  CPU_SET(orders->cpu < 0 ? 0 : orders->cpu, &cpus);
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + orders->nice);
  if (orders->has_long_turns)
    ask_for_long_turns();
  if (orders->cpu < 0 || sched_setaffinity(0, sizeof cpus, &cpus) == 0)
    execvp(argv[0], argv);
  int cause = errno;
  _exit(write(failure_fd, &cause, sizeof cause) < 0 ? 126 : 127);
}

// Orphans come to us as their subreaper, so this reaches those that left the command's group too.
static void kill_descendants(void) {
  while (waitpid(-1, NULL, WNOHANG) >= 0) {
    pid_t children[MAX_CHILDREN];
    int count = usage_list_children(getpid(), getpid(), children);
    if (count < 0)
      return;
    for (int i = 0; i < count; i++) {
      kill(children[i], SIGKILL);
      waitpid(children[i], NULL, 0);
    }
  }
}

typedef struct {
  GuardOrders orders;
  GuardLimits limits; // zero until they come
  GuardReport report;
  Usage usage;    // at the last look
  double started; // this and the next three: by now_seconds()
  double last_busy, last_look, last_exit;
  int off_cpu_look_count;
  bool has_exited; // the command itself
} Watch;

// Whether the command must end for what it has used.
static int is_over_limit(Watch *watch) {
  GuardReport *report = &watch->report;
  double now = now_seconds(), timeout = watch->orders.timeout_seconds;
  double cap = watch->orders.memory_cap_bytes;
  report->timed_out = timeout > 0 && now - watch->started >= timeout;
  if (cap > 0 || watch->limits.cpu_seconds > 0 || watch->orders.samples_off_cpu ||
      watch->has_exited) {
    Usage usage = usage_of_descendants(getpid());
    if (usage.is_runnable || usage.is_in_disk_wait || usage.cpu_seconds != watch->usage.cpu_seconds)
      watch->last_busy = now;
    // A single look may catch a mere exit or page fault, so the first does not count.
    if (!usage.is_runnable && !watch->has_exited && watch->off_cpu_look_count++ > 0)
      report->off_cpu_seconds += now - watch->last_look;
    watch->usage = usage;
    report->over_memory_cap = cap > 0 && usage.resident_bytes > cap;
    report->cut_off =
        watch->limits.cpu_seconds > 0 && (usage.cpu_seconds > watch->limits.cpu_seconds ||
                                          now - watch->last_busy > watch->limits.idle_seconds);
  }
  watch->last_look = now;
  return report->timed_out || report->over_memory_cap || report->cut_off;
}

// Whether what woke us asks for the command's end: a signal, or the socket shutting.
static int is_asked_to_stop(Watch *watch, const struct pollfd *events) {
  struct signalfd_siginfo signal;
  if (events[0].revents && read(events[0].fd, &signal, sizeof signal) > 0 &&
      signal.ssi_signo != SIGCHLD)
    return 1;
  return events[1].revents &&
         recv(GUARD_FD, &watch->limits, sizeof watch->limits, MSG_WAITALL) != sizeof watch->limits;
}

// Reaps the command and the orphans that have exited. Returns whether any child remains.
static bool reap_children(Watch *watch, pid_t command) {
  int status;
  pid_t pid;
  while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
    watch->last_exit = now_seconds();
    if (pid == command) {
      watch->report.wait_status = status;
      watch->has_exited = true;
      watch->last_busy = watch->last_exit;
    }
  }
  return pid == 0;
}

// An orphan that is still working is part of the command's cost. An idle one, such as a server, is
// not.
static bool should_wait_for_orphans(const Watch *watch) {
  constexpr double IDLE_TIMEOUT_SECONDS = 0.2;
  return watch->orders.waits_for_descendants && watch->report.wait_status == 0 &&
         watch->last_look - watch->last_busy < IDLE_TIMEOUT_SECONDS;
}

// Ten looks a second cost the machine about 0.05% of a core. Off-CPU time needs more in a short
// run, for a resolution of some percent of its length.
static double get_look_interval(const Watch *watch) {
  constexpr double MIN_SECONDS = 0.002;
  constexpr double MAX_SECONDS = 0.1;
  double seconds = (watch->last_look - watch->started) / 24;
  return watch->orders.samples_off_cpu ? MIN(MAX(seconds, MIN_SECONDS), MAX_SECONDS) : MAX_SECONDS;
}

// Returns when the command has ended, and with it the orphans that are waited for.
static void watch_command(Watch *watch, pid_t pid, int signals) {
  struct pollfd events[] = {{signals, POLLIN, 0}, {GUARD_FD, POLLIN, 0}};
  double kill_at = INFINITY;
  while (reap_children(watch, pid) &&
         (!watch->has_exited || (isinf(kill_at) && should_wait_for_orphans(watch)))) {
    double next_look =
        (isinf(kill_at) ? watch->last_look : now_seconds()) + get_look_interval(watch);
    poll(events, 2, (int)MAX(0, (next_look - now_seconds()) * 1000 + 1));
    int is_asked = is_asked_to_stop(watch, events);
    if (isinf(kill_at) && (is_asked || (now_seconds() >= next_look && is_over_limit(watch)))) {
      watch->report.stopped = is_asked;
      if (watch->has_exited) { // the caller kills the orphans
        watch->report.wait_status = SIGKILL;
        watch->last_exit = now_seconds();
        return;
      }
      events[1].fd = -1;
      kill_at = now_seconds() + watch->orders.grace_seconds;
      if (watch->orders.grace_seconds > 0)
        kill(-pid, SIGTERM);
    }
    if (now_seconds() >= kill_at) {
      kill(-pid, SIGKILL);
      kill(pid, SIGKILL); // in case it has left its group
    }
  }
}

// Call it once all descendants are reaped: the kernel has then added each one's usage to ours.
static void record_usage(Watch *watch) {
  GuardReport *report = &watch->report;
  struct rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  report->wall_seconds = (double)(long)((watch->last_exit - watch->started) * 1e6) / 1e6;
  report->cpu_seconds = (double)((usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000 +
                                 usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) /
                        1e6;
  report->peak_bytes = (double)usage.ru_maxrss * 1024;
  report->off_cpu_seconds =
      watch->orders.samples_off_cpu ? (double)(long)(report->off_cpu_seconds * 1e6) / 1e6 : NAN;
}

static int run(char **argv, int signals) {
  Watch watch = {0};
  GuardReport *report = &watch.report;
  int failure[2];
  if (recv(GUARD_FD, &watch.orders, sizeof watch.orders, MSG_WAITALL) != sizeof watch.orders ||
      pipe2(failure, O_CLOEXEC) != 0)
    return 1;
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  int counter = usage_open_counter(watch.orders.event);
  long oom_kill_count = usage_count_oom_kills();
  watch.started = watch.last_busy = watch.last_look = watch.last_exit = now_seconds();
  pid_t pid = fork();
  if (pid == 0)
    become_command(&watch.orders, argv, failure[1]);
  close(failure[1]);
  if (pid < 0 || read(failure[0], &report->start_errno, sizeof report->start_errno) < 0)
    report->start_errno = errno;
  else
    watch_command(&watch, pid, signals);
  kill_descendants();
  record_usage(&watch);
  report->has_oom_kill = report->wait_status != 0 && usage_count_oom_kills() > oom_kill_count;
  report->events = usage_read_counter(counter);
  // Limits that came too late would otherwise reset the socket when it closes.
  shutdown(GUARD_FD, SHUT_RD);
  recv(GUARD_FD, &watch.limits, sizeof watch.limits, MSG_DONTWAIT);
  return send(GUARD_FD, report, sizeof *report, MSG_NOSIGNAL) < 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  (void)status, (void)type, (void)walk;
  remove(path);
  return 0;
}

static int remove_later(const char *folder) {
  char byte;
  while (read(GUARD_FD, &byte, 1) > 0)
    ;
  // Commands that are being killed at this moment may still add a file.
  for (int tries = 0; tries < 50; tries++, usleep(20000))
    if (nftw(folder, remove_entry, 32, FTW_DEPTH | FTW_PHYS) != 0 || access(folder, F_OK) != 0)
      return 0;
  return 1;
}

int main(int argc, char **argv) {
  if (argc >= 3 && strcmp(argv[1], "confine") == 0)
    return sandbox_execute(argv + 2);
  if (argc < 3 || fcntl(GUARD_FD, F_SETFD, FD_CLOEXEC) != 0) {
    fputs("ltowatch-guard is started by ltowatch, not by hand\n", stderr);
    return 2;
  }
  sigset_t handled;
  sigemptyset(&handled);
  sigaddset(&handled, SIGCHLD);
  sigaddset(&handled, SIGTERM);
  sigaddset(&handled, SIGINT);
  sigaddset(&handled, SIGHUP);
  sigprocmask(SIG_BLOCK, &handled, NULL);
  if (strcmp(argv[1], "remove") == 0)
    return remove_later(argv[2]);
  return run(argv + 2, signalfd(-1, &handled, SFD_CLOEXEC));
}
