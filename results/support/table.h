// The one table renderer: aligned columns for a terminal, or Markdown.
#pragma once

#include <glib.h>

typedef struct Table Table;
typedef enum { TINT_NONE, TINT_BAD, TINT_GOOD } Tint;

// A heading that starts with '>' aligns its column to the right.
Table *table_new(const char *const *headings);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

// Adds a row; cells past the vector's end are empty. Cells are plain text, and are copied.
void table_add(Table *table, Tint tint, const char *const *cells);
// Prints to standard output, tinted on a terminal unless NO_COLOR is set.
void table_print(const Table *table);
// Appends Markdown in which no cell can become markup or mention a person.
void table_append_markdown(const Table *table, GString *markdown);
// One line of plain text as a Markdown code span.
char *markdown_code(const char *text);
