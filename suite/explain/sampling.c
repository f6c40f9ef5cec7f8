#include "suite/explain/sampling.h"

#include "results/support/text.h"
#include "suite/explain/cpu_clock.h"
#include "suite/explain/demangle.h"
#include "suite/explain/stream.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

// Gives 100 samples for 5% of a one-second link, and slows it by about 1%.
#define PERIOD_NS 500000

#define FAULTS_A_SAMPLE 16

// The timer needs no hardware counters, and user space no privileges.
static const char timer_event[] = "--event=cpu-clock/period=" G_STRINGIFY(PERIOD_NS) "/u";
static const char fault_event[] = "--event=page-faults/period=" G_STRINGIFY(FAULTS_A_SAMPLE) "/u";

char **sampling_record_words(const char *data_path, gboolean with_memory) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add_many(words, "perf", "record", timer_event, with_memory ? fault_event : NULL,
                          NULL);
  // A trace's time 0 is on the real-time clock. Small buffers let several recordings fit in one
  // user's locked memory. Build ids and BPF events would each add up to a second at the end.
  g_strv_builder_add_many(words, "--quiet", "--switch-events", "--clockid=realtime",
                          "--mmap-pages=32", "--no-buildid", "--no-buildid-cache", "--no-bpf-event",
                          "--output", data_path, "--", NULL);
  return g_strv_builder_end(words);
}

char **sampling_list_words(const char *data_path) {
  return g_strdupv((char **)STRV("perf", "script", "--fields=time,event,ip,sym",
                                 "--show-switch-events", "--no-demangle", "--hide-call-graph",
                                 "--input", data_path));
}

typedef enum { RECORD_SAMPLE, RECORD_SWITCH_IN, RECORD_SWITCH_OUT } Record;

typedef struct {
  GArray *readings;
  gboolean is_running;
  double wall_us, cpu_us; // at the last record
} Stopwatch;

// A thread that exits leaves no switch out, so time counts only up to its last record.
static void stopwatch_take(Stopwatch *watch, Record record, double wall_us) {
  if (watch->is_running && record == RECORD_SWITCH_IN)
    cpu_clock_add(watch->readings, watch->wall_us, watch->cpu_us);
  else if (watch->is_running)
    watch->cpu_us += MAX(wall_us - watch->wall_us, 0);
  if (!watch->is_running || record != RECORD_SAMPLE)
    cpu_clock_add(watch->readings, wall_us, watch->cpu_us);
  watch->is_running = record != RECORD_SWITCH_OUT;
  watch->wall_us = wall_us;
}

static void count_faults(GArray *memory_clock, double wall_us) {
  double bytes = memory_clock->len > 0 ? cpu_clock_read(memory_clock, INFINITY) : 0;
  cpu_clock_add(memory_clock, wall_us, bytes);
  cpu_clock_add(memory_clock, wall_us, bytes + FAULTS_A_SAMPLE * getpagesize());
}

// A line is "SECONDS: EVENT: ADDRESS SYMBOL" or "SECONDS: PERF_RECORD_SWITCH IN", or a warning.
static void take_line(char *line, Stopwatch *watch, GHashTable *symbols, GArray *memory_clock) {
  char *rest;
  double wall_us = g_ascii_strtod(line, &rest) * 1e6;
  if (rest == line || *rest != ':')
    return;
  rest = g_strstrip(rest + 1);
  const char *last_space = strrchr(rest, ' ');
  if (g_str_has_prefix(rest, "PERF_RECORD_SWITCH")) {
    stopwatch_take(watch, strstr(rest, " OUT") ? RECORD_SWITCH_OUT : RECORD_SWITCH_IN, wall_us);
  } else if (g_str_has_prefix(rest, "page-faults")) {
    count_faults(memory_clock, wall_us);
  } else if (last_space) {
    stopwatch_take(watch, RECORD_SAMPLE, wall_us);
    tallies_get(symbols, last_space + 1)->seconds += PERIOD_NS / 1e9;
  }
}

static gboolean is_tracing_itself(const char *symbol) {
  return strstr(symbol, "imeTrace") || strstr(symbol, "clock_gettime") ||
         g_str_has_prefix(symbol, "_ZN4llvm4json");
}

// Overloads and clones become one row, whose raw name is the hottest one's.
static void add_symbol(G_GNUC_UNUSED gpointer key, gpointer value, gpointer data) {
  const Tally *symbol = value;
  Profile *profile = data;

  if (strcmp(symbol->name, "[unknown]") == 0) {
    profile->nameless_seconds = symbol->seconds;
  } else if (!is_tracing_itself(symbol->name)) {
    g_autofree char *name = demangle_bare(symbol->name);
    Tally *row = tallies_get(profile->tallies[COSTS_SYMBOLS], name);
    if (symbol->seconds > row->seconds) {
      g_free(row->raw_name);
      row->raw_name = g_strdup(symbol->name);
    }
    row->seconds += symbol->seconds;
  }
}

gboolean sampling_read(const char *listing_path, Profile *profile, GArray *clock,
                       GArray *memory_clock, GError **error) {
  g_autoptr(Stream) stream = stream_open(listing_path, error);
  if (!stream)
    return FALSE;
  g_autoptr(GHashTable) symbols = tallies_new();
  Stopwatch watch = {clock};
  for (char *line; (line = stream_line(stream, error));)
    take_line(line, &watch, symbols, memory_clock);
  if (clock->len > 0)
    cpu_clock_add(clock, watch.wall_us, watch.cpu_us);
  profile->sample_seconds = PERIOD_NS / 1e9;
  g_hash_table_foreach(symbols, add_symbol, profile);
  return stream_is_spent(stream);
}
