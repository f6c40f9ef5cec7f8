#include "results/store/unfinished_series.h"

static void read_uuid(Row *row, gpointer uuid) {
  *(char **)uuid = g_strdup(row_text(row, 0));
}

char *unfinished_series_begin(Store *store, const char *key, GError **error) {
  g_autofree char *new_uuid = g_uuid_string_random();
  g_autofree char *uuid = nullptr;
  return store_query(store,
                     "INSERT INTO unfinished_series VALUES (?, ?)"
                     " ON CONFLICT (key) DO UPDATE SET uuid = uuid RETURNING uuid",
                     PARAMETERS(SQL_TEXT(key), SQL_TEXT(new_uuid)), read_uuid, &uuid, error)
             ? g_steal_pointer(&uuid)
             : nullptr;
}

bool unfinished_series_remove(Store *store, const char *uuid, GError **error) {
  return store_execute(store, "DELETE FROM unfinished_series WHERE uuid = ?",
                       PARAMETERS(SQL_TEXT(uuid)), error);
}
