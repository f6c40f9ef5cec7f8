// The SQLite file that holds all that was found. Its tables are in schema/, and each has a module
// beside this one. Only the coordinating process opens it. Enumerations are kept by name, so that
// their order may change.
#pragma once

#include <glib.h>
#include <sqlite3.h>

typedef struct Store Store;

// Makes the file if need be, migrates an older format, and refuses a newer format by name.
Store *store_open(const char *path, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

// One parameter of a statement. A NULL text and a NAN become SQL's NULL.
typedef struct {
  int type;
  const char *text;
  double real;
  gint64 integer;
} Parameter;

#define SQL_TEXT(value) {SQLITE_TEXT, .text = (value)}
#define SQL_REAL(value) {SQLITE_FLOAT, .real = (value)}
#define SQL_INTEGER(value) {SQLITE_INTEGER, .integer = (value)}
#define PARAMETERS(...) ((const Parameter[]){__VA_ARGS__, {0}})

typedef sqlite3_stmt Row;
typedef void RowFunction(Row *row, gpointer data);

// Runs one statement, calling `each` for every row. `sql` must be a literal, since the prepared
// statement is kept under its address. `parameters` may be NULL.
gboolean store_query(Store *store, const char *sql, const Parameter *parameters, RowFunction *each,
                     gpointer data, GError **error);
gboolean store_execute(Store *store, const char *sql, const Parameter *parameters, GError **error);
// The first column of the last row, such as an INSERT's `RETURNING id`; 0 where there is no row.
gboolean store_query_integer(Store *store, const char *sql, const Parameter *parameters,
                             gint64 *integer, GError **error);
// SQL's NULL gives NULL and NAN.
const char *row_text(Row *row, int column);
double row_real(Row *row, int column);
gint64 row_integer(Row *row, int column);

// A transaction holds the write lock, and rolls back when it is freed uncommitted. They nest.
typedef struct Transaction Transaction;

Transaction *store_begin(Store *store, GError **error);
gboolean transaction_commit(Transaction *transaction, GError **error);
void transaction_free(Transaction *transaction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transaction, transaction_free)
