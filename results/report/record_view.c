#include "results/report/record_view.h"

static void assign_aliases(Row *row, gpointer redactor) {
  redact_toolchain_name(redactor, row_text(row, 0));
  redact_host_name(redactor, row_text(row, 1));
}

RecordView *record_view_new(Store *store, bool is_redacted, GError **error) {
  g_autoptr(RecordView) view = g_new(RecordView, 1);
  *view = (RecordView){store, is_redacted ? redactor_new() : nullptr};
  // Runs are only appended, so an alias is the same in every output and on every day.
  if (is_redacted && !store_query(store, "SELECT toolchain, host FROM runs ORDER BY id", nullptr,
                                  assign_aliases, view->redactor, error))
    return nullptr;
  return g_steal_pointer(&view);
}

void record_view_free(RecordView *view) {
  if (view)
    redactor_free(view->redactor);
  g_free(view);
}

void record_view_filter_json(const RecordView *view, cJSON *json) {
  if (view->redactor)
    redact_json(view->redactor, json);
}

bool record_view_filter_runs(const RecordView *view, GPtrArray *runs, GError **error) {
  for (guint i = 0; view->redactor && i < runs->len; i++) {
    g_autoptr(Run) stored = g_steal_pointer(&runs->pdata[i]);
    g_autoptr(cJSON) json = run_to_json(stored);
    redact_json(view->redactor, json);
    Run *redacted = runs->pdata[i] = run_from_json(json, error);
    if (!redacted)
      return false;
    redacted->id = stored->id;
  }
  return true;
}

GPtrArray *record_view_list_runs(const RecordView *view, GError **error) {
  g_autoptr(GPtrArray) runs = runs_list(view->store, error);
  return runs && record_view_filter_runs(view, runs, error) ? g_steal_pointer(&runs) : nullptr;
}

// A history has millions of points, so they skip the conversion to JSON.
bool record_view_read_points(const RecordView *view, Run *run, GError **error) {
  if (!runs_read_points(view->store, run, error))
    return false;
  for (guint i = 0; view->redactor && i < run->points->len; i++) {
    Point *point = &g_array_index(run->points, Point, i);
    point->anchor = g_intern_string(redact_toolchain_name(view->redactor, point->anchor));
  }
  return true;
}

static Regression *parse_regression(const cJSON *json, gint64 id, GError **error) {
  Regression *regression = regression_from_json(json, error);
  if (regression)
    regression->id = id;
  return regression;
}

// The stored `where` names a function, so it is derived again from the redacted explanation.
static void restore_location(cJSON *json, Unit unit) {
  g_autoptr(Explanation) explanation = explanation_from_json(json_get(json, "explanation"));
  g_autofree char *where = explanation ? explanation_describe_location(explanation, unit) : nullptr;
  json_add_text(json, "where", where);
}

Regression *record_view_read_regression(const RecordView *view, const Regression *regression,
                                        GError **error) {
  g_autoptr(cJSON) summary = regression_summary_json(regression);
  g_autoptr(Regression) copy = parse_regression(summary, regression->id, error);
  if (!copy || !regressions_read_evidence(view->store, copy, error))
    return nullptr;
  if (!view->redactor)
    return g_steal_pointer(&copy);
  g_autoptr(cJSON) json = regression_to_json(copy);
  redact_json(view->redactor, json);
  restore_location(json, copy->unit);
  return parse_regression(json, copy->id, error);
}

GPtrArray *record_view_list_regressions(const RecordView *view, GError **error) {
  g_autoptr(GPtrArray) regressions = regressions_list(view->store, nullptr, error);
  for (guint i = 0; regressions && view->redactor && i < regressions->len; i++) {
    g_autoptr(Regression) stored = g_steal_pointer(&regressions->pdata[i]);
    g_autoptr(Regression) redacted = record_view_read_regression(view, stored, error);
    g_autoptr(cJSON) summary = redacted ? regression_summary_json(redacted) : nullptr;
    if (!summary || !(regressions->pdata[i] = parse_regression(summary, stored->id, error)))
      return nullptr;
  }
  return g_steal_pointer(&regressions);
}
