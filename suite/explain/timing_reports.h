// The reports of a `-time-passes` text, and which of them belong to one link. A link prints a
// report or two for each module that it optimizes, and exactly one that covers code generation.
#pragma once

#include "suite/explain/profile.h"

// One table of rows, or the sum of a link's.
typedef struct {
  GHashTable *rows;       // name to Tally, with `#N` instances merged
  GHashTable *timers;     // set of the rows' names as printed, with their `#N`
  guint legacy_row_count; // rows of the legacy pass manager, which runs code generation
  bool follows_prose;     // the author's text precedes it
  bool saw_threads;       // a row counts the CPU time of other threads
  double stated_cpu_seconds, stated_wall_seconds;
  guint merged_count; // reports added to it
} TimingReport;

[[nodiscard]] TimingReport *timing_report_new(void);
void timing_report_free(TimingReport *report);

// Takes TimingReports in the order of the text, and returns the sum for each link.
[[nodiscard]] GPtrArray *timing_reports_group_by_link(const GPtrArray *reports);
