#include "suite/explain/timing_reports.h"

TimingReport *timing_report_new(void) {
  TimingReport *report = g_new(TimingReport, 1);
  *report = (TimingReport){tallies_new(),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr)};
  return report;
}

void timing_report_free(TimingReport *report) {
  if (!report)
    return;
  g_hash_table_unref(report->rows);
  g_hash_table_unref(report->timers);
  g_free(report);
}

// Recent releases print the rows of both pass managers in one table.
static bool covers_codegen(const TimingReport *report) {
  return report->legacy_row_count * 4 >= g_hash_table_size(report->timers);
}

static gboolean is_in_set(gpointer key, gpointer, gpointer set) {
  return g_hash_table_contains(set, key);
}

typedef struct {
  TimingReport *sum;
  const TimingReport *codegen; // the link's latest report that covers code generation, or nullptr
  bool has_optimizer;          // an optimizer's report precedes `codegen`
} LinkState;

static bool starts_next_link(const LinkState *link, const TimingReport *report,
                             bool text_has_codegen) {
  // A process lists each legacy timer once.
  if (covers_codegen(report))
    return link->codegen && (report->follows_prose ||
                             g_hash_table_find(report->timers, is_in_set, link->codegen->timers));
  if (link->codegen)
    return link->has_optimizer || report->follows_prose;
  // Diagnostics and interleaved output lie between the reports of ThinLTO modules, so prose
  // separates links only where no code generation report can.
  return !text_has_codegen && report->follows_prose;
}

static void add_row(gpointer name, gpointer value, gpointer rows) {
  const Tally *row = value;
  Tally *sum = tallies_get(rows, name);
  sum->seconds += row->seconds;
  sum->serial_seconds += row->serial_seconds;
}

static void add_report(LinkState *link, const TimingReport *report) {
  TimingReport *sum = link->sum;
  g_hash_table_foreach(report->rows, add_row, sum->rows);
  sum->saw_threads |= report->saw_threads;
  sum->stated_cpu_seconds += report->stated_cpu_seconds;
  sum->stated_wall_seconds += report->stated_wall_seconds;
  sum->merged_count++;
  if (covers_codegen(report))
    link->codegen = report;
  else if (!link->codegen)
    link->has_optimizer = true;
}

GPtrArray *timing_reports_group_by_link(const GPtrArray *reports) {
  bool text_has_codegen = false;
  for (guint i = 0; i < reports->len; i++)
    text_has_codegen |= covers_codegen(reports->pdata[i]);
  GPtrArray *links = g_ptr_array_new_with_free_func((GDestroyNotify)timing_report_free);
  LinkState link = {};
  for (guint i = 0; i < reports->len; i++) {
    if (!link.sum || starts_next_link(&link, reports->pdata[i], text_has_codegen)) {
      link = (LinkState){timing_report_new()};
      g_ptr_array_add(links, link.sum);
    }
    add_report(&link, reports->pdata[i]);
  }
  return links;
}
