#include "results/support/table.h"

#include "results/support/text.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct Table {
  guint columns;
  gboolean *right;
  GPtrArray *cells; // row by row, the headings first
  GArray *tints;
};

Table *table_new(const char *const *headings) {
  Table *table = g_new(Table, 1);
  table->columns = g_strv_length((char **)headings);
  table->right = g_new(gboolean, table->columns);
  table->cells = g_ptr_array_new_with_free_func(g_free);
  table->tints = g_array_new(FALSE, TRUE, sizeof(Tint));
  g_array_set_size(table->tints, 1);
  for (guint i = 0; i < table->columns; i++) {
    table->right[i] = *headings[i] == '>';
    g_ptr_array_add(table->cells, g_strdup(headings[i] + table->right[i]));
  }
  return table;
}

void table_free(Table *table) {
  if (!table)
    return;
  g_free(table->right);
  g_ptr_array_unref(table->cells);
  g_array_unref(table->tints);
  g_free(table);
}

void table_add(Table *table, Tint tint, const char *const *cells) {
  g_array_append_val(table->tints, tint);
  for (guint i = 0; i < table->columns; i++)
    g_ptr_array_add(table->cells, text_printable(*cells ? *cells++ : ""));
}

static const char *cell_at(const Table *table, guint row, guint column) {
  return table->cells->pdata[row * table->columns + column];
}

void table_print(const Table *table) {
  const char *no_color = g_getenv("NO_COLOR");
  gboolean coloured = isatty(STDOUT_FILENO) && !(no_color && *no_color);
  g_autofree glong *widths = g_new0(glong, table->columns);
  for (guint row = 0; row < table->tints->len; row++)
    for (guint i = 0; i < table->columns; i++)
      widths[i] = MAX(widths[i], g_utf8_strlen(cell_at(table, row, i), -1));
  for (guint row = 0; row < table->tints->len; row++) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < table->columns; i++) {
      const char *cell = cell_at(table, row, i);
      int bytes = (int)(widths[i] - g_utf8_strlen(cell, -1) + (glong)strlen(cell));
      g_string_append_printf(line, "%*s  ", table->right[i] ? bytes : -bytes, cell);
    }
    Tint tint = g_array_index(table->tints, Tint, row);
    if (coloured && tint != TINT_NONE)
      printf("\033[%dm%s\033[0m\n", tint == TINT_BAD ? 31 : 32, g_strchomp(line->str));
    else
      puts(g_strchomp(line->str));
  }
}

char *markdown_code(const char *text) {
  g_autofree char *line = text_printable(text);
  g_autoptr(GString) fence = g_string_new("`");
  while (strstr(line, fence->str))
    g_string_append_c(fence, '`');
  const char *pad = fence->len > 1 ? " " : "";
  return g_strconcat(fence->str, pad, line, pad, fence->str, NULL);
}

static void append_markdown_cell(GString *markdown, const char *cell) {
  gboolean has_markup = strpbrk(cell, "\\`*_[]<>&#@~:$|") != NULL;
  g_autofree char *safe = has_markup ? markdown_code(cell) : g_strdup(cell);
  g_autoptr(GString) text = g_string_new(safe);
  g_string_replace(text, "|", "\\|", 0);
  g_string_append_printf(markdown, "| %s ", text->str);
}

void table_append_markdown(const Table *table, GString *markdown) {
  for (guint row = 0; row < table->tints->len; row++) {
    for (guint i = 0; i < table->columns; i++)
      append_markdown_cell(markdown, cell_at(table, row, i));
    g_string_append(markdown, "|\n");
    for (guint i = 0; row == 0 && i < table->columns; i++)
      g_string_append_printf(markdown, "|%s%s", table->right[i] ? "--:" : "---",
                             i + 1 == table->columns ? "|\n" : "");
  }
}
