#include "suite/measure/outcome.h"

#include "results/support/text.h"

#include <math.h>
#include <sys/statvfs.h>
#include <sys/wait.h>

// The first line that matches in any letter case, or NULL.
static char *find_line(const char *text, const char *pattern) {
  g_autofree char *line = g_strconcat("(?i)^(.*(?:", pattern, ").*)", NULL);
  return text_find(text, line);
}

// What the tool's own words say of its end. LLVM aborts on some input that it cannot read, and
// clang's driver turns a crash into exit status 1, so the status alone would mislead.
static Outcome outcome_by_words(const char *words, char **line) {
  static const struct {
    Outcome outcome;
    const char *pattern;
  } signs[] = {{OUTCOME_REJECTED,
                "Producer: '.*Reader: '|Invalid (record|summary version|bitcode)|"
                "Unknown attribute kind|Malformed block|unknown (argument|file type)|"
                "Unknown command line argument|No available targets are compatible"},
               {OUTCOME_CRASHED, "Assertion .* failed|UNREACHABLE executed|LLVM ERROR"},
               {OUTCOME_CRASHED, "PLEASE submit a bug report|failed due to signal"},
               {OUTCOME_FAILED, "error"}};
  for (guint i = 0; i < G_N_ELEMENTS(signs); i++)
    if ((*line = find_line(words, signs[i].pattern)))
      return signs[i].outcome;
  *line = g_strdup(text_last_lines(words, 1));
  return OUTCOME_FAILED;
}

// A shell reports its child's SIGKILL in its exit status, and clang's driver in a message.
static bool was_killed(int status, const char *messages) {
  return WIFSIGNALED(status) ? WTERMSIG(status) == SIGKILL
                             : WEXITSTATUS(status) == 128 + SIGKILL || strstr(messages, "Killed");
}

static Outcome explain_failure(Process *process, const GuardReport *report, char **reason) {
  int status = report->wait_status;
  g_autofree char *errors = process_stderr(process);
  g_autofree char *words = *errors ? g_strdup(errors) : process_stdout(process);
  g_autofree char *line = NULL;
  Outcome outcome = outcome_by_words(g_strchomp(words), &line);
  if (report->has_oom_kill && was_killed(status, words))
    outcome = OUTCOME_OUT_OF_MEMORY;
  else if (outcome == OUTCOME_FAILED && WIFSIGNALED(status))
    outcome = OUTCOME_CRASHED;
  g_autofree char *end = WIFSIGNALED(status) ? g_strdup(g_strsignal(WTERMSIG(status)))
                                             : g_strdup_printf("status %d", WEXITSTATUS(status));
  const char *verb = outcome == OUTCOME_REJECTED        ? "rejected the input"
                     : outcome == OUTCOME_OUT_OF_MEMORY ? "ran out of memory"
                                                        : outcome_name(outcome);
  *reason = g_strdup_printf("%s (%s)%s%.500s", verb, end, *line ? ": " : "", line);
  return outcome;
}

Outcome outcome_of_process(Process *process, char **reason) {
  const GuardReport *report = process_wait(process);
  *reason = NULL;
  if (report->start_errno) {
    *reason = g_strdup_printf("could not be started: %s", g_strerror(report->start_errno));
    return OUTCOME_FAILED;
  }
  if (report->over_memory_cap) {
    *reason = g_strdup_printf("ran out of memory: stopped at %s; see --memory-cap",
                              text_bytes(report->peak_bytes).text);
    return OUTCOME_OUT_OF_MEMORY;
  }
  if (report->timed_out) {
    *reason = g_strdup_printf("timed out after %s; see --timeout",
                              text_seconds(report->wall_seconds).text);
    return OUTCOME_TIMED_OUT;
  }
  if (report->wait_status == 0)
    return OUTCOME_FINISHED;
  return report->cut_off ? OUTCOME_CUT_OFF : explain_failure(process, report, reason);
}
