#include "suite/explain/traced_run.h"

#include "results/support/files.h"
#include "suite/explain/cpu_clock.h"
#include "suite/explain/sampling.h"
#include "suite/explain/trace.h"
#include "suite/explain/trace_flags.h"
#include "suite/measure/conditions.h"
#include "suite/measure/outcome.h"

#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TracedRun, traced_run_free)

// For perf to write its recording when the run is cut off.
static const double GRACE_SECONDS = 5;

static char *run_path(const TracedRun *run, const char *name) {
  return g_build_filename(run->folder, name, NULL);
}

static char **make_command(const TracedRun *run, GError **error) {
  const Input *input = run->plan.side.input;
  gboolean has_one_thread = run->plan.cpu >= 0;
  g_auto(GStrv) flags = trace_flags(input, has_one_thread);
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  if (has_one_thread && input->one_thread)
    g_strv_builder_addv(words, (const char **)input->one_thread);
  if (run->plan.is_traced)
    g_strv_builder_addv(words, (const char **)flags);
  g_auto(GStrv) extra = g_strv_builder_end(words);
  g_auto(GStrv) cold = conditions_build_command(input, CONST_STRV(extra),
                                                run->plan.side.toolchain->bin, run->folder, error);
  if (!cold)
    return NULL;
  g_autofree char *data = run_path(run, "samples");
  g_auto(GStrv) perf = sampling_record_words(data, run->plan.with_memory);
  if (run->plan.is_sampled)
    g_strv_builder_addv(words, (const char **)perf);
  g_strv_builder_addv(words, (const char **)cold);
  return g_strv_builder_end(words);
}

TracedRun *traced_run_start(const RunPlan *plan, const char *parent, GError **error) {
  g_autoptr(TracedRun) run = g_new0(TracedRun, 1);
  g_autofree char *name = g_uuid_string_random();
  run->plan = *plan;
  run->folder = g_build_filename(parent, name, NULL);
  g_auto(GStrv) argv = folder_make(run->folder, error) ? make_command(run, error) : NULL;
  if (!argv)
    return NULL;
  g_auto(GStrv) environment = conditions_environment(run->folder);
  run->started_us = (double)g_get_real_time();
  run->process = process_start(&(Launch){.argv = CONST_STRV(argv),
                                         .directory = plan->side.input->directory,
                                         .environment = CONST_STRV(environment),
                                         .is_pinned = plan->cpu >= 0,
                                         .cpu = plan->cpu,
                                         .timeout_seconds = plan->timeout_seconds,
                                         .grace_seconds = plan->is_sampled ? GRACE_SECONDS : 0,
                                         .memory_cap_bytes = plan->memory_cap_bytes},
                               error);
  return run->process ? g_steal_pointer(&run) : NULL;
}

void traced_run_free(TracedRun *run) {
  if (!run)
    return;
  process_free(run->lister);
  process_free(run->process);
  path_remove(run->folder);
  g_free(run->folder);
  g_free(run);
}

gboolean traced_run_list_samples(TracedRun *run, GError **error) {
  if (!run->plan.is_sampled)
    return TRUE;
  g_autofree char *data = run_path(run, "samples");
  g_autofree char *listing = run_path(run, "listing");
  g_auto(GStrv) argv = sampling_list_words(data);
  // perf would otherwise ask a server for symbols that it lacks.
  g_auto(GStrv) environment =
      g_environ_unsetenv(conditions_environment(run->folder), "DEBUGINFOD_URLS");
  run->lister = process_start(&(Launch){.argv = CONST_STRV(argv),
                                        .environment = CONST_STRV(environment),
                                        .log_path = listing},
                              error);
  return run->lister != NULL;
}

// Without perf. Partners get equal CPU time until the first ends, and then the other runs faster.
static void estimate_clock(const TracedRun *run, GArray *clock) {
  const GuardReport *own = process_wait(run->process);
  const GuardReport *other = run->partner ? process_wait(run->partner->process) : own;
  cpu_clock_add(clock, run->started_us, 0);
  if (other->wall_seconds < own->wall_seconds && other->cpu_seconds < own->cpu_seconds)
    cpu_clock_add(clock, run->started_us + other->wall_seconds * 1e6, other->cpu_seconds * 1e6);
  cpu_clock_add(clock, run->started_us + own->wall_seconds * 1e6, own->cpu_seconds * 1e6);
}

static gboolean read_trace(const TracedRun *run, const GArray *clock, gboolean folds_analyses,
                           Profile *profile, GError **error) {
  g_autofree char *path = trace_flags_find_trace(run->folder);
  if (!path)
    return TRUE;
  g_autoptr(Stream) stream = stream_open(path, error);
  TraceOptions options = {folds_analyses, clock, fmax(trace_origin_us(path), run->started_us)};
  if (!stream || !trace_read(stream, &options, profile, error))
    return FALSE;
  g_autofree char *output = process_stderr(run->process);
  trace_flags_read_pipeline(output, profile);
  return TRUE;
}

// Starting up, writing the trace, and whatever a wrapper does before it hands over.
static void add_untraced(Profile *profile, double cpu_seconds) {
  ExplainedSide *side = &profile->side;
  if (profile->has_trace && cpu_seconds > side->total_seconds)
    tally_add(tallies_get(profile->tallies[COSTS_PHASES], "untraced"),
              cpu_seconds - side->total_seconds, TRUE);
  side->total_seconds = fmax(side->total_seconds, cpu_seconds);
}

Profile *traced_run_read(TracedRun *run, gboolean folds_analyses, GError **error) {
  g_autoptr(Profile) profile = profile_new();
  ExplainedSide *side = &profile->side;
  side->toolchain = g_strdup(run->plan.side.toolchain->name);
  side->case_name = g_strdup(run->plan.side.input->name);
  side->outcome = outcome_of_process(run->process, &side->failure);
  profile->peak_bytes = process_wait(run->process)->peak_bytes;
  g_autoptr(GArray) clock = cpu_clock_new();
  g_autoptr(GArray) memory_clock = cpu_clock_new();
  g_autofree char *listing = run_path(run, "listing");
  if (run->lister && process_check(run->lister, NULL) &&
      !sampling_read(listing, profile, clock, memory_clock, error))
    return NULL;
  if (clock->len == 0)
    estimate_clock(run, clock);
  gboolean is_pinned = run->plan.cpu >= 0;
  if (side->outcome == OUTCOME_FINISHED)
    read_trace(run, is_pinned ? clock : NULL, folds_analyses, profile, &profile->trace_error);
  if (profile->has_trace && memory_clock->len > 0) {
    profile->memory = profile_new();
    if (!read_trace(run, memory_clock, folds_analyses, profile->memory, error))
      return NULL;
  }
  if (is_pinned)
    add_untraced(profile, cpu_clock_read(clock, INFINITY) / 1e6);
  else if (!profile->has_trace)
    side->total_seconds = process_wait(run->process)->cpu_seconds;
  return g_steal_pointer(&profile);
}
