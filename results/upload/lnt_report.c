#include "results/upload/lnt_report.h"

#include "results/stats/reading.h"

#include <math.h>

enum { LNT_PASS = 0, LNT_FAIL = 1 };

static const char *first_listed(const char *const *listed, const char *const *choices) {
  for (; *choices; choices++)
    if (g_strv_contains(listed, *choices))
      return *choices;
  return NULL;
}

static LntMetrics metrics_among(const char *const *listed) {
  return (LntMetrics){.cpu = first_listed(listed, STRV("compile_time", "user_time")),
                      .wall = first_listed(listed, STRV("wall_time")),
                      .memory = first_listed(listed, STRV("mem_bytes")),
                      .instructions = first_listed(listed, STRV("instructions")),
                      .size = first_listed(listed, STRV("size_bytes", "code_size")),
                      .count = first_listed(listed, STRV("counter")),
                      .status = first_listed(listed, STRV("compile_status", "user_status"))};
}

LntMetrics lnt_metrics(const char *suite, const cJSON *fields) {
  g_autoptr(GPtrArray) listed = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  const cJSON *field;
  cJSON_ArrayForEach (field, json_get(fields, "fields"))
    if (json_text(field, "column_name"))
      g_ptr_array_add(listed, (gpointer)json_text(field, "column_name"));
  if (listed->len > 0)
    return metrics_among(CONST_STRV(listed->pdata));
  if (g_str_equal(suite, LNT_OWN_SUITE))
    return metrics_among(STRV("compile_time", "wall_time", "mem_bytes", "instructions",
                              "size_bytes", "counter", "compile_status"));
  if (g_str_equal(suite, "nts"))
    return metrics_among(STRV("compile_time", "mem_bytes", "code_size", "compile_status"));
  return metrics_among(STRV("user_time", "wall_time", "mem_bytes", "size_bytes"));
}

static gboolean is_anchored(const Run *run) {
  for (guint i = 0; i < run->points->len; i++)
    if (g_array_index(run->points, Point, i).anchor)
      return TRUE;
  return FALSE;
}

char *lnt_machine(const char *machine, const Run *run) {
  char *name = g_strconcat(machine, "-", run->branch, is_anchored(run) ? "" : "-solo", NULL);
  // LNT puts the name in URLs as it is.
  return g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-", '_');
}

// The suite's metric that is this point's own, or NULL.
static const char *own_metric(const LntMetrics *metrics, const Point *point) {
  const char *const theirs[] = {[METRIC_CPU] = metrics->cpu,
                                [METRIC_WALL] = metrics->wall,
                                [METRIC_MEMORY] = metrics->memory,
                                [METRIC_INSTRUCTIONS] = metrics->instructions};
  int metric = strv_index(metric_names, point->metric);
  return metric < 0 ? NULL : theirs[metric];
}

static const char *metric_of_unit(const LntMetrics *metrics, Unit unit) {
  return unit == UNIT_SECONDS ? metrics->cpu : unit == UNIT_BYTES ? metrics->size : metrics->count;
}

static void take_first_version(Row *row, gpointer versions) {
  g_hash_table_insert(versions, (gpointer)g_intern_string(row_text(row, 0)),
                      (gpointer)g_intern_string(row_text(row, 1)));
}

typedef struct {
  const LntMetrics *metrics;
  GHashTable *first_versions; // of each case
  GHashTable *by_name;
  cJSON *list;
} Tests;

// A changed workload is a new test, or LNT would show the change as a regression.
static cJSON *find_test(Tests *tests, const Point *point, gboolean is_apart) {
  g_autoptr(GString) name = g_string_new(point->case_name);
  if (g_hash_table_lookup(tests->first_versions, point->case_name) != point->case_version)
    g_string_append_printf(name, "@%.8s", point->case_version);
  if (is_apart)
    g_string_append_printf(name, ":%s", point->metric);
  cJSON *test = g_hash_table_lookup(tests->by_name, name->str);
  if (!test) {
    test = json_append_object(tests->list);
    json_add_text(test, "name", name->str);
    g_hash_table_insert(tests->by_name, g_strdup(name->str), test);
  }
  return test;
}

static void add_point(Tests *tests, const Point *point) {
  const LntMetrics *metrics = tests->metrics;
  const char *own = own_metric(metrics, point);
  const char *metric = own ? own : metric_of_unit(metrics, point->unit);
  gboolean has_failed = point->verdict == VERDICT_FAILED;
  if (!metric || !(isfinite(point->value) || (has_failed && metrics->status)))
    return;
  cJSON *test = find_test(tests, point, !own);
  if (!json_get(test, metric))
    json_add_number(test, metric, point->value);
  if (!metrics->status)
    return;
  has_failed |= json_count(test, metrics->status) == LNT_FAIL;
  cJSON_DeleteItemFromObjectCaseSensitive(test, metrics->status);
  json_add_number(test, metrics->status, has_failed ? LNT_FAIL : LNT_PASS);
}

static void add_time(cJSON *object, const char *key, gint64 seconds) {
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(seconds);
  g_autofree char *text = time ? g_date_time_format(time, "%Y-%m-%dT%H:%M:%S") : NULL;
  json_add_text(object, key, text);
}

// LNT sorts by groups of digits, so 500001-2 comes between 500001 and 500002.
static void add_run(cJSON *json, const Run *run, gint64 copy) {
  g_autofree char *order =
      copy == 1 ? g_strdup_printf("%ld", run->order) : g_strdup_printf("%ld-%ld", run->order, copy);
  json_add_text(json, "llvm_project_revision", order);
  add_time(json, "start_time", run->started);
  add_time(json, "end_time", run->ended);
  json_add_text(json, "git_sha", run->revision);
  json_add_text(json, "toolchain", run->toolchain);
  json_add_text(json, "subject", run->subject);
  json_add_text(json, "host", run->host);
  json_add_text(json, "ltowatch_run", run->uuid);
}

cJSON *lnt_report(Store *store, const Run *run, const char *machine, gint64 copy,
                  const LntMetrics *metrics, GError **error) {
  g_autoptr(GHashTable) first_versions = g_hash_table_new(NULL, NULL);
  if (!store_query(store, "SELECT case_name, case_version, min(id) FROM series GROUP BY case_name",
                   NULL, take_first_version, first_versions, error))
    return NULL;
  cJSON *report = cJSON_CreateObject();
  json_add_text(report, "format_version", "2");
  // Nothing but the name: LNT refuses a machine whose fields change, and hosts do.
  json_add_text(cJSON_AddObjectToObject(report, "machine"), "name", machine);
  add_run(cJSON_AddObjectToObject(report, "run"), run, copy);
  g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Tests tests = {metrics, first_versions, by_name, cJSON_AddArrayToObject(report, "tests")};
  gboolean wants_anchored = is_anchored(run);
  for (guint i = 0; i < run->points->len; i++) {
    const Point *point = &g_array_index(run->points, Point, i);
    if (point->anchor || !wants_anchored)
      add_point(&tests, point);
  }
  return report;
}
