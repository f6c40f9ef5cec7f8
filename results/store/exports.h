// A store's runs and regressions as one JSON document: {format, runs: [...], regressions: [...]}.
// Both directions hold one record in memory at a time, and work on a pipe.
#pragma once

#include "results/report/record_view.h"

#include <stdio.h>

typedef struct {
  guint runs, regressions; // written; or added or brought up to date
  guint known;             // records that the store had already
} ExportCounts;

// Matches the start of what export_write() writes, for file_check_replaceable().
#define EXPORT_SIGNATURE "^\\{\"format\":\\d+,\"runs\":\\["

// The caller checks the stream for write errors.
gboolean export_write(const RecordView *view, FILE *stream, ExportCounts *counts, GError **error);
// Loads all of it or nothing. Loading twice adds nothing, and no regression goes back to an earlier
// state, or is replaced by its own redacted copy.
gboolean export_load(Store *store, FILE *stream, ExportCounts *counts, GError **error);
// Says on standard output what was done; `verb` is "exported" or "loaded".
void export_print_counts(const ExportCounts *counts, const char *verb, gboolean as_json);
