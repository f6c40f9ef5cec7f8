#include "results/store/comparisons.h"

#include "results/support/error.h"

#include <math.h>

gboolean store_add_comparison(Store *store, Comparison *comparison, const char *reuse_key,
                              GError **error) {
  g_autoptr(cJSON) json = comparison_to_json(comparison);
  g_autofree char *text = json_to_text(json);
  return store_query_integer(
      store,
      "INSERT INTO comparisons (reuse_key, recorded_at, json) VALUES (?, unixepoch(), ?) "
      "RETURNING id",
      PARAMETERS(SQL_TEXT(reuse_key), SQL_TEXT(text)), &comparison->id, error);
}

static void copy_text(Row *row, gpointer text) {
  *(char **)text = g_strdup(row_text(row, 0));
}

Comparison *store_get_comparison(Store *store, gint64 id, GError **error) {
  g_autofree char *text = NULL;
  if (!store_query(store, "SELECT json FROM comparisons WHERE id = ?", PARAMETERS(SQL_INTEGER(id)),
                   copy_text, &text, error))
    return NULL;
  if (!text)
    return FAIL_NULL(error, ERROR_FAILED, "the store has no comparison %ld", id);
  g_autoptr(cJSON) json = json_parse(text, "a comparison in the store", error);
  Comparison *comparison = json ? comparison_from_json(json, error) : NULL;
  if (comparison)
    comparison->id = id;
  return comparison;
}

gboolean store_find_comparison(Store *store, const char *reuse_key, gint64 *id, GError **error) {
  return store_query_integer(store, "SELECT max(id) FROM comparisons WHERE reuse_key = ?",
                             PARAMETERS(SQL_TEXT(reuse_key)), id, error);
}

// The weight is capped at about ten comparisons' worth, so that a host that turns busy is followed.
// One comparison counts for twice the known spread at most, or a stray pair would slow the next
// ten.
gboolean store_add_noise(Store *store, const char *host, Method method, double noise,
                         double freedom, GError **error) {
  return store_execute(
      store,
      "INSERT INTO host_noise VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET "
      "variance = (variance * weight + min(?3, 4 * max(variance, 1e-5)) * ?4) / (weight + ?4), "
      "weight = min(weight + ?4, 40)",
      PARAMETERS(SQL_TEXT(host), SQL_TEXT(method_name(method)), SQL_REAL(noise * noise),
                 SQL_REAL(freedom)),
      error);
}

static void add_noise(Row *row, gpointer hosts) {
  cJSON *host = json_get(hosts, row_text(row, 0));
  host = host ? host : cJSON_AddObjectToObject(hosts, row_text(row, 0));
  json_add_number(host, row_text(row, 1), sqrt(row_real(row, 2)));
}

cJSON *store_get_noise(Store *store, GError **error) {
  g_autoptr(cJSON) hosts = cJSON_CreateObject();
  // A bot may get a new machine every night: only the latest can come up again.
  if (!store_query(store,
                   "SELECT host, method, variance FROM host_noise WHERE weight >= 8 "
                   "ORDER BY rowid DESC LIMIT 200",
                   NULL, add_noise, hosts, error))
    return NULL;
  return g_steal_pointer(&hosts);
}
