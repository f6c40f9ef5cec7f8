#include "results/comparison.h"

#include "results/support/table.h"

#include <math.h>
#include <stdio.h>

static char *case_label(const Comparison *comparison) {
  const char *old = comparison->old.case_name, *new = comparison->new.case_name;
  return old && !g_str_equal(old, new) ? g_strdup_printf("%s over %s", new, old) : g_strdup(new);
}

static char *describe_ratio(const Change *change) {
  if (change->unit == UNIT_RULE)
    return g_strdup("");
  if (change->is_at_least && change->ratio < 1)
    return g_strdup_printf("at least %.1f times less", 1 / change->ratio);
  if (change->is_at_least)
    return g_strdup_printf("at least %.1f times", change->ratio);
  return g_strdup(text_ratio(change->ratio).text);
}

static char *describe_interval(const Change *change) {
  if (!(change->low < change->high))
    return g_strdup("");
  if (change->high >= 2)
    return g_strdup_printf("%.2fx to %.2fx", change->low, change->high);
  return g_strdup_printf("%s to %s", text_ratio(change->low).text, text_ratio(change->high).text);
}

static char *describe_verdict(const Change *change) {
  const char *name = verdict_name(change->verdict);
  if (!change->is_budget)
    return g_strdup(name);
  if (change->verdict == VERDICT_UNCHANGED)
    return g_strdup_printf("within its budget of %gx", 1 + change->threshold);
  return g_strdup_printf("%s: its budget is %gx", name, 1 + change->threshold);
}

static char *describe_output(const Comparison *comparison) {
  double old = comparison->old.output_bytes, new = comparison->new.output_bytes;
  if (isnan(new))
    return g_strdup("");
  if (isnan(old))
    return g_strdup(text_bytes(new).text);
  if (old != new)
    return g_strdup_printf("%s, %s", text_bytes(new).text, text_ratio(new / old).text);
  return g_strconcat(text_bytes(new).text, comparison->output_changed ? ", changed" : ", same",
                     NULL);
}

Tint verdict_tint(Verdict verdict) {
  if (verdict == VERDICT_REGRESSED || verdict == VERDICT_FAILED || verdict == VERDICT_BROKEN)
    return TINT_BAD;
  return verdict == VERDICT_IMPROVED ? TINT_GOOD : TINT_NONE;
}

static void add_row(Table *table, gboolean is_paired, const Comparison *comparison, guint index) {
  const Change *change = comparison->changes->pdata[index];
  g_autofree char *label = case_label(comparison);
  g_autofree char *ratio = describe_ratio(change);
  g_autofree char *interval = describe_interval(change);
  g_autofree char *verdict = describe_verdict(change);
  g_autofree char *output = index == 0 ? describe_output(comparison) : g_strdup("");
  Figure old = unit_text(change->unit, change->old_value);
  Figure new = unit_text(change->unit, change->new_value);
  Figure pairs = unit_text(UNIT_COUNT, change->pairs);
  table_add(table, verdict_tint(change->verdict),
            is_paired ? STRV(label, change->metric, old.text, new.text, ratio, interval, pairs.text,
                             verdict, output)
                      : STRV(label, change->metric, new.text, pairs.text, verdict, output));
}

// Notes that several rows share, such as a failure, are said once.
static void add_line(GPtrArray *lines, char *line) {
  g_autofree char *owned = line;
  char *safe = text_printable(owned);
  if (g_ptr_array_find_with_equal_func(lines, safe, g_str_equal, NULL))
    g_free(safe);
  else
    g_ptr_array_add(lines, safe);
}

static void add_notes(GPtrArray *lines, const Comparison *comparison) {
  g_autofree char *label = case_label(comparison);
  for (guint i = 0; i < comparison->changes->len; i++) {
    const Change *change = comparison->changes->pdata[i];
    if (change->note)
      add_line(lines, g_strdup_printf("%s: %s", label, change->note));
  }
}

static void add_bitcode(GPtrArray *lines, const GPtrArray *comparisons, const char *bitcode) {
  g_autoptr(GString) cases = g_string_new(NULL);
  guint count = 0;
  for (guint i = 0; i < comparisons->len; i++) {
    const ComparisonSide *side = &((const Comparison *)comparisons->pdata[i])->new;
    if (g_strcmp0(side->bitcode, bitcode) == 0)
      g_string_append_printf(cases, "%s %s", count++ ? "," : " of", side->case_name);
  }
  add_line(lines,
           g_strdup_printf("Bitcode%s: %s", count < comparisons->len ? cases->str : "", bitcode));
}

static void print_notes(const GPtrArray *comparisons) {
  g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < comparisons->len; i++)
    add_notes(lines, comparisons->pdata[i]);
  for (guint i = 0; i < comparisons->len; i++) {
    const char *bitcode = ((const Comparison *)comparisons->pdata[i])->new.bitcode;
    if (bitcode)
      add_bitcode(lines, comparisons, bitcode);
  }
  for (guint i = 0; i < lines->len; i++)
    printf("%s%s\n", i == 0 ? "\n" : "", (const char *)lines->pdata[i]);
}

void comparisons_print(const GPtrArray *comparisons) {
  gboolean is_paired = FALSE;
  for (guint i = 0; i < comparisons->len; i++)
    is_paired |= ((const Comparison *)comparisons->pdata[i])->old.toolchain != NULL;
  g_autoptr(Table) table =
      table_new(is_paired ? STRV("case", "metric", ">old", ">new", ">change", "interval", ">pairs",
                                 "verdict", "output")
                          : STRV("case", "metric", ">value", ">runs", "verdict", "output"));
  for (guint i = 0; i < comparisons->len; i++) {
    const Comparison *comparison = comparisons->pdata[i];
    for (guint j = 0; j < comparison->changes->len; j++)
      add_row(table, is_paired, comparison, j);
  }
  table_print(table);
  print_notes(comparisons);
}
