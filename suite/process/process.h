// Starts programs. Each runs in its own process group under a guard (see guard.h), so nothing
// outlives ltowatch, however it ends. That is also all that Ctrl-C needs: there is no handler, and
// whatever is on disk must be safe to abandon at any moment.
#pragma once

#include "suite/process/guard.h"

#include <glib.h>

typedef struct {
  const char *const *argv;        // the program is looked up in the environment's PATH
  const char *directory;          // NULL: ours
  const char *const *environment; // NULL: process_environment()
  const char *input;              // text for standard input; NULL: none
  const char *log_path;           // both output streams are appended here; NULL: kept in memory
  gboolean is_pinned;             // to `cpu`; it then stays in our session
  int cpu;
  int nice;
  gboolean has_long_turns; // on its core: 15 ms, where the kernel lets a process choose
  double timeout_seconds;  // 0: none
  double grace_seconds;    // to end by itself after SIGTERM, when stopped or late
  double memory_cap_bytes; // 0: none
  Event event;
  bool waits_for_descendants; // this and the next: see GuardOrders
  bool samples_off_cpu;
} Launch;

typedef struct Process Process;

Process *process_start(const Launch *launch, GError **error);
// A guard that removes the folder when it is stopped.
Process *process_start_remover(const char *folder, GError **error);

// Stops it if it still runs.
void process_free(Process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

// The index of a process that has ended, or -1 when `seconds` pass first (negative: no limit).
// NULL entries are passed over.
int process_wait_any(Process *const *processes, guint count, double seconds);
// Waits for the end. The report belongs to the process.
const GuardReport *process_wait(Process *process);
// Asks it to end now.
void process_stop(Process *process);
// Has it cut off once it passes these.
void process_limit(Process *process, GuardLimits limits);
// What it has written so far, where there is no `log_path`.
char *process_stdout(const Process *process);
char *process_stderr(const Process *process);
// Waits for the end. Anything but exit status 0 is an ERROR_FAILED with the command and its last
// lines.
gboolean process_check(Process *process, GError **error);

// Runs a command to its end and returns its standard output, or NULL as process_check() fails.
char *process_run(const Launch *launch, GError **error);
// Runs the commands, a core each, and stops at the first failure.
gboolean process_do_all(const Launch *launches, guint count, GError **error);

// Our environment, less secrets and less what would point git at another repository.
char **process_environment(void);
// A program's path, or an error that names the Debian package to install.
char *process_find_tool(const char *program, const char *package, GError **error);
// A path below the prefix that ltowatch is installed in, such as "share/ltowatch/corpus".
char *process_installed_path(const char *relative);
