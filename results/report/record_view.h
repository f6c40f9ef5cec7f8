// The store's runs and regressions as they may leave the home. Notifications, the dashboard, the
// digest, exports and uploads all read them from here, and never from the store itself, so this is
// the one place where they are redacted. The store keeps the real names, which later runs need.
#pragma once

#include "results/report/redaction.h"
#include "results/store/regressions.h"
#include "results/store/runs.h"

typedef struct {
  Store *store;
  Redactor *redactor; // nullptr: records pass unchanged
} RecordView;

// The view borrows `store`.
[[nodiscard]] RecordView *record_view_new(Store *store, bool is_redacted, GError **error);
void record_view_free(RecordView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecordView, record_view_free)

// As runs_list() and runs_read_points().
[[nodiscard]] GPtrArray *record_view_list_runs(const RecordView *view, GError **error);
[[nodiscard]] bool record_view_read_points(const RecordView *view, Run *run, GError **error);
// Replaces each Run, without its points, in an array that owns them.
[[nodiscard]] bool record_view_filter_runs(const RecordView *view, GPtrArray *runs, GError **error);

// Every Regression, oldest first and without its evidence.
[[nodiscard]] GPtrArray *record_view_list_regressions(const RecordView *view, GError **error);
// A new copy of `regression`, with its evidence. It must never be saved.
[[nodiscard]] Regression *record_view_read_regression(const RecordView *view,
                                                      const Regression *regression, GError **error);

// For data about a record that comes from another table.
void record_view_filter_json(const RecordView *view, cJSON *json);
