#include "suite/drivers/nightly/summary.h"

#include "results/notify/wording.h"
#include "results/support/table.h"
#include "results/support/text.h"
#include "suite/drivers/nightly/budgets.h"
#include "suite/drivers/nightly/records.h"

#include <math.h>
#include <stdio.h>

enum { LISTED_RECORDS = 4 };

static void print_lines(const char *indent, const char *text) {
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line; line++) {
    g_autofree char *safe = text_printable(*line);
    printf("%s%s\n", indent, safe);
  }
}

static void print_record(const Regression *record) {
  g_autofree char *effect = regression_describe_effect(record);
  g_autofree char *line =
      g_strdup_printf("#%ld %s%s%s", record->id, effect, record->where ? ", in " : "",
                      record->where ? record->where : "");
  print_lines("  ", line);
}

static void print_group(const GPtrArray *group, guint listed) {
  const Regression *largest = group->pdata[0];
  g_autofree char *story = regression_story(largest, text_printable);
  printf("\n%s\n", story);
  for (guint i = 0; i < MIN(group->len, listed); i++)
    print_record(group->pdata[i]);
  if (group->len > listed)
    printf("  and %u smaller\n", group->len - listed);
  if (!regression_is_standing(largest))
    return;
  if (largest->report_path)
    print_lines("  report:    ", largest->report_path);
  if (largest->command)
    print_lines("  reproduce: ", largest->command);
}

void summary_print_records(const GPtrArray *records, guint listed) {
  g_autoptr(GPtrArray) groups = regressions_group(records);
  for (guint i = 0; i < groups->len; i++)
    print_group(groups->pdata[i], listed);
}

static void print_news(const Night *night) {
  g_autoptr(GPtrArray) news = g_ptr_array_new();
  guint standing = 0;
  for (guint i = 0; i < night->records->len; i++) {
    Regression *record = night->records->pdata[i];
    if (regression_is_worth_telling(record))
      g_ptr_array_add(news, record);
    else if (record->kind != REGRESSION_BUDGET)
      standing += regression_is_standing(record);
  }
  summary_print_records(news, LISTED_RECORDS);
  if (standing)
    printf("\nStill standing from earlier nights: %u. `ltowatch accept` lists them.\n", standing);
}

static void print_budgets(const Night *night, gboolean with_news) {
  const char *gap = "\n";
  for (guint i = 0; i < night->budgets->len; i++) {
    const Finding *finding = &g_array_index(night->budgets, Finding, i);
    const Comparison *comparison = finding->comparison;
    const Change *change = finding->change;
    const Regression *record = budgets_find_breach(night, finding);
    if (change->verdict == VERDICT_UNCHANGED ||
        (!with_news && record && regression_is_worth_telling(record)))
      continue;
    printf("%s%s: %s %s is %s%.2fx %s (budget %.2fx)\n", gap,
           change->verdict == VERDICT_REGRESSED ? "Over budget" : "Budget not judged",
           comparison->new.case_name, change->metric, change->is_at_least ? "at least " : "",
           change->ratio, comparison->old.case_name, 1 + change->threshold);
    gap = "";
  }
}

char *summary_describe_change(const Change *change) {
  if (change->unit == UNIT_RULE && isfinite(change->new_value))
    return g_strdup(unit_text(UNIT_RULE, change->new_value).text);
  if (!isfinite(change->ratio) || change->verdict == VERDICT_BROKEN)
    return g_strdup(verdict_name(change->verdict));
  const char *bound = !change->is_at_least ? "" : change->ratio > 1 ? ">" : "<";
  return g_strconcat(bound, text_ratio(change->ratio).text, NULL);
}

static void print_findings(const Night *night) {
  g_autoptr(Table) table = table_new(STRV("case", "metric", "since", ">change", "verdict", "note"));
  guint unchanged = 0;
  for (guint i = 0; i < night->findings->len; i++) {
    const Finding *finding = &g_array_index(night->findings, Finding, i);
    const Change *change = finding->change;
    g_autofree char *since = text_short_name(finding->comparison->old.toolchain);
    g_autofree char *size = summary_describe_change(change);
    if (change->verdict == VERDICT_UNCHANGED)
      unchanged++;
    else
      table_add(table, verdict_tint(change->verdict),
                STRV(finding->comparison->new.case_name, change->metric, since,
                     isfinite(change->ratio) ? size : "", verdict_name(change->verdict),
                     change->note));
  }
  if (unchanged < night->findings->len) {
    putchar('\n');
    table_print(table);
  }
  if (unchanged)
    printf("%u of %u figures unchanged.\n", unchanged, night->findings->len);
}

static void print_baseline(const Night *night) {
  g_autoptr(GPtrArray) alone = g_ptr_array_new();
  for (guint i = 0; i < night->comparisons->len; i++)
    if (!((const Comparison *)night->comparisons->pdata[i])->old.toolchain)
      g_ptr_array_add(alone, night->comparisons->pdata[i]);
  if (alone->len == 0 || night->findings->len > 0)
    return;
  puts("This is the baseline that later nights are compared with.\n");
  comparisons_print(alone);
}

static void print_run(const Run *run) {
  static const char *const phrases[] = {[RUN_MEASURED] = "measured",
                                        [RUN_IDLE] = "no new commit since",
                                        [RUN_UNBUILDABLE] = "nothing new builds after",
                                        [RUN_OUT_OF_TIME] = "out of time at",
                                        [RUN_FAILED] = "could not measure"};
  g_autofree char *label = text_short_name(run->toolchain);
  g_autofree char *line = g_strdup_printf("%s: %s %s %s", run->branch, phrases[run->outcome], label,
                                          run->subject ? run->subject : "");
  print_lines("", g_strchomp(line));
  if (run->note && (run->outcome == RUN_MEASURED || run->outcome == RUN_UNBUILDABLE))
    print_lines("  ", run->note);
}

static void print_branch(const Night *night) {
  for (guint i = 0; i < night->runs->len; i++)
    if (((const Run *)night->runs->pdata[i])->id)
      print_run(night->runs->pdata[i]);
  print_baseline(night);
  print_findings(night);
  print_news(night);
  print_budgets(night, FALSE);
}

static gboolean is_found_tonight(const Night *night, const Regression *record) {
  for (guint i = 0; i < night->findings->len; i++) {
    const Finding *finding = &g_array_index(night->findings, Finding, i);
    if ((finding->change->verdict == VERDICT_REGRESSED && record_matches(record, finding)) ||
        record_matches_failure(record, finding->comparison))
      return TRUE;
  }
  return FALSE;
}

// The records that were notified as unresolved, and have been closed since.
static void print_closed_records(const Night *night) {
  g_autoptr(GPtrArray) closed = g_ptr_array_new();
  for (guint i = 0; i < night->records->len; i++) {
    Regression *record = night->records->pdata[i];
    if (record->announced && regression_is_news(record) && !regression_is_standing(record))
      g_ptr_array_add(closed, record);
  }
  summary_print_records(closed, LISTED_RECORDS);
}

static void print_ladder(const Night *night) {
  summary_print_ladder_table(night);
  print_closed_records(night);
  g_autoptr(GPtrArray) standing = g_ptr_array_new();
  for (guint i = 0; i < night->records->len; i++)
    if (regression_is_standing(night->records->pdata[i]) &&
        is_found_tonight(night, night->records->pdata[i]))
      g_ptr_array_add(standing, night->records->pdata[i]);
  regressions_sort(standing);
  const Finding *newest = &g_array_index(night->findings, Finding, night->findings->len - 1);
  g_autofree char *label = text_short_name(newest->comparison->new.toolchain);
  printf("\nRegressions that %s still has: %u\n", label, standing->len);
  summary_print_records(standing, LISTED_RECORDS);
  print_budgets(night, TRUE);
}

void summary_print(const Night *night, gboolean is_ladder) {
  if (is_ladder && night->findings->len > 0)
    print_ladder(night);
  else if (!is_ladder)
    print_branch(night);
  if (night->is_out_of_time)
    puts("\nThe time budget ran out. The next night carries on from here.");
}
