#include "results/store/notices.h"

gboolean notices_queue(Store *store, const Notice *notice, GError **error) {
  return store_execute(store,
                       "INSERT INTO notices (target, marker, thread, title, body, closes, queued)"
                       " VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                       PARAMETERS(SQL_TEXT(notice->target), SQL_TEXT(notice->marker),
                                  SQL_TEXT(notice->thread), SQL_TEXT(notice->title),
                                  SQL_TEXT(notice->body), SQL_INTEGER(notice->closes),
                                  SQL_INTEGER(notice->queued)),
                       error);
}

static void notice_free(gpointer data) {
  Notice *notice = data;
  g_free(notice->target);
  g_free(notice->marker);
  g_free(notice->thread);
  g_free(notice->title);
  g_free(notice->body);
  g_free(notice);
}

static void take_notice(Row *row, gpointer notices) {
  Notice *notice = g_new(Notice, 1);
  *notice = (Notice){.target = g_strdup(row_text(row, 0)),
                     .marker = g_strdup(row_text(row, 1)),
                     .thread = g_strdup(row_text(row, 2)),
                     .title = g_strdup(row_text(row, 3)),
                     .body = g_strdup(row_text(row, 4)),
                     .closes = row_integer(row, 5) != 0,
                     .queued = row_integer(row, 6)};
  g_ptr_array_add(notices, notice);
}

GPtrArray *notices_owed(Store *store, const char *target, GError **error) {
  g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(notice_free);
  if (!store_query(store,
                   "SELECT target, marker, thread, title, body, closes, queued FROM notices"
                   " WHERE target = ? AND NOT is_delivered ORDER BY id",
                   PARAMETERS(SQL_TEXT(target)), take_notice, notices, error))
    return NULL;
  return g_steal_pointer(&notices);
}

gboolean notices_mark_delivered(Store *store, const Notice *notice, gint64 issue, GError **error) {
  return store_execute(
      store, "UPDATE notices SET is_delivered = 1, issue = ? WHERE target = ? AND marker = ?",
      PARAMETERS(SQL_INTEGER(issue), SQL_TEXT(notice->target), SQL_TEXT(notice->marker)), error);
}

gboolean notices_thread_issue(Store *store, const Notice *notice, gint64 *issue, GError **error) {
  return store_query_integer(
      store, "SELECT issue FROM notices WHERE target = ? AND thread = ? AND issue ORDER BY id",
      PARAMETERS(SQL_TEXT(notice->target), SQL_TEXT(notice->thread)), issue, error);
}
