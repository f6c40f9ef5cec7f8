#include "results/report/page.h"

#include "results/support/text.h"

#include <stdio.h>
#include <string.h>

void page_clear(Page *page) {
  g_clear_pointer(&page->kept, g_ptr_array_unref);
}

static const char *keep(Page *page, char *text) {
  if (!page->kept)
    page->kept = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(page->kept, text);
  return text;
}

const char *page_code(Page *page, const char *text) {
  return keep(page, page->markdown ? markdown_code(text) : text_printable(text));
}

static void start_block(Page *page) {
  if (page->markdown && page->markdown->len > 0)
    g_string_append_c(page->markdown, '\n');
  else if (!page->markdown && page->has_text)
    putchar('\n');
  page->has_text = TRUE;
}

void page_paragraph(Page *page, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  start_block(page);
  if (page->markdown)
    g_string_append_printf(page->markdown, "%s\n", text);
  else
    puts(text);
}

// A backslash would not stop `@name` from notifying that person; only a code span does.
const char *page_prose(Page *page, const char *text) {
  g_autofree char *line = text_printable(text);
  g_auto(GStrv) words = g_strsplit(line, " ", -1);
  for (char **word = words; page->markdown && *word; word++)
    if (strpbrk(*word, "\\`*_[]<>&#@~$|") || strstr(*word, "://")) {
      g_autofree char *plain = *word;
      *word = markdown_code(plain);
    }
  return keep(page, g_strjoinv(" ", words));
}

void page_plain(Page *page, const char *text) {
  page_paragraph(page, "%s", page_prose(page, text));
}

void page_table(Page *page, const Table *table) {
  start_block(page);
  if (page->markdown)
    table_append_markdown(table, page->markdown);
  else
    table_print(table);
}
