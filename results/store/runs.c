#include "results/store/runs.h"

#include "results/support/clock.h"
#include "results/support/error.h"
#include "results/support/text.h"

static const char *const outcome_names[] = {"measured",    "idle",   "unbuildable",
                                            "out of time", "failed", NULL};

const char *run_outcome_name(RunOutcome outcome) {
  return outcome_names[outcome];
}

Run *run_new(const char *branch, const char *toolchain) {
  gint64 now = clock_now();
  Run *run = g_new(Run, 1);
  *run = (Run){.uuid = g_uuid_string_random(),
               .branch = g_strdup(branch),
               .toolchain = g_strdup(toolchain),
               .started = now,
               .ended = now,
               .host = g_strdup(g_get_host_name()),
               .points = g_array_new(FALSE, FALSE, sizeof(Point))};
  return run;
}

void run_free(Run *run) {
  if (!run)
    return;
  g_free(run->uuid);
  g_free(run->branch);
  g_free(run->toolchain);
  g_free(run->revision);
  g_free(run->subject);
  g_free(run->author);
  g_free(run->host);
  g_free(run->configuration);
  g_free(run->note);
  g_array_unref(run->points);
  g_free(run);
}

void run_add_note(Run *run, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *previous = run->note;
  run->note = previous ? g_strjoin("\n", previous, line, nullptr) : g_steal_pointer(&line);
}

static void point_to_json(const Point *point, cJSON *json) {
  json_add_text(json, "case", point->case_name);
  json_add_text(json, "case_version", point->case_version);
  json_add_text(json, "metric", point->metric);
  json_add_text(json, "anchor", point->anchor);
  json_add_text(json, "unit", unit_name(point->unit));
  json_add_text(json, "verdict", verdict_name(point->verdict));
  json_add_number(json, "value", point->value);
  json_add_number(json, "ratio", point->ratio);
  json_add_number(json, "low", point->low);
  json_add_number(json, "high", point->high);
  json_add_number(json, "anchor_value", point->anchor_value);
}

cJSON *run_to_json(const Run *run) {
  cJSON *json = cJSON_CreateObject();
  json_add_text(json, "uuid", run->uuid);
  cJSON_AddBoolToObject(json, "is_night", run->is_night);
  json_add_text(json, "outcome", run_outcome_name(run->outcome));
  json_add_text(json, "branch", run->branch);
  json_add_text(json, "toolchain", run->toolchain);
  json_add_text(json, "revision", run->revision);
  json_add_number(json, "order", run->order);
  json_add_text(json, "subject", run->subject);
  json_add_text(json, "author", run->author);
  json_add_number(json, "committed", run->committed);
  json_add_number(json, "started", run->started);
  json_add_number(json, "ended", run->ended);
  json_add_text(json, "host", run->host);
  json_add_text(json, "configuration", run->configuration);
  json_add_text(json, "note", run->note);
  cJSON *points = cJSON_AddArrayToObject(json, "points");
  for (guint i = 0; i < run->points->len; i++)
    point_to_json(&g_array_index(run->points, Point, i), json_append_object(points));
  return json;
}

static gboolean add_point_from_json(Run *run, const cJSON *json, GError **error) {
  Point point = {.case_name = g_intern_string(json_text(json, "case")),
                 .case_version = g_intern_string(json_text(json, "case_version")),
                 .metric = g_intern_string(json_text(json, "metric")),
                 .anchor = g_intern_string(json_text(json, "anchor")),
                 .value = json_number(json, "value"),
                 .ratio = json_number(json, "ratio"),
                 .low = json_number(json, "low"),
                 .high = json_number(json, "high"),
                 .anchor_value = json_number(json, "anchor_value")};
  for (const char *const *key = STRV("value", "ratio", "low", "high", "anchor_value"); *key;
       key++) {
    const cJSON *figure = json_get(json, *key);
    if (figure && !cJSON_IsNumber(figure) && !cJSON_IsNull(figure))
      return FAIL(error, ERROR_INPUT, "a point of run %s has a `%s` that is no number", run->uuid,
                  *key);
  }
  if (!point.case_name || !point.case_version || !point.metric ||
      !unit_from_name(json_text(json, "unit"), &point.unit) ||
      !verdict_from_name(json_text(json, "verdict"), &point.verdict))
    return FAIL(error, ERROR_INPUT,
                "a point of run %s lacks its case, case_version, metric, unit or verdict",
                run->uuid);
  g_array_append_val(run->points, point);
  return TRUE;
}

Run *run_from_json(const cJSON *json, GError **error) {
  int outcome = strv_index(outcome_names, json_text(json, "outcome"));
  g_autoptr(Run) run = g_new(Run, 1);
  *run = (Run){.uuid = g_strdup(json_text(json, "uuid")),
               .is_night = json_flag(json, "is_night"),
               .outcome = MAX(outcome, 0),
               .branch = g_strdup(json_text(json, "branch")),
               .toolchain = g_strdup(json_text(json, "toolchain")),
               .revision = g_strdup(json_text(json, "revision")),
               .order = json_count(json, "order"),
               .subject = g_strdup(json_text(json, "subject")),
               .author = g_strdup(json_text(json, "author")),
               .committed = json_count(json, "committed"),
               .started = json_count(json, "started"),
               .ended = json_count(json, "ended"),
               .host = g_strdup(json_text(json, "host")),
               .configuration = g_strdup(json_text(json, "configuration")),
               .note = g_strdup(json_text(json, "note")),
               .points = g_array_new(FALSE, FALSE, sizeof(Point))};
  if (!run->uuid || !run->branch || !run->toolchain || !run->host || outcome < 0)
    return FAIL_NULL(error, ERROR_INPUT,
                     "a run lacks its uuid, branch, toolchain, host or outcome");
  const cJSON *point;
  cJSON_ArrayForEach (point, json_get(json, "points"))
    if (!add_point_from_json(run, point, error))
      return NULL;
  return g_steal_pointer(&run);
}

static gboolean add_point(Store *store, gint64 run, const Point *point, GError **error) {
  const Parameter *key =
      PARAMETERS(SQL_TEXT(point->case_name), SQL_TEXT(point->case_version), SQL_TEXT(point->metric),
                 SQL_TEXT(point->anchor ? point->anchor : ""), SQL_TEXT(unit_name(point->unit)));
  gint64 series;
  if (!store_query_integer(store,
                           "SELECT id FROM series WHERE (case_name, case_version, metric, anchor,"
                           " unit) = (?, ?, ?, ?, ?)",
                           key, &series, error))
    return FALSE;
  if (!series &&
      !store_query_integer(store, "INSERT INTO series VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id",
                           key, &series, error))
    return FALSE;
  return store_execute(store, "INSERT INTO points VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                       PARAMETERS(SQL_INTEGER(run), SQL_INTEGER(series),
                                  SQL_TEXT(verdict_name(point->verdict)), SQL_REAL(point->value),
                                  SQL_REAL(point->ratio), SQL_REAL(point->low),
                                  SQL_REAL(point->high), SQL_REAL(point->anchor_value)),
                       error);
}

gboolean runs_add(Store *store, Run *run, GError **error) {
  g_autoptr(Transaction) transaction = store_begin(store, error);
  if (!transaction ||
      !store_query_integer(
          store,
          "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
          " ON CONFLICT (uuid) DO NOTHING RETURNING id",
          PARAMETERS(SQL_TEXT(run->uuid), SQL_INTEGER(run->is_night),
                     SQL_TEXT(run_outcome_name(run->outcome)), SQL_TEXT(run->branch),
                     SQL_TEXT(run->toolchain), SQL_TEXT(run->revision), SQL_INTEGER(run->order),
                     SQL_TEXT(run->subject), SQL_TEXT(run->author), SQL_INTEGER(run->committed),
                     SQL_INTEGER(run->started), SQL_INTEGER(run->ended), SQL_TEXT(run->host),
                     SQL_TEXT(run->configuration), SQL_TEXT(run->note)),
          &run->id, error))
    return FALSE;
  for (guint i = 0; run->id && i < run->points->len; i++)
    if (!add_point(store, run->id, &g_array_index(run->points, Point, i), error))
      return FALSE;
  return transaction_commit(transaction, error);
}

static void take_run(Row *row, gpointer runs) {
  int outcome = strv_index(outcome_names, row_text(row, 3));
  Run *run = g_new(Run, 1);
  *run = (Run){.id = row_integer(row, 0),
               .uuid = g_strdup(row_text(row, 1)),
               .is_night = row_integer(row, 2) != 0,
               .outcome = outcome < 0 ? RUN_FAILED : outcome,
               .branch = g_strdup(row_text(row, 4)),
               .toolchain = g_strdup(row_text(row, 5)),
               .revision = g_strdup(row_text(row, 6)),
               .order = row_integer(row, 7),
               .subject = g_strdup(row_text(row, 8)),
               .author = g_strdup(row_text(row, 9)),
               .committed = row_integer(row, 10),
               .started = row_integer(row, 11),
               .ended = row_integer(row, 12),
               .host = g_strdup(row_text(row, 13)),
               .configuration = g_strdup(row_text(row, 14)),
               .note = g_strdup(row_text(row, 15)),
               .points = g_array_new(FALSE, FALSE, sizeof(Point))};
  g_ptr_array_add(runs, run);
}

GPtrArray *runs_list(Store *store, GError **error) {
  g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
  if (!store_query(store, "SELECT * FROM runs ORDER BY id", NULL, take_run, runs, error))
    return NULL;
  return g_steal_pointer(&runs);
}

gboolean runs_find_night(Store *store, const RunFilter *filter, Run **run, GError **error) {
  g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
  const char *outcome = filter->is_measured ? outcome_names[RUN_MEASURED] : NULL;
  gboolean is_read = store_query(
      store,
      "SELECT * FROM runs WHERE is_night AND branch = ?1 AND (?2 IS NULL OR revision = ?2)"
      " AND (?3 IS NULL OR outcome = ?3) ORDER BY id DESC LIMIT 1",
      PARAMETERS(SQL_TEXT(filter->branch), SQL_TEXT(filter->revision), SQL_TEXT(outcome)), take_run,
      runs, error);
  *run = runs->len ? g_ptr_array_steal_index(runs, 0) : NULL;
  return is_read;
}

static void take_point(Row *row, gpointer points) {
  Point point = {.case_name = g_intern_string(row_text(row, 0)),
                 .case_version = g_intern_string(row_text(row, 1)),
                 .metric = g_intern_string(row_text(row, 2)),
                 .anchor = g_intern_string(row_text(row, 3)),
                 .verdict = VERDICT_FAILED,
                 .value = row_real(row, 6),
                 .ratio = row_real(row, 7),
                 .low = row_real(row, 8),
                 .high = row_real(row, 9),
                 .anchor_value = row_real(row, 10)};
  unit_from_name(row_text(row, 4), &point.unit);
  verdict_from_name(row_text(row, 5), &point.verdict);
  g_array_append_val((GArray *)points, point);
}

gboolean runs_read_points(Store *store, Run *run, GError **error) {
  g_array_set_size(run->points, 0);
  return store_query(store,
                     "SELECT case_name, case_version, metric, nullif(anchor, ''), unit, verdict,"
                     " value, ratio, low, high, anchor_value"
                     " FROM points JOIN series ON series.id = points.series WHERE run = ?",
                     PARAMETERS(SQL_INTEGER(run->id)), take_point, run->points, error);
}
