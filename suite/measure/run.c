#include "suite/measure/run.h"

#include "results/support/error.h"
#include "results/support/files.h"
#include "suite/measure/conditions.h"
#include "suite/measure/outcome.h"

#include <math.h>
#include <sys/stat.h>

// Long enough that a slow disk or a busy machine is not taken for a hang.
static const double least_idle_seconds = 5;

void run_clear(Run *run) {
  g_clear_pointer(&run->process, process_free);
  if (run->folder)
    path_remove(run->folder);
  g_clear_pointer(&run->folder, g_free);
  g_clear_pointer(&run->output, g_free);
  g_clear_pointer(&run->reason, g_free);
}

static char **make_command(const PlanSide *side, const Run *run, GError **error) {
  const Input *input = side->input;
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  if (!run->has_threads)
    g_strv_builder_addv(builder, (const char **)input->one_thread);
  if (run->inspects)
    g_strv_builder_addv(builder, (const char **)input->inspect);
  g_auto(GStrv) extra = g_strv_builder_end(builder);
  return conditions_build_command(input, CONST_STRV(extra), side->bin, run->folder, error);
}

GuardLimits run_limits_beside(const Plan *plan, const Sample *partner) {
  double ratio = plan->cut_off_ratio, least = plan->cut_off_seconds;
  if (partner->outcome != OUTCOME_FINISHED || isnan(ratio))
    return (GuardLimits){0};
  return (GuardLimits){fmax(ratio * partner->cpu_seconds, least),
                       fmax(ratio * partner->wall_seconds, fmax(least, least_idle_seconds))};
}

static void apply_limits(const Plan *plan, Run *run) {
  if (run->partner && run->partner->sample.outcome == OUTCOME_FINISHED)
    run->limits = run_limits_beside(plan, &run->partner->sample);
  if (run->limits.cpu_seconds > 0)
    process_limit(run->process, run->limits);
}

static gboolean start(const Plan *plan, Run *run, double cap_bytes, GError **error) {
  const PlanSide *side = &plan->sides[run->side];
  g_auto(GStrv) argv =
      folder_make_fresh(run->folder, error) ? make_command(side, run, error) : NULL;
  if (!argv)
    return FALSE;
  g_auto(GStrv) environment = conditions_environment(run->folder);
  run->process = process_start(&(Launch){.argv = CONST_STRV(argv),
                                         .directory = side->input->directory,
                                         .environment = CONST_STRV(environment),
                                         .is_pinned = !run->has_threads,
                                         .cpu = run->cpu,
                                         .nice = run->nice,
                                         .has_long_turns = run->has_long_turns,
                                         .timeout_seconds = plan->timeout_seconds,
                                         .memory_cap_bytes = cap_bytes,
                                         .event = plan->event,
                                         .waits_for_descendants = true,
                                         .samples_off_cpu = !run->shares_core},
                               error);
  if (run->process)
    apply_limits(plan, run);
  return run->process != NULL;
}

static gboolean finish(const Plan *plan, Run *run, double cap_bytes, GError **error) {
  const GuardReport *report = process_wait(run->process);
  if (report->stopped)
    return FAIL(error, ERROR_FAILED, "a measured run was stopped from outside");
  Outcome outcome = outcome_of_process(run->process, &run->reason);
  if (run->reason && strstr(run->reason, "No space left on device"))
    return FAIL(error, ERROR_FAILED, "no space is left for the output %s", run->output);
  if (run->reason && plan->sides[run->side].input->is_sandboxed &&
      strstr(run->reason, "Permission denied")) {
    g_autofree char *message = run->reason;
    run->reason = g_strconcat(message,
                              " (the sandbox denies an imported case all files outside its "
                              "workload, its toolchain and its output directory)",
                              nullptr);
  }
  // The guard only looks now and then, and the outcome should not depend on when.
  if (outcome == OUTCOME_FINISHED && report->peak_bytes > cap_bytes) {
    outcome = OUTCOME_OUT_OF_MEMORY;
    run->reason = g_strdup_printf("ran out of memory: it held %s; see --memory-cap",
                                  text_bytes(report->peak_bytes).text);
  }
  struct stat status;
  gboolean has_output = outcome == OUTCOME_FINISHED && stat(run->output, &status) == 0;
  if (!run->reason)
    run->sample = (Sample){.cpu_seconds = report->cpu_seconds,
                           .wall_seconds = report->wall_seconds,
                           .off_cpu_seconds = report->off_cpu_seconds,
                           .memory_bytes = report->peak_bytes,
                           .instructions = report->events,
                           .output_bytes = has_output ? (double)status.st_size : NAN};
  run->sample.outcome = outcome;
  return TRUE;
}

gboolean runs_execute(const Plan *plan, Run *runs, guint count, const char *scratch,
                      guint first_number, double cap_bytes, GError **error) {
  g_autofree Process **running = g_new(Process *, count);
  for (guint i = 0; i < count; i++) {
    // Paths of one length, since the size of the arguments shifts the stack.
    runs[i].folder = g_strdup_printf("%s/%04u", scratch, first_number + i);
    runs[i].output = g_build_filename(runs[i].folder, "out", NULL);
    runs[i].sample = sample_not_run();
    if (!start(plan, &runs[i], cap_bytes, error))
      return FALSE;
    running[i] = runs[i].process;
  }
  for (guint left = count; left > 0;) {
    int ended = process_wait_any(running, count, -1);
    if (ended < 0)
      continue;
    running[ended] = NULL;
    left--;
    if (!finish(plan, &runs[ended], cap_bytes, error))
      return FALSE;
    for (guint i = 0; i < count; i++)
      if (running[i] && runs[i].partner == &runs[ended])
        apply_limits(plan, &runs[i]);
  }
  return TRUE;
}
