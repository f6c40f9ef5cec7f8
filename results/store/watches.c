#include "results/store/watches.h"

#include "results/store/runs.h"

#include <math.h>

static void level_free(gpointer data) {
  Level *level = data;
  g_free(level->metric);
  landmark_clear(&level->reference);
  g_free(level);
}

void watch_free(Watch *watch) {
  if (!watch)
    return;
  g_free(watch->branch);
  g_free(watch->case_name);
  g_free(watch->case_version);
  g_free(watch->pin);
  landmark_clear(&watch->anchor);
  landmark_clear(&watch->last);
  g_ptr_array_unref(watch->levels);
  g_free(watch);
}

Level *watch_level(Watch *watch, const char *metric) {
  for (guint i = 0; i < watch->levels->len; i++) {
    Level *level = watch->levels->pdata[i];
    if (g_str_equal(level->metric, metric))
      return level;
  }
  Level *level = g_new(Level, 1);
  *level = (Level){g_strdup(metric), NAN};
  g_ptr_array_add(watch->levels, level);
  return level;
}

static gboolean take_values_of_anchor(Store *store, Watch *watch, GError **error) {
  g_autoptr(Run) run = NULL;
  if (!runs_find_night(store, &(RunFilter){watch->branch, watch->anchor.name, TRUE}, &run, error) ||
      (run && !runs_read_points(store, run, error)))
    return FALSE;
  for (guint i = 0; run && i < run->points->len; i++) {
    const Point *point = &g_array_index(run->points, Point, i);
    if (point->anchor && g_str_equal(point->case_name, watch->case_name) &&
        g_strcmp0(point->case_version, watch->case_version) == 0)
      watch_level(watch, point->metric)->anchor_value = point->value;
  }
  return TRUE;
}

gboolean watch_move_anchor(Store *store, Watch *watch, const Landmark *anchor, GError **error) {
  landmark_copy(&watch->anchor, anchor);
  for (guint i = 0; i < watch->levels->len; i++) {
    Level *level = watch->levels->pdata[i];
    level->anchor_value = NAN;
    if (level->reference.order <= watch->anchor.order)
      landmark_clear(&level->reference);
  }
  return take_values_of_anchor(store, watch, error);
}

void watch_set_version(Watch *watch, const char *case_version) {
  if (g_strcmp0(watch->case_version, case_version) == 0)
    return;
  g_free(watch->case_version);
  watch->case_version = g_strdup(case_version);
  for (guint i = 0; i < watch->levels->len; i++)
    ((Level *)watch->levels->pdata[i])->anchor_value = NAN;
}

static Landmark row_landmark(Row *row, int column) {
  return (Landmark){g_strdup(row_text(row, column)), .order = row_integer(row, column + 1)};
}

static void take_watch(Row *row, gpointer data) {
  Watch *watch = data;
  watch->case_version = g_strdup(row_text(row, 2));
  watch->pin = g_strdup(row_text(row, 3));
  watch->anchor = row_landmark(row, 4);
  watch->last = row_landmark(row, 6);
  watch->baseline_failure_count = row_integer(row, 8);
}

static void take_level(Row *row, gpointer watch) {
  Level *level = watch_level(watch, row_text(row, 2));
  level->anchor_value = row_real(row, 3);
  level->reference = row_landmark(row, 4);
}

Watch *watches_get(Store *store, const char *branch, const char *case_name, GError **error) {
  g_autoptr(Watch) watch = g_new(Watch, 1);
  *watch = (Watch){g_strdup(branch), g_strdup(case_name),
                   .levels = g_ptr_array_new_with_free_func(level_free)};
  const Parameter *key = PARAMETERS(SQL_TEXT(branch), SQL_TEXT(case_name));
  if (!store_query(store, "SELECT * FROM watches WHERE branch = ? AND case_name = ?", key,
                   take_watch, watch, error) ||
      !store_query(store, "SELECT * FROM levels WHERE branch = ? AND case_name = ?", key,
                   take_level, watch, error))
    return NULL;
  return g_steal_pointer(&watch);
}

static gboolean save_level(Store *store, const Watch *watch, const Level *level, GError **error) {
  return store_execute(store, "REPLACE INTO levels VALUES (?, ?, ?, ?, ?, ?)",
                       PARAMETERS(SQL_TEXT(watch->branch), SQL_TEXT(watch->case_name),
                                  SQL_TEXT(level->metric), SQL_REAL(level->anchor_value),
                                  SQL_TEXT(level->reference.name),
                                  SQL_INTEGER(level->reference.order)),
                       error);
}

gboolean watches_save(Store *store, const Watch *watch, GError **error) {
  g_autoptr(Transaction) transaction = store_begin(store, error);
  if (!transaction ||
      !store_execute(store, "REPLACE INTO watches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     PARAMETERS(SQL_TEXT(watch->branch), SQL_TEXT(watch->case_name),
                                SQL_TEXT(watch->case_version), SQL_TEXT(watch->pin),
                                SQL_TEXT(watch->anchor.name), SQL_INTEGER(watch->anchor.order),
                                SQL_TEXT(watch->last.name), SQL_INTEGER(watch->last.order),
                                SQL_INTEGER(watch->baseline_failure_count)),
                     error))
    return FALSE;
  for (guint i = 0; i < watch->levels->len; i++)
    if (!save_level(store, watch, watch->levels->pdata[i], error))
      return FALSE;
  return transaction_commit(transaction, error);
}
