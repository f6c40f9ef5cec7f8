#include "suite/process/process.h"

#include "results/support/error.h"
#include "results/support/text.h"
#include "suite/process/machine.h"
#include "suite/process/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct Process {
  pid_t guard; // 0 once it has been waited for
  int socket;
  int streams[3];
  char **argv;
  char *log_path;
  GuardReport report;
};

static gboolean open_streams(Process *process, const Launch *launch) {
  int *streams = process->streams;
  streams[0] = memfd_create("stdin", MFD_CLOEXEC);
  for (int i = 1; i <= 2; i++)
    streams[i] = launch->log_path
                     ? open(launch->log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)
                     : memfd_create("output", MFD_CLOEXEC);
  return streams[0] >= 0 && streams[1] >= 0 && streams[2] >= 0 &&
         (!launch->input || pwrite(streams[0], launch->input, strlen(launch->input), 0) >= 0);
}

// Returns 0 or an errno.
static int spawn_guard(Process *process, const char *const *argv, const Launch *launch) {
  int sockets[2];
  if (!open_streams(process, launch) ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
    return errno;
  process->socket = sockets[0];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; i++)
    posix_spawn_file_actions_adddup2(&actions, process->streams[i], i);
  posix_spawn_file_actions_adddup2(&actions, sockets[1], GUARD_FD);
  posix_spawn_file_actions_addclosefrom_np(&actions, GUARD_FD + 1);
  if (launch->directory)
    posix_spawn_file_actions_addchdir_np(&actions, launch->directory);
  // A group of its own keeps the guard alive when ltowatch's whole group is killed. A session of
  // its own keeps it off the terminal, but Linux's autogroups share a core equally between sessions
  // whatever their nice values, so pinned commands stay in ours.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes,
                           launch->is_pinned ? POSIX_SPAWN_SETPGROUP : POSIX_SPAWN_SETSID);
  g_auto(GStrv) inherited = launch->environment ? NULL : process_environment();
  int cause = posix_spawn(&process->guard, argv[0], &actions, &attributes, (char **)argv,
                          inherited ? inherited : (char **)launch->environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(sockets[1]);
  return cause;
}

static Process *guard_start(const char *verb, const Launch *launch, GError **error) {
  g_autoptr(Process) process = g_new(Process, 1);
  *process = (Process){.socket = -1,
                       .streams = {-1, -1, -1},
                       .argv = g_strdupv((char **)sandbox_unwrap_command(launch->argv)),
                       .log_path = g_strdup(launch->log_path)};
  g_autofree char *guard = process_installed_path(GUARD_PATH);
  g_auto(GStrv) argv = strv_concat(STRV(guard, verb), launch->argv);
  int cause = spawn_guard(process, CONST_STRV(argv), launch);
  if (cause != 0)
    return FAIL_NULL(error, ERROR_FAILED, "cannot start %s in %s through %s: %s", launch->argv[0],
                     launch->directory ? launch->directory : ".", guard, g_strerror(cause));
  return g_steal_pointer(&process);
}

Process *process_start(const Launch *launch, GError **error) {
  Process *process = guard_start("run", launch, error);
  GuardOrders orders = {.cpu = launch->is_pinned ? launch->cpu : -1,
                        .nice = launch->nice,
                        .has_long_turns = launch->has_long_turns,
                        .timeout_seconds = launch->timeout_seconds,
                        .grace_seconds = launch->grace_seconds,
                        .memory_cap_bytes = launch->memory_cap_bytes,
                        .event = launch->event,
                        .waits_for_descendants = launch->waits_for_descendants,
                        .samples_off_cpu = launch->samples_off_cpu};
  if (process)
    send(process->socket, &orders, sizeof orders, MSG_NOSIGNAL);
  return process;
}

Process *process_start_remover(const char *folder, GError **error) {
  return guard_start("remove", &(Launch){.argv = STRV(folder)}, error);
}

void process_stop(Process *process) {
  shutdown(process->socket, SHUT_WR);
}

void process_limit(Process *process, GuardLimits limits) {
  send(process->socket, &limits, sizeof limits, MSG_NOSIGNAL);
}

const GuardReport *process_wait(Process *process) {
  if (process->guard) {
    if (recv(process->socket, &process->report, sizeof process->report, MSG_WAITALL) !=
        sizeof process->report)
      process->report = (GuardReport){.wait_status = SIGKILL, .stopped = TRUE, .events = NAN};
    waitpid(process->guard, NULL, 0);
    process->guard = 0;
  }
  return &process->report;
}

void process_free(Process *process) {
  if (!process)
    return;
  if (process->socket >= 0) {
    process_stop(process);
    process_wait(process);
    close(process->socket);
  }
  for (int i = 0; i < 3; i++)
    if (process->streams[i] >= 0)
      close(process->streams[i]);
  g_strfreev(process->argv);
  g_free(process->log_path);
  g_free(process);
}

int process_wait_any(Process *const *processes, guint count, double seconds) {
  g_autofree struct pollfd *events = g_new(struct pollfd, count);
  for (guint i = 0; i < count; i++)
    events[i] = (struct pollfd){processes[i] ? processes[i]->socket : -1, POLLIN, 0};
  poll(events, count, seconds < 0 ? -1 : (int)(seconds * 1000));
  for (guint i = 0; i < count; i++)
    if (events[i].revents)
      return (int)i;
  return -1;
}

static char *read_stream(int fd) {
  struct stat status = {0};
  fstat(fd, &status);
  char *text = g_malloc(status.st_size + 1);
  ssize_t length = pread(fd, text, status.st_size, 0);
  text[MAX(length, 0)] = '\0';
  return text;
}

char *process_stdout(const Process *process) {
  return read_stream(process->streams[1]);
}

char *process_stderr(const Process *process) {
  return read_stream(process->streams[2]);
}

static char *describe_end(const GuardReport *report) {
  if (report->timed_out)
    return g_strdup_printf("timed out after %s", text_seconds(report->wall_seconds).text);
  if (report->over_memory_cap)
    return g_strdup_printf("was stopped at %s of memory", text_bytes(report->peak_bytes).text);
  if (WIFSIGNALED(report->wait_status))
    return g_strdup_printf("died (%s)", g_strsignal(WTERMSIG(report->wait_status)));
  return g_strdup_printf("failed with status %d", WEXITSTATUS(report->wait_status));
}

gboolean process_check(Process *process, GError **error) {
  const GuardReport *report = process_wait(process);
  if (report->start_errno)
    return FAIL(error, ERROR_FAILED, "cannot run %s: %s", process->argv[0],
                g_strerror(report->start_errno));
  if (report->wait_status == 0 && !report->timed_out)
    return TRUE;
  g_autofree char *command = text_command(CONST_STRV(process->argv));
  g_autofree char *end = describe_end(report);
  if (process->log_path)
    return FAIL(error, ERROR_FAILED, "%s %s; see %s", command, end, process->log_path);
  g_autofree char *errors = process_stderr(process);
  g_autofree char *output = *errors ? g_strdup(errors) : process_stdout(process);
  return FAIL(error, ERROR_FAILED, "%s %s%s%s", command, end, *output ? ":\n" : "",
              text_last_lines(g_strchomp(output), 15));
}

char *process_run(const Launch *launch, GError **error) {
  g_autoptr(Process) process = process_start(launch, error);
  return process && process_check(process, error) ? process_stdout(process) : NULL;
}

gboolean process_do_all(const Launch *launches, guint count, GError **error) {
  g_autoptr(GPtrArray) running = g_ptr_array_new_with_free_func((GDestroyNotify)process_free);
  guint cores = machine_core_count();
  for (guint next = 0; next < count || running->len > 0;) {
    if (next < count && running->len < cores) {
      Process *process = process_start(&launches[next++], error);
      if (!process)
        return FALSE;
      g_ptr_array_add(running, process);
      continue;
    }
    int ended = process_wait_any((Process **)running->pdata, running->len, -1);
    if (ended < 0)
      continue;
    if (!process_check(running->pdata[ended], error))
      return FALSE;
    g_ptr_array_remove_index(running, (guint)ended);
  }
  return TRUE;
}

char **process_environment(void) {
  g_autoptr(GRegex) withheld =
      g_regex_new("^(LTOWATCH_|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY)=|"
                  "[^=]*(TOKEN|SECRET|PASSWORD|WEBHOOK|API_KEY))",
                  G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
  for (char **variable = environ; *variable; variable++)
    if (!g_regex_match(withheld, *variable, 0, NULL))
      g_strv_builder_add(kept, *variable);
  return g_strv_builder_end(kept);
}

char *process_find_tool(const char *program, const char *package, GError **error) {
  char *path = g_find_program_in_path(program);
  if (!path)
    error_set(error, ERROR_FAILED, "%s is not on the PATH: install it (Debian: apt install %s)",
              program, package);
  return path;
}

char *process_installed_path(const char *relative) {
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *path = g_build_filename(program ? program : "", "..", "..", relative, NULL);
  return g_canonicalize_filename(path, NULL);
}
