#include "results/store/outbox.h"

#include "results/support/order.h"

static int compare_by_order(gconstpointer a, gconstpointer b) {
  const Run *first = *(Run *const *)a, *second = *(Run *const *)b;
  return COMPARE(first->order, second->order);
}

static void take_id(Row *row, gpointer ids) {
  g_hash_table_add(ids, GSIZE_TO_POINTER(row_integer(row, 0)));
}

GPtrArray *outbox_owed(Store *store, const char *target, GError **error) {
  g_autoptr(GHashTable) delivered = g_hash_table_new(NULL, NULL);
  if (!store_query(store, "SELECT run FROM outbox WHERE target = ? AND is_delivered",
                   PARAMETERS(SQL_TEXT(target)), take_id, delivered, error))
    return NULL;
  g_autoptr(GPtrArray) runs = runs_list(store, error);
  if (!runs)
    return NULL;
  GPtrArray *owed = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
  for (guint i = 0; i < runs->len; i++) {
    const Run *run = runs->pdata[i];
    if (run->outcome == RUN_MEASURED &&
        !g_hash_table_contains(delivered, GSIZE_TO_POINTER(run->id)))
      g_ptr_array_add(owed, g_steal_pointer(&runs->pdata[i]));
  }
  g_ptr_array_sort(owed, compare_by_order);
  return owed;
}

gboolean outbox_knows(Store *store, const char *target, gboolean *is_known, GError **error) {
  gint64 found;
  gboolean is_read = store_query_integer(store, "SELECT 1 FROM outbox WHERE target = ? LIMIT 1",
                                         PARAMETERS(SQL_TEXT(target)), &found, error);
  *is_known = found != 0;
  return is_read;
}

gboolean outbox_mark_delivered(Store *store, const char *target, const Run *run, GError **error) {
  return store_execute(
      store,
      "INSERT INTO outbox VALUES (?, ?, NULL, 1, 1) ON CONFLICT DO UPDATE SET is_delivered = 1",
      PARAMETERS(SQL_TEXT(target), SQL_INTEGER(run->id)), error);
}

gboolean outbox_find_claim(Store *store, const Run *run, Claim *claim, GError **error) {
  if (!store_query_integer(store, "SELECT copy FROM outbox WHERE target = ? AND run = ?",
                           PARAMETERS(SQL_TEXT(claim->target), SQL_INTEGER(run->id)), &claim->copy,
                           error))
    return FALSE;
  claim->is_old = claim->copy > 0;
  return claim->is_old ||
         store_query_integer(
             store, "SELECT coalesce(max(copy), 0) + 1 FROM outbox WHERE target = ? AND slot = ?",
             PARAMETERS(SQL_TEXT(claim->target), SQL_TEXT(claim->slot)), &claim->copy, error);
}

gboolean outbox_claim(Store *store, const Run *run, const Claim *claim, GError **error) {
  return store_execute(store, "REPLACE INTO outbox VALUES (?, ?, ?, ?, 0)",
                       PARAMETERS(SQL_TEXT(claim->target), SQL_INTEGER(run->id),
                                  SQL_TEXT(claim->slot), SQL_INTEGER(claim->copy)),
                       error);
}

gboolean outbox_withdraw(Store *store, const char *target, const Run *run, GError **error) {
  return store_execute(store, "DELETE FROM outbox WHERE target = ? AND run = ?",
                       PARAMETERS(SQL_TEXT(target), SQL_INTEGER(run->id)), error);
}

static void take_upload(Row *row, gpointer uploads) {
  cJSON *upload = json_append_object(uploads);
  json_add_text(upload, "target", row_text(row, 0));
  json_add_text(upload, "slot", row_text(row, 1));
  json_add_number(upload, "copy", row_real(row, 2));
  cJSON_AddBoolToObject(upload, "is_delivered", row_integer(row, 3) != 0);
}

gboolean outbox_export(Store *store, const Run *run, cJSON *run_json, GError **error) {
  return store_query(store,
                     "SELECT target, slot, copy, is_delivered FROM outbox WHERE run = ? ORDER BY 1",
                     PARAMETERS(SQL_INTEGER(run->id)), take_upload,
                     cJSON_AddArrayToObject(run_json, "uploads"), error);
}

gboolean outbox_import(Store *store, const Run *run, const cJSON *run_json, GError **error) {
  const cJSON *upload;
  cJSON_ArrayForEach (upload, json_get(run_json, "uploads"))
    if (json_text(upload, "target") &&
        !store_execute(
            store,
            "INSERT INTO outbox SELECT ?, id, ?, ?, ? FROM runs WHERE uuid = ?"
            " ON CONFLICT DO UPDATE SET is_delivered = is_delivered OR excluded.is_delivered",
            PARAMETERS(SQL_TEXT(json_text(upload, "target")), SQL_TEXT(json_text(upload, "slot")),
                       SQL_INTEGER(MAX(json_count(upload, "copy"), 1)),
                       SQL_INTEGER(json_flag(upload, "is_delivered")), SQL_TEXT(run->uuid)),
            error))
      return FALSE;
  return TRUE;
}
