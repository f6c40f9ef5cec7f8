// Writes the same sentences and tables either to the terminal or as Markdown.
#pragma once

#include "results/support/table.h"

typedef struct {
  GString *markdown; // NULL: plain text on standard output
  gboolean has_text;
  GPtrArray *kept; // what page_code() and page_prose() have returned
} Page;

void page_clear(Page *page);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, page_clear)

// Text that is not ours, such as a symbol or a commit's subject, made safe to put in a paragraph.
// It lasts as long as the page.
const char *page_code(Page *page, const char *text);
G_GNUC_PRINTF(2, 3) void page_paragraph(Page *page, const char *format, ...);
// The same for one of our own sentences that has other people's text somewhere in it.
const char *page_prose(Page *page, const char *text);
// Such a sentence as a paragraph.
void page_plain(Page *page, const char *text);
void page_table(Page *page, const Table *table);
