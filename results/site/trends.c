#include "results/site/trends.h"

#include "results/support/order.h"

#include <math.h>
#include <stdio.h>

static void line_free(gpointer data) {
  Line *line = data;
  g_array_unref(line->dots);
  g_array_unref(line->eras);
  g_free(line);
}

static void case_free(gpointer data) {
  CaseTrend *trend = data;
  g_ptr_array_unref(trend->lines);
  g_free(trend);
}

void trends_free(Trends *trends) {
  if (!trends)
    return;
  g_clear_pointer(&trends->runs, g_ptr_array_unref);
  g_ptr_array_unref(trends->cases);
  g_free(trends);
}

// The sort is stable, so runs of one commit stay in the order added.
static int compare_runs(gconstpointer a, gconstpointer b) {
  const Run *first = *(Run *const *)a, *second = *(Run *const *)b;
  int by_branch = strcmp(first->branch, second->branch);
  return by_branch ? by_branch : COMPARE(first->order, second->order);
}

static int compare_cases(gconstpointer a, gconstpointer b) {
  const CaseTrend *first = *(CaseTrend *const *)a, *second = *(CaseTrend *const *)b;
  int by_branch = strcmp(first->branch, second->branch);
  return by_branch ? by_branch : strcmp(first->name, second->name);
}

static int compare_lines(gconstpointer a, gconstpointer b) {
  const Line *first = *(Line *const *)a, *second = *(Line *const *)b;
  if (first->unit != second->unit)
    return COMPARE(first->unit, second->unit);
  int by_metric = strcmp(first->metric, second->metric);
  return by_metric ? by_metric : second->is_paired - first->is_paired;
}

static CaseTrend *find_case(Trends *trends, GHashTable *of_branch, const Run *run,
                            const Point *point) {
  CaseTrend *trend = g_hash_table_lookup(of_branch, point->case_name);
  if (!trend) {
    trend = g_new(CaseTrend, 1);
    *trend = (CaseTrend){run->branch, point->case_name, g_ptr_array_new_with_free_func(line_free)};
    g_ptr_array_add(trends->cases, trend);
    g_hash_table_insert(of_branch, (gpointer)point->case_name, trend);
  }
  return trend;
}

static Line *find_line(CaseTrend *trend, const Point *point) {
  gboolean is_paired = point->anchor != NULL;
  for (guint i = 0; i < trend->lines->len; i++) {
    Line *line = trend->lines->pdata[i];
    if (line->metric == point->metric && line->is_paired == is_paired)
      return line;
  }
  Line *line = g_new(Line, 1);
  *line = (Line){point->metric, point->unit, is_paired, g_array_new(FALSE, FALSE, sizeof(Dot)),
                 g_array_new(FALSE, FALSE, sizeof(Era))};
  g_ptr_array_add(trend->lines, line);
  return line;
}

static gboolean continues_era(const Line *line, const Point *point) {
  if (line->eras->len == 0)
    return FALSE;
  const Era *era = &g_array_index(line->eras, Era, line->eras->len - 1);
  return era->case_version == point->case_version && era->anchor == point->anchor &&
         (isnan(point->anchor_value) || era->anchor_value == point->anchor_value);
}

static void add_dot(Line *line, const Run *run, const Point *point) {
  if (!continues_era(line, point)) {
    Era era = {line->dots->len, point->case_version, point->anchor, point->anchor_value};
    g_array_append_val(line->eras, era);
  }
  Dot dot = {run, point->value, point->low * point->anchor_value,
             point->high * point->anchor_value};
  g_array_append_val(line->dots, dot);
}

static gboolean add_run(Trends *trends, GHashTable *of_branch, const RecordView *view,
                        const Run *run, GError **error) {
  // A copy takes the points, so that only one run's are in memory.
  g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(Point));
  Run copy = *run;
  copy.points = points;
  if (!record_view_read_points(view, &copy, error))
    return FALSE;
  for (guint i = 0; i < points->len; i++) {
    const Point *point = &g_array_index(points, Point, i);
    if (isfinite(point->value) || point->verdict == VERDICT_FAILED)
      add_dot(find_line(find_case(trends, of_branch, run, point), point), run, point);
  }
  return TRUE;
}

// Takes the branch whose runs end at `*end`, and moves that to their start.
static gboolean add_branch(Trends *trends, const RecordView *view, guint *end, guint depth,
                           GError **error) {
  Run **runs = (Run **)trends->runs->pdata;
  guint start = *end, first = *end;
  for (guint measured = 0;
       start > 0 && g_str_equal(runs[start - 1]->branch, runs[*end - 1]->branch);)
    if (runs[--start]->outcome == RUN_MEASURED && measured++ < depth)
      first = start;
  g_autoptr(GHashTable) of_branch = g_hash_table_new(NULL, NULL);
  for (guint i = first; i < *end; i++)
    if (!add_run(trends, of_branch, view, runs[i], error))
      return FALSE;
  *end = start;
  return TRUE;
}

Trends *trends_read(const RecordView *view, guint depth, GError **error) {
  g_autoptr(Trends) trends = g_new(Trends, 1);
  *trends = (Trends){record_view_list_runs(view, error), g_ptr_array_new_with_free_func(case_free)};
  if (!trends->runs)
    return NULL;
  g_ptr_array_sort(trends->runs, compare_runs);
  for (guint end = trends->runs->len; end > 0;)
    if (!add_branch(trends, view, &end, depth, error))
      return NULL;
  g_ptr_array_sort(trends->cases, compare_cases);
  for (guint i = 0; i < trends->cases->len; i++)
    g_ptr_array_sort(((CaseTrend *)trends->cases->pdata[i])->lines, compare_lines);
  return g_steal_pointer(&trends);
}

gboolean trend_line_is_main(const CaseTrend *trend, guint index) {
  Line *const *lines = (Line *const *)trend->lines->pdata;
  return index == 0 || lines[index - 1]->metric != lines[index]->metric;
}

// Small numbers are kept to a millionth and large ones whole, so that all print as integers: five
// years are millions of numbers, and printf's floating point would take longer than all the rest.
static void append_number(GString *text, double number) {
  gboolean has_fraction = fabs(number) < 1e6 && number != round(number);
  char digits[32] = "null,";
  if (fabs(number) < 1e18)
    snprintf(digits, sizeof digits, has_fraction ? "%llde-6," : "%lld,",
             llround(has_fraction ? number * 1e6 : number));
  g_string_append(text, digits);
}

typedef enum { COLUMN_RUNS, COLUMN_VALUES, COLUMN_LOWS, COLUMN_HIGHS } Column;

static void add_column(cJSON *json, const char *key, const Line *line, guint first, Column column) {
  g_autoptr(GString) text = g_string_new("[");
  for (guint i = first; i < line->dots->len; i++) {
    const Dot *dot = &g_array_index(line->dots, Dot, i);
    const double numbers[] = {dot->run->id, dot->value, dot->low, dot->high};
    append_number(text, numbers[column]);
  }
  text->str[text->len - 1] = ']';
  cJSON_AddRawToObject(json, key, text->str);
}

static void add_eras(cJSON *eras, const Line *line, guint first) {
  for (guint i = 0; i < line->eras->len; i++) {
    const Era *era = &g_array_index(line->eras, Era, i);
    if (i + 1 < line->eras->len && era[1].first_dot <= first)
      continue;
    cJSON *json = json_append_object(eras);
    json_add_number(json, "first", MAX(era->first_dot, first) - first);
    json_add_text(json, "version", era->case_version);
    json_add_text(json, "anchor", era->anchor);
    json_add_number(json, "anchor_value", era->anchor_value);
  }
}

cJSON *line_to_json(const Line *line, guint depth) {
  guint first = line->dots->len - MIN(depth, line->dots->len);
  cJSON *json = cJSON_CreateObject();
  json_add_text(json, "metric", line->metric);
  json_add_text(json, "unit", unit_name(line->unit));
  cJSON_AddBoolToObject(json, "paired", line->is_paired);
  add_eras(cJSON_AddArrayToObject(json, "eras"), line, first);
  add_column(json, "runs", line, first, COLUMN_RUNS);
  add_column(json, "values", line, first, COLUMN_VALUES);
  if (line->is_paired) {
    add_column(json, "lows", line, first, COLUMN_LOWS);
    add_column(json, "highs", line, first, COLUMN_HIGHS);
  }
  return json;
}
