#include "results/bisection.h"
#include "results/support/text.h"

#include <math.h>
#include <stdio.h>

// Subjects, symbols and compilers' words are not ours, so each line is made safe for a terminal.
G_GNUC_PRINTF(1, 2) static void print_line(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *line = text_printable(text);
  puts(line);
}

static char *size_text(double ratio, double low, double high, gboolean is_at_least) {
  if (is_at_least)
    return g_strdup_printf("%s or beyond", text_ratio(ratio).text);
  if (!(low < high))
    return g_strdup(text_ratio(ratio).text);
  return g_strdup_printf("%s (%s to %s)", text_ratio(ratio).text, text_ratio(low).text,
                         text_ratio(high).text);
}

static void print_revision(const char *role, const Revision *revision) {
  g_autofree char *label = revision_label(revision);
  print_line("  %-10s %s", role, label);
}

static void print_revisions(const char *role, const GPtrArray *revisions) {
  for (guint i = 0; i < revisions->len; i++)
    print_revision(i == 0 ? role : "", revisions->pdata[i]);
}

// Rows are sorted by growth, so what a fix took away is in the last.
static const Cost *moved_most(const Step *step, CostKind kind) {
  if (step->ratio > 1)
    return explanation_top(step->explanation, kind);
  const GPtrArray *costs = step->explanation->costs[kind];
  const Cost *last = costs->len ? costs->pdata[costs->len - 1] : NULL;
  return last && last->is_clear && !cost_has_grown(last) ? last : NULL;
}

static void print_place(const char *role, const Step *step, CostKind kind) {
  const Cost *cost = step->explanation ? moved_most(step, kind) : NULL;
  if (cost)
    print_line("  %-10s %s, %c%s", role, cost->name, cost_has_grown(cost) ? '+' : '-',
               kind == COSTS_MEMORY ? text_bytes(fabs(cost->bytes - cost->old_bytes)).text
                                    : text_seconds(fabs(cost->delta_seconds)).text);
}

static void print_startup_and_builds(const Explanation *explanation) {
  g_autofree char *startup = explanation ? startup_cost_describe(&explanation->startup) : nullptr;
  if (startup)
    print_line("  %-10s %s", "Cause", startup);
  if (explanation && explanation->build_difference)
    print_line("  %-10s %s", "Builds", explanation->build_difference);
}

static const char *evidence_text(const Step *step) {
  if (!step->culprit)
    return "no probe can tell these apart";
  if (step->evidence == EVIDENCE_REVERT)
    return "reverted on the new end it goes; applied to the old end it comes";
  return step->culprit->subject ? "measured against its parent"
                                : "measured against the toolchain before it";
}

static const char *get_culprit_role(const Step *step) {
  if (!(step->ratio < 1))
    return "Culprit";
  return step->baseline && !step->is_fixed ? "Improved" : "Fix";
}

// The printf precision that abbreviates commit hashes, and leaves toolchain names whole.
static int get_name_precision(const Bisection *bisection) {
  return bisection->old->subject && bisection->new->subject ? 12 : G_MAXINT;
}

static void print_removed_share(const Bisection *bisection, const Step *step) {
  int precision = get_name_precision(bisection);
  if (step->baseline)
    print_line("  %-10s %.0f%% of the regression since %.*s: %s, %.*s is %s against %.*s",
               "Removes", 100 * step->removed_share, precision, step->baseline,
               step->is_fixed ? "fixed" : "not fixed", precision, step->after,
               text_ratio(step->remaining_ratio).text, precision, step->baseline);
}

static void print_step(const Bisection *bisection, const Step *step) {
  putchar('\n');
  if (step->culprit)
    print_revision(get_culprit_role(step), step->culprit);
  else
    print_revisions("One of", step->candidates);
  if (step->culprit && step->culprit->author)
    print_line("  %-10s %s", "Author", step->culprit->author);
  g_autoptr(GString) size = g_string_new(NULL);
  g_autofree char *ratio = size_text(step->ratio, step->low, step->high, step->is_at_least);
  g_string_append(size, ratio);
  if (bisection->steps->len > 1 && isfinite(step->share))
    g_string_append_printf(size, ", %.0f%% of the change", 100 * step->share);
  if (bisection->steps->len > 1 && step == bisection_largest_step(bisection))
    g_string_append(size, ", the largest step");
  print_line("  %-10s %s", "Size", size->str);
  print_removed_share(bisection, step);
  print_line("  %-10s %s", "Evidence", evidence_text(step));
  print_revisions("Requires", step->required);
  print_revisions("Earlier", step->landings);
  if (step->merge)
    print_revision("Merged by", step->merge);
  print_startup_and_builds(step->explanation);
  print_place("Memory", step, COSTS_MEMORY);
  print_place("Pass", step, COSTS_PASSES);
  print_place("Function", step, COSTS_FUNCTIONS);
  if (step->report_path)
    print_line("  %-10s %s", "Report", step->report_path);
}

static void print_bisection(const Bisection *bisection) {
  g_autofree char *size =
      size_text(bisection->ratio, bisection->low, bisection->high, bisection->is_at_least);
  int digits = get_name_precision(bisection);
  print_line("%s %s, %.*s to %.*s%s%s: %s", bisection->case_name, bisection->metric, digits,
             bisection->old->name, digits, bisection->new->name,
             isnan(bisection->ratio) ? "" : ", ", isnan(bisection->ratio) ? "" : size,
             bisection_verdict_name(bisection->verdict));
  for (guint i = 0; i < bisection->notes->len; i++)
    print_line("  %s", (const char *)bisection->notes->pdata[i]);
  for (guint i = 0; i < bisection->steps->len; i++)
    print_step(bisection, bisection->steps->pdata[i]);
}

void bisections_print(const GPtrArray *bisections) {
  guint builds = 0, runs = 0;
  double seconds = 0;
  for (guint i = 0; i < bisections->len; i++) {
    const Bisection *bisection = bisections->pdata[i];
    print_bisection(bisection);
    putchar('\n');
    builds += bisection->builds;
    runs += bisection->runs;
    seconds += bisection->seconds;
  }
  printf("%s and %s in %s.\n", text_count(builds, "build").text, text_count(runs, "run").text,
         text_seconds(seconds).text);
}
