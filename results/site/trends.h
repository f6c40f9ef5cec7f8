// The recorded runs turned on their side: for each case of each branch, a line of figures a metric.
#pragma once

#include "results/report/record_view.h"

typedef struct {
  const Run *run;
  double value;    // NAN where the case failed
  float low, high; // its interval, in the same unit; or NAN
} Dot;

// A part of a line in which the workload and the anchor stay the same.
typedef struct {
  guint first_dot;
  const char *case_version;
  const char *anchor; // NULL in a solo line
  double anchor_value;
} Era;

typedef struct {
  const char *metric;
  Unit unit;
  gboolean is_paired; // against an anchor, rather than solo
  GArray *dots;       // of Dot, in commit order; never empty
  GArray *eras;       // of Era; never empty
} Line;

typedef struct {
  const char *branch, *name;
  GPtrArray *lines; // by metric, the paired before the solo
} CaseTrend;

typedef struct {
  GPtrArray *runs;  // all, without points: by branch, and in commit order
  GPtrArray *cases; // of CaseTrend: by branch and name
} Trends;

// The lines cover each branch's last `depth` measured runs.
Trends *trends_read(const RecordView *view, guint depth, GError **error);
void trends_free(Trends *trends);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trends, trends_free)

// Whether the line at `index` is the one that speaks for its metric: the paired one, if there is
// one.
gboolean trend_line_is_main(const CaseTrend *trend, guint index);
// {metric, unit, paired, eras, runs, values, lows, highs} for the last `depth` dots. `runs` are
// ids.
cJSON *line_to_json(const Line *line, guint depth);
