#include "results/store/store.h"

#include "results/support/error.h"

#include <math.h>

// Once a format is released, a change to schema/ raises this and adds to `migrations`.
#define STORE_FORMAT 2

extern const char store_schema[];

// migrations[N] converts a store of format N to format N + 1.
static const char *const migrations[STORE_FORMAT] = {
    [1] = "ALTER TABLE watches ADD COLUMN baseline_failure_count INTEGER NOT NULL DEFAULT 0;"
          "CREATE TABLE unfinished_series (key TEXT PRIMARY KEY, uuid TEXT NOT NULL);"};

struct Store {
  sqlite3 *database;
  char *path;
  GHashTable *statements; // idle ones, by the address of their SQL
};

struct Transaction {
  Store *store;
  gboolean is_nested, is_open;
};

static gboolean fail(Store *store, GError **error) {
  int code = sqlite3_errcode(store->database);
  gboolean is_damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
  return FAIL(
      error, ERROR_FAILED, "the store %s: %s%s", store->path, sqlite3_errmsg(store->database),
      is_damaged ? "\nRestore it from a backup, or move it away to start an empty one." : "");
}

static gboolean run_script(Store *store, const char *sql, GError **error) {
  return sqlite3_exec(store->database, sql, NULL, NULL, NULL) == SQLITE_OK || fail(store, error);
}

static gboolean read_format(Store *store, gint64 *format, GError **error) {
  if (!store_query_integer(store, "PRAGMA user_version", NULL, format, error))
    return FALSE;
  return *format <= STORE_FORMAT ||
         FAIL(error, ERROR_INPUT,
              "the store %s has format %ld, and this ltowatch reads up to %d: upgrade ltowatch",
              store->path, *format, STORE_FORMAT);
}

// Format 0 is an empty file.
static bool upgrade_schema(Store *store, gint64 format, GError **error) {
  if (format <= 0)
    return run_script(store, store_schema, error);
  for (; format < STORE_FORMAT; format++)
    if (!run_script(store, migrations[format], error))
      return false;
  return true;
}

static gboolean prepare(Store *store, GError **error) {
  gint64 format;
  if (!read_format(store, &format, error))
    return FALSE;
  if (format == STORE_FORMAT)
    return TRUE;
  // Read again under the lock: another process may have made the tables meanwhile.
  g_autoptr(Transaction) transaction = store_begin(store, error);
  if (!transaction || !read_format(store, &format, error))
    return FALSE;
  return format == STORE_FORMAT ||
         (upgrade_schema(store, format, error) &&
          run_script(store, "PRAGMA user_version = " G_STRINGIFY(STORE_FORMAT), error) &&
          transaction_commit(transaction, error));
}

static void statement_free(gpointer statement) {
  sqlite3_finalize(statement);
}

Store *store_open(const char *path, GError **error) {
  g_autoptr(Store) store = g_new(Store, 1);
  *store = (Store){NULL, g_strdup(path), g_hash_table_new_full(NULL, NULL, NULL, statement_free)};
  if (sqlite3_open(path, &store->database) != SQLITE_OK) {
    fail(store, error);
    return NULL;
  }
  sqlite3_busy_timeout(store->database, 60 * 1000);
  if (!run_script(store, "PRAGMA foreign_keys = ON", error) || !prepare(store, error))
    return NULL;
  return g_steal_pointer(&store);
}

void store_close(Store *store) {
  if (!store)
    return;
  g_hash_table_unref(store->statements);
  sqlite3_close(store->database);
  g_free(store->path);
  g_free(store);
}

static void bind(sqlite3_stmt *statement, const Parameter *parameters) {
  for (int i = 0; parameters && parameters[i].type; i++)
    if (parameters[i].type == SQLITE_TEXT)
      sqlite3_bind_text(statement, i + 1, parameters[i].text, -1, SQLITE_STATIC);
    else if (parameters[i].type == SQLITE_FLOAT)
      sqlite3_bind_double(statement, i + 1, parameters[i].real);
    else
      sqlite3_bind_int64(statement, i + 1, parameters[i].integer);
}

gboolean store_query(Store *store, const char *sql, const Parameter *parameters, RowFunction *each,
                     gpointer data, GError **error) {
  sqlite3_stmt *statement = NULL;
  if (!g_hash_table_steal_extended(store->statements, sql, NULL, (gpointer *)&statement) &&
      sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL) != SQLITE_OK)
    return fail(store, error);
  bind(statement, parameters);
  int code;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW)
    if (each)
      each(statement, data);
  gboolean is_done = code == SQLITE_DONE || fail(store, error);
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);
  g_hash_table_insert(store->statements, (gpointer)sql, statement);
  return is_done;
}

gboolean store_execute(Store *store, const char *sql, const Parameter *parameters, GError **error) {
  return store_query(store, sql, parameters, NULL, NULL, error);
}

static void take_integer(Row *row, gpointer integer) {
  *(gint64 *)integer = row_integer(row, 0);
}

gboolean store_query_integer(Store *store, const char *sql, const Parameter *parameters,
                             gint64 *integer, GError **error) {
  *integer = 0;
  return store_query(store, sql, parameters, take_integer, integer, error);
}

const char *row_text(Row *row, int column) {
  return (const char *)sqlite3_column_text(row, column);
}

double row_real(Row *row, int column) {
  return sqlite3_column_type(row, column) == SQLITE_NULL ? NAN : sqlite3_column_double(row, column);
}

gint64 row_integer(Row *row, int column) {
  return sqlite3_column_int64(row, column);
}

Transaction *store_begin(Store *store, GError **error) {
  gboolean is_nested = !sqlite3_get_autocommit(store->database);
  if (!run_script(store, is_nested ? "SAVEPOINT nested" : "BEGIN IMMEDIATE", error))
    return NULL;
  Transaction *transaction = g_new(Transaction, 1);
  *transaction = (Transaction){store, is_nested, TRUE};
  return transaction;
}

gboolean transaction_commit(Transaction *transaction, GError **error) {
  transaction->is_open =
      !run_script(transaction->store, transaction->is_nested ? "RELEASE nested" : "COMMIT", error);
  return !transaction->is_open;
}

void transaction_free(Transaction *transaction) {
  if (transaction && transaction->is_open)
    run_script(transaction->store,
               transaction->is_nested ? "ROLLBACK TO nested; RELEASE nested" : "ROLLBACK", NULL);
  g_free(transaction);
}
