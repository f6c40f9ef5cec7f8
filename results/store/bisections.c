#include "results/store/bisections.h"

gboolean bisections_add(Store *store, const Bisection *bisection, GError **error) {
  g_autoptr(cJSON) json = bisection_to_json(bisection);
  g_autofree char *record = json_to_text(json);
  return store_execute(store, "INSERT INTO bisections (record) VALUES (?)",
                       PARAMETERS(SQL_TEXT(record)), error);
}

static void read_name(Row *row, gpointer names) {
  g_ptr_array_add(names, g_strdup(row_text(row, 0)));
}

GPtrArray *bisections_list_baselines(Store *store, const char *case_name, const char *metric,
                                     GError **error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  if (!store_query(store,
                   "SELECT record ->> 'old' AS name FROM bisections "
                   "WHERE record ->> 'case' = ? AND record ->> 'metric' = ? "
                   "  AND record ->> 'find' = 'regression' AND name NOT NULL "
                   "  AND record ->> 'verdict' IN ('found', 'range', 'drift') "
                   "GROUP BY name ORDER BY max(id) DESC",
                   PARAMETERS(SQL_TEXT(case_name), SQL_TEXT(metric)), read_name, names, error))
    return nullptr;
  return g_steal_pointer(&names);
}

static void read_attempt(Row *row, gpointer attempt) {
  *(Attempt *)attempt = (Attempt){row_integer(row, 0), row_integer(row, 1)};
}

gboolean attempt_begin(Store *store, const char *question, gint64 today, Attempt *attempt,
                       GError **error) {
  return store_query(store,
                     "INSERT INTO bisection_attempts VALUES (?1, ?2, 0, FALSE) "
                     "ON CONFLICT (question) DO UPDATE SET is_finished = FALSE, "
                     "  retries = iif(is_finished AND day != ?2, 0, retries), "
                     "  day = iif(is_finished, ?2, day) "
                     "RETURNING day, retries",
                     PARAMETERS(SQL_TEXT(question), SQL_INTEGER(today)), read_attempt, attempt,
                     error);
}

gboolean attempt_finish(Store *store, const char *question, gboolean has_answer, GError **error) {
  return store_execute(store,
                       "UPDATE bisection_attempts SET is_finished = TRUE, retries = retries + ? "
                       "WHERE question = ?",
                       PARAMETERS(SQL_INTEGER(!has_answer), SQL_TEXT(question)), error);
}

static void read_explanation(Row *row, gpointer explanation) {
  g_autoptr(cJSON) json = json_parse(row_text(row, 0), "an explanation", NULL);
  *(Explanation **)explanation = explanation_from_json(json);
}

gboolean attempt_read_explanation(Store *store, const Attempt *attempt, const char *sides,
                                  Explanation **explanation, GError **error) {
  *explanation = NULL;
  return store_query(store, "SELECT record FROM bisection_explanations WHERE sides = ? AND day = ?",
                     PARAMETERS(SQL_TEXT(sides), SQL_INTEGER(attempt->day)), read_explanation,
                     explanation, error);
}

gboolean attempt_keep_explanation(Store *store, const Attempt *attempt, const char *sides,
                                  const Explanation *explanation, GError **error) {
  g_autoptr(cJSON) json = explanation_to_json(explanation);
  g_autofree char *record = json_to_text(json);
  return store_execute(store, "REPLACE INTO bisection_explanations VALUES (?, ?, ?)",
                       PARAMETERS(SQL_TEXT(sides), SQL_INTEGER(attempt->day), SQL_TEXT(record)),
                       error);
}
