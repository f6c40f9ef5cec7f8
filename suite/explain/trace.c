#include "suite/explain/trace.h"

#include "results/support/error.h"
#include "suite/explain/cpu_clock.h"
#include "suite/explain/function_times.h"
#include "suite/explain/spans.h"
#include "suite/explain/timeline.h"
#include "suite/explain/trace_events.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
  // Real traces have about 500 names, a thread for each core, and a module for each object file.
  NAMES_LIMIT = 20000,
  NAME_LIMIT_BYTES = 1000,
  THREADS_LIMIT = 2048,
  MODULES_LIMIT = 100000,
  UNCLAIMED_LIMIT = 1 << 12,
  WAITS = 8,
  THREADS_DRAWN = 64,
  STRETCHES = 512,
};

// The tally of all wrappers. It counts towards phases and functions, and is no pass.
static const char WRAPPERS[] = "";

// What one name in the trace stands for.
typedef struct {
  PassName kind;
  Tally *tally;
} Activity;

// Self time whose function an enclosing span will name.
typedef struct {
  Tally *pass;
  double start_us, seconds;
} Unclaimed;

typedef struct {
  double id;
  GArray *spans;
  GArray *unclaimed;
  Timeline *timeline;
  double first_us, last_us;
  double module_seconds; // optimising and generating code since its last module ended
} Thread;

// A long stretch of the main thread, held back because it may have been spent waiting for the
// workers, whose events come later.
typedef struct {
  const Activity *activity;
  double start_us, end_us;
} Wait;

typedef struct {
  const char *path;
  const TraceOptions *options;
  Profile *profile;
  GHashTable *activities[2]; // by raw name: events, and legacy passes
  GPtrArray *threads;        // the main one first, as LLVM writes them
  FunctionTimes function_times;
  Tally phases[PHASE_COUNT];
  Wait waits[WAITS];
  // Of the span in hand:
  Thread *thread;
  const Activity *activity;
  double self_seconds;
} Reader;

static void activity_free(gpointer data) {
  g_free(((Activity *)data)->kind.name);
  g_free(data);
}

static void thread_free(gpointer data) {
  Thread *thread = data;
  g_array_unref(thread->spans);
  g_array_unref(thread->unclaimed);
  g_free(thread->timeline);
  g_free(thread);
}

static const Activity *find_activity(Reader *reader, const char *raw_name, gboolean is_legacy,
                                     GError **error) {
  GHashTable *activities = reader->activities[is_legacy];
  Activity *activity = g_hash_table_lookup(activities, raw_name);
  if (activity)
    return activity;
  if (g_hash_table_size(activities) >= NAMES_LIMIT || strlen(raw_name) > NAME_LIMIT_BYTES)
    return FAIL_NULL(error, ERROR_INPUT, "%s is beyond the limit of %d pass names of %d bytes",
                     reader->path, NAMES_LIMIT, NAME_LIMIT_BYTES);
  activity = g_new(Activity, 1);
  activity->kind = pass_name_lookup(raw_name, is_legacy);
  activity->tally = tallies_get(reader->profile->tallies[COSTS_PASSES],
                                activity->kind.is_wrapper ? WRAPPERS : activity->kind.name);
  if (!activity->tally->raw_name)
    activity->tally->raw_name = g_strdup(raw_name);
  g_hash_table_insert(activities, g_strdup(raw_name), activity);
  return activity;
}

static Thread *find_thread(Reader *reader, double id, GError **error) {
  GPtrArray *threads = reader->threads;
  for (guint i = threads->len; i-- > 0;)
    if (((Thread *)threads->pdata[i])->id == id)
      return threads->pdata[i];
  if (threads->len >= THREADS_LIMIT)
    return FAIL_NULL(error, ERROR_INPUT, "%s is beyond the limit of %d threads", reader->path,
                     THREADS_LIMIT);
  Thread *thread = g_new(Thread, 1);
  *thread = (Thread){id, spans_new(), g_array_new(FALSE, FALSE, sizeof(Unclaimed)), timeline_new(),
                     .first_us = INFINITY};
  g_ptr_array_add(threads, thread);
  return thread;
}

static gboolean is_on_main(const Reader *reader) {
  return reader->thread == reader->threads->pdata[0];
}

static double seconds_at(const Reader *reader, double time_us) {
  const TraceOptions *options = reader->options;
  if (options->cpu_clock)
    time_us = cpu_clock_read(options->cpu_clock, options->origin_us + time_us);
  return time_us / 1e6;
}

static void spend(Reader *reader, const Activity *activity, double start_us, double end_us) {
  double start = seconds_at(reader, start_us), end = seconds_at(reader, end_us);
  if (end <= start)
    return;
  tally_add(activity->tally, end - start, is_on_main(reader));
  tally_add(&reader->phases[activity->kind.phase], end - start, is_on_main(reader));
  timeline_add(reader->thread->timeline, start, end, activity->kind.phase,
               activity->kind.is_wrapper ? NULL : activity->tally->name);
  reader->self_seconds += end - start;
}

static gboolean is_compiling(const Activity *activity) {
  return activity->kind.phase == PHASE_OPTIMISE || activity->kind.phase == PHASE_CODEGEN;
}

static void take_self_time(double start_us, double end_us, gpointer data) {
  Reader *reader = data;
  Wait stretch = {reader->activity, start_us, end_us};
  if (is_on_main(reader) && !is_compiling(stretch.activity))
    for (Wait *held = reader->waits; held < reader->waits + WAITS; held++)
      if (stretch.end_us - stretch.start_us > held->end_us - held->start_us) {
        Wait shorter = *held;
        *held = stretch;
        stretch = shorter;
      }
  if (stretch.activity)
    spend(reader, stretch.activity, stretch.start_us, stretch.end_us);
}

// Codegen and loop passes do not name their function; the span around them does.
static void charge_function(Reader *reader, const char *function, double start_us) {
  GArray *unclaimed = reader->thread->unclaimed;
  Unclaimed own = {reader->activity->tally, start_us, reader->self_seconds};
  if (!function) {
    if (unclaimed->len >= UNCLAIMED_LIMIT)
      g_array_remove_range(unclaimed, 0, UNCLAIMED_LIMIT / 2);
    g_array_append_val(unclaimed, own);
    return;
  }
  function_times_add(&reader->function_times, own.pass, function, own.seconds, is_on_main(reader));
  guint count = unclaimed->len;
  for (; count > 0 && g_array_index(unclaimed, Unclaimed, count - 1).start_us >= start_us;
       count--) {
    const Unclaimed *child = &g_array_index(unclaimed, Unclaimed, count - 1);
    function_times_add(&reader->function_times, child->pass, function, child->seconds,
                       is_on_main(reader));
  }
  g_array_set_size(unclaimed, count);
}

// In every release, a module's work on a thread ends with its OptModule span.
static void end_module(Reader *reader, const char *name) {
  GHashTable *modules = reader->profile->tallies[COSTS_MODULES];
  double all = reader->phases[PHASE_OPTIMISE].seconds + reader->phases[PHASE_CODEGEN].seconds;
  if (g_hash_table_size(modules) >= MODULES_LIMIT) // at most half can be above twice the mean
    tallies_drop_below(modules, 2 * all / MODULES_LIMIT + 1e-6);
  tally_add(tallies_get(modules, name), reader->thread->module_seconds, is_on_main(reader));
  reader->thread->module_seconds = 0;
}

static void charge_compiling(Reader *reader, const TraceEvent *event, gboolean is_legacy) {
  reader->thread->module_seconds += reader->self_seconds;
  if (event->detail && strcmp(event->name, "OptModule") == 0)
    end_module(reader, event->detail);
  else
    charge_function(reader, is_legacy ? NULL : pass_detail_function(event->detail),
                    event->start_us);
}

// `Total X` events count even the runs that were too short to get a span, so they give the
// optimiser's whole pipeline. They lump all legacy passes together as RunPass.
static gboolean take_total(Reader *reader, const char *name, double count, GError **error) {
  if (g_str_has_prefix(name, "Run"))
    return TRUE;
  const Activity *activity = find_activity(reader, name, FALSE, error);
  if (!activity)
    return FALSE;
  const PassName *kind = &activity->kind;
  reader->profile->has_analyses |= kind->is_analysis;
  if (kind->is_wrapper || (kind->is_analysis && reader->options->folds_analyses))
    return TRUE;
  activity->tally->runs = count + (activity->tally->has_exact_runs ? activity->tally->runs : 0);
  activity->tally->has_exact_runs = TRUE;
  if (kind->phase == PHASE_OPTIMISE && !kind->is_analysis && !strpbrk(kind->name, " <"))
    g_hash_table_add(reader->profile->pipelines[PIPELINE_OPTIMISER], g_strdup(kind->name));
  return TRUE;
}

static gboolean take_event(const TraceEvent *event, gpointer data, GError **error) {
  Reader *reader = data;
  if (g_str_has_prefix(event->name, "Total "))
    return !(event->count >= 0) ||
           take_total(reader, event->name + strlen("Total "), event->count, error);
  gboolean is_legacy = event->detail && (strcmp(event->name, "RunPass") == 0 ||
                                         strcmp(event->name, "RunLoopPass") == 0);
  const Activity *activity =
      find_activity(reader, is_legacy ? event->detail : event->name, is_legacy, error);
  Thread *thread = activity ? find_thread(reader, event->thread, error) : NULL;
  if (!thread)
    return FALSE;
  reader->profile->has_analyses |= activity->kind.is_analysis;
  if (activity->kind.is_analysis && reader->options->folds_analyses)
    return TRUE;
  double end_us = event->start_us + event->duration_us;
  thread->first_us = MIN(thread->first_us, event->start_us);
  thread->last_us = MAX(thread->last_us, end_us);
  reader->thread = thread;
  reader->activity = activity;
  reader->self_seconds = 0;
  if (!spans_add(thread->spans, event->start_us, end_us, take_self_time, reader))
    return FAIL(error, ERROR_INPUT,
                "%s has been sorted or edited: give the trace as LLVM wrote it, with each thread's "
                "spans in the order that they end",
                reader->path);
  activity->tally->runs += !activity->tally->has_exact_runs;
  activity->tally->longest_seconds = MAX(activity->tally->longest_seconds, reader->self_seconds);
  if (is_compiling(activity))
    charge_compiling(reader, event, is_legacy);
  return TRUE;
}

// Before LLVM 22 a worker's reading and importing has no span, and shows as gaps between the
// others. The main thread was idle for as long as any worker lived.
static void settle_threads(Reader *reader) {
  Activity setup = {{.phase = PHASE_LTO_SETUP, .is_wrapper = TRUE},
                    tallies_get(reader->profile->tallies[COSTS_PASSES], WRAPPERS)};
  double first_us = INFINITY, last_us = 0;
  reader->activity = &setup;
  for (guint i = 1; i < reader->threads->len; i++) {
    Thread *worker = reader->thread = reader->threads->pdata[i];
    if (worker->spans->len == 0)
      continue;
    spans_add(worker->spans, worker->first_us, worker->last_us, take_self_time, reader);
    first_us = MIN(first_us, worker->first_us);
    last_us = MAX(last_us, worker->last_us);
  }
  reader->activity = NULL;
  reader->thread = reader->threads->pdata[0];
  for (const Wait *wait = reader->waits; wait < reader->waits + WAITS && wait->activity; wait++) {
    spend(reader, wait->activity, wait->start_us, MIN(wait->end_us, first_us));
    if (isfinite(first_us))
      spend(reader, wait->activity, MAX(wait->start_us, last_us), wait->end_us);
  }
}

static void describe_side(Reader *reader) {
  ExplainedSide *side = &reader->profile->side;
  side->total_seconds = side->serial_seconds = 0;
  for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
    const Tally *sum = &reader->phases[phase];
    Tally *tally = tallies_get(reader->profile->tallies[COSTS_PHASES], phase_name(phase));
    side->total_seconds += tally->seconds = sum->seconds;
    side->serial_seconds += tally->serial_seconds = sum->serial_seconds;
  }
  double first_us = INFINITY, last_us = 0;
  for (guint i = 0; i < reader->threads->len; i++) {
    first_us = MIN(first_us, ((Thread *)reader->threads->pdata[i])->first_us);
    last_us = MAX(last_us, ((Thread *)reader->threads->pdata[i])->last_us);
  }
  double origin = seconds_at(reader, MIN(first_us, last_us));
  side->span_seconds = seconds_at(reader, last_us) - origin;
  side->used_threads = !reader->options->cpu_clock;
  guint drawn = MIN(reader->threads->len, THREADS_DRAWN);
  for (guint i = 0; i < drawn; i++)
    timeline_append_stretches(((Thread *)reader->threads->pdata[i])->timeline, i,
                              STRETCHES / (i == 0 ? 2 : drawn), origin, side->timeline);
}

static void finish(Reader *reader) {
  settle_threads(reader);
  describe_side(reader);
  function_times_finish(&reader->function_times);
  GHashTable **tallies = reader->profile->tallies;
  g_hash_table_remove(tallies[COSTS_PASSES], WRAPPERS);
  tallies_drop_below(tallies[COSTS_PHASES], G_MINDOUBLE);
  reader->profile->has_trace = TRUE;
}

gboolean trace_read(Stream *stream, const TraceOptions *options, Profile *profile, GError **error) {
  g_autoptr(GHashTable) events =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, activity_free);
  g_autoptr(GHashTable) legacy_passes = g_hash_table_new_similar(events);
  g_autoptr(GPtrArray) threads = g_ptr_array_new_with_free_func(thread_free);
  Reader reader = {stream->path, options, profile, {events, legacy_passes}, threads, {profile}};
  if (!trace_events_read(stream, take_event, &reader, error))
    return FALSE;
  if (threads->len == 0)
    return FAIL(error, ERROR_INPUT, "%s is a time trace with no spans", stream->path);
  finish(&reader);
  return TRUE;
}

double trace_origin_us(const char *path) {
  static const char key[] = "\"beginningOfTime\":";
  char tail[64] = "";
  FILE *file = fopen(path, "re");
  if (!file)
    return NAN;
  fseek(file, -(long)(sizeof tail - 1), SEEK_END);
  const char *found = fread(tail, 1, sizeof tail - 1, file) ? strstr(tail, key) : NULL;
  fclose(file);
  return found ? g_ascii_strtod(found + strlen(key), NULL) : NAN;
}
