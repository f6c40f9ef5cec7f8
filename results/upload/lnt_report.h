// A run as an LNT report (format 2), and the metrics of the suites that it can go to.
#pragma once

#include "results/store/runs.h"

// A suite's name for each thing that we measure, or NULL where it has none. The texts are static.
typedef struct {
  const char *cpu, *wall, *memory, *instructions, *size, *count, *status;
} LntMetrics;

#define LNT_OWN_SUITE "ltowatch"
// The YAML that makes that suite.
extern const char lnt_own_schema[];

// From a server's answer to .../fields. Where that lists none or is NULL, from the suite's name.
LntMetrics lnt_metrics(const char *suite, const cJSON *fields);
// LNT orders the runs of one machine, so each branch is one, and so are its solo runs.
char *lnt_machine(const char *machine, const Run *run);
// `copy` counts the runs of this machine and revision, from 1.
cJSON *lnt_report(Store *store, const Run *run, const char *machine, gint64 copy,
                  const LntMetrics *metrics, GError **error);
