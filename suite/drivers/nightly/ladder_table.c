// The table of a night over toolchains: a row a figure, and a column a toolchain.
#include "suite/drivers/nightly/summary.h"

#include "results/support/table.h"
#include "results/support/text.h"

#include <math.h>
#include <stdio.h>

static char *describe_marked(const Change *change) {
  g_autofree char *size = summary_describe_change(change);
  gboolean is_suspect =
      change->verdict == VERDICT_INCONCLUSIVE && change->ratio > 1 + change->threshold;
  return g_strconcat(change->verdict == VERDICT_REGRESSED ? "! "
                     : is_suspect                         ? "? "
                                                          : "",
                     size, NULL);
}

static guint get_last_index(const Night *night) {
  return g_array_index(night->findings, Finding, night->findings->len - 1).series_index;
}

// A row of the ladder's table: one case and metric, from the first finding of it onwards.
static void add_ladder_row(Table *table, const Night *night, guint first, GHashTable *listed) {
  const Finding *start = &g_array_index(night->findings, Finding, first);
  const char *name = start->comparison->new.case_name, *metric = start->change->metric;
  if (!g_hash_table_add(listed, g_strjoin(" ", name, metric, NULL)))
    return;
  g_auto(GStrv) row = g_new0(char *, get_last_index(night) + 4);
  row[0] = g_strdup(g_hash_table_add(listed, g_strdup(name)) ? name : "");
  row[1] = g_strdup(metric);
  char **cells = row + 2;
  const char *first_toolchain = ((const Run *)night->runs->pdata[0])->toolchain;
  for (guint i = first; i < night->findings->len; i++) {
    const Finding *finding = &g_array_index(night->findings, Finding, i);
    const Change *change = finding->change;
    const ComparisonSide *old = &finding->comparison->old;
    if (!g_str_equal(old->case_name, name) || !g_str_equal(change->metric, metric))
      continue;
    cells[finding->series_index] = describe_marked(change);
    if (!cells[0] && isfinite(change->old_value) &&
        g_str_equal(old->revision ? old->revision : old->toolchain, first_toolchain))
      cells[0] = g_strdup(unit_text(change->unit, change->old_value).text);
  }
  for (guint i = 0; i <= get_last_index(night); i++)
    cells[i] = cells[i] ? cells[i] : g_strdup("-");
  table_add(table, TINT_NONE, CONST_STRV(row));
}

void summary_print_ladder_table(const Night *night) {
  g_autoptr(GPtrArray) headings = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  g_ptr_array_add(headings, g_strdup("case"));
  g_ptr_array_add(headings, g_strdup("metric"));
  for (guint i = 0; i <= get_last_index(night); i++) {
    g_autofree char *label = text_short_name(((Run *)night->runs->pdata[i])->toolchain);
    g_ptr_array_add(headings, g_strconcat(">", label, NULL));
  }
  g_autoptr(Table) table = table_new(CONST_STRV(headings->pdata));
  g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < night->findings->len; i++)
    add_ladder_row(table, night, i, listed);
  table_print(table);
  puts("Each change is from the last column before it that ran.  ! a regression  ? too close to "
       "call");
}
