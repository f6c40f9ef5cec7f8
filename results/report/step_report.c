#include "results/report/step_report.h"

#include "results/report/explanation_page.h"
#include "results/report/redaction.h"

#include <math.h>
#include <string.h>

// A GitHub issue holds 65,536 characters.
enum { REVISIONS_LISTED = 60, PROBES_LISTED = 80, COMMAND_LETTERS = 2000 };

typedef struct {
  const StepReport *report;
  Page page;
} Writer;

// For text that may hold a path.
static char *screen(const Writer *writer, const char *text) {
  return writer->report->is_redacted ? redact_paths(text) : g_strdup(text);
}

static const char *screened_code(Writer *writer, const char *text) {
  g_autofree char *screened = screen(writer, text);
  return page_code(&writer->page, screened);
}

// A folder's name can have spaces, so a toolchain that is one goes whole.
static char *label(const Writer *writer, const Revision *revision) {
  gboolean is_hidden = writer->report->is_redacted && strchr(revision->name, '/');
  return is_hidden ? g_strdup("<path>") : revision_label(revision);
}

static const char *label_code(Writer *writer, const Revision *revision) {
  g_autofree char *text = label(writer, revision);
  return page_code(&writer->page, text);
}

static char *ratio_with_interval(double ratio, double low, double high) {
  return low < high ? g_strdup_printf("%s (interval %s to %s)", text_ratio(ratio).text,
                                      text_ratio(low).text, text_ratio(high).text)
                    : g_strdup(text_ratio(ratio).text);
}

// Lines of one list, with no blank line between them.
G_GNUC_PRINTF(3, 4) static void item(Writer *writer, const char *title, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_string_append_printf(writer->page.markdown, "- **%s:** ", title);
  g_string_append_vprintf(writer->page.markdown, format, arguments);
  g_string_append_c(writer->page.markdown, '\n');
  va_end(arguments);
}

static void code_item(Writer *writer, const char *title, const char *text) {
  if (text)
    item(writer, title, "%s", screened_code(writer, text));
}

static void sentence_item(Writer *writer, const char *title, const char *text) {
  if (text)
    item(writer, title, "%s", page_prose(&writer->page, text));
}

static void revisions_item(Writer *writer, const char *title, const GPtrArray *revisions) {
  if (revisions->len == 0)
    return;
  GString *markdown = writer->page.markdown;
  g_string_append_printf(markdown, "- **%s:**\n", title);
  for (guint i = 0; i < MIN(revisions->len, REVISIONS_LISTED); i++)
    g_string_append_printf(markdown, "  - %s\n", label_code(writer, revisions->pdata[i]));
  if (revisions->len > REVISIONS_LISTED)
    g_string_append_printf(markdown, "  - and %u more, up to %s\n",
                           revisions->len - REVISIONS_LISTED,
                           label_code(writer, revisions->pdata[revisions->len - 1]));
}

static void write_title(Writer *writer) {
  const Bisection *bisection = writer->report->bisection;
  const Step *step = writer->report->step;
  Page *page = &writer->page;
  page_paragraph(page, "# %s: %s %s%s %s", page_code(page, bisection->case_name),
                 page_prose(page, bisection->metric), text_ratio(step->ratio).text,
                 step->is_at_least ? " or beyond" : "", step->culprit ? "at" : "in a range of");
  g_string_truncate(page->markdown, page->markdown->len - 1);
  if (step->culprit)
    g_string_append_printf(page->markdown, " %s\n", label_code(writer, step->culprit));
  else
    g_string_append_printf(page->markdown, " %u commits\n", step->candidates->len);
}

static void write_culprit(Writer *writer) {
  const Step *step = writer->report->step;
  const Revision *culprit = step->culprit;
  if (!culprit) {
    revisions_item(writer, "One of these, which could not be told apart", step->candidates);
    return;
  }
  const char *title = !writer->report->bisection->is_for_fix ? "Culprit"
                      : step->baseline && !step->is_fixed    ? "Improvement"
                                                             : "Fix";
  Page *page = &writer->page;
  // A bare hash becomes a link to the commit on GitHub.
  if (culprit->subject)
    item(writer, title, "%s %s, by %s", culprit->name, page_code(page, culprit->subject),
         page_code(page, culprit->author ? culprit->author : "an unknown author"));
  else
    item(writer, title, "%s", label_code(writer, culprit));
  item(writer, "Evidence", "%s",
       step->evidence == EVIDENCE_REVERT
           ? "reverting it on the new end takes the step away, and applying it alone to the old "
             "end brings it"
       : culprit->subject ? "measured against its parent"
                          : "measured against the toolchain before it");
  revisions_item(writer, "Only together with", step->required);
  revisions_item(writer, "Earlier landings and reverts", step->landings);
  if (step->merge)
    item(writer, "Merged by", "%s", label_code(writer, step->merge));
}

static void write_summary(Writer *writer) {
  const StepReport *report = writer->report;
  const Step *step = report->step;
  g_string_append_c(writer->page.markdown, '\n');
  write_culprit(writer);
  g_autofree char *size = ratio_with_interval(step->ratio, step->low, step->high);
  if (step->is_at_least)
    item(writer, "Size", "%s or beyond. The slower side was stopped, so it may hang.",
         text_ratio(step->ratio).text);
  else
    item(writer, "Size", "%s", size);
  if (report->bisection->steps->len > 1 && isfinite(step->share))
    item(writer, "Share", "%.0f%% of the change between the ends, which has %u steps",
         100 * step->share, report->bisection->steps->len);
  if (step->baseline)
    item(writer, "Removes", "%.0f%% of the regression since %s: %s, at %s against it",
         100 * step->removed_share, label_code(writer, &(Revision){step->baseline}),
         step->is_fixed ? "fixed" : "not fixed", text_ratio(step->remaining_ratio).text);
  sentence_item(writer, "Growth", report->growth);
  sentence_item(writer, "At the tip", report->tip);
}

static void write_block(Page *page, const char *text) {
  g_autofree char *line = text_printable(text);
  if (g_utf8_strlen(line, -1) <= COMMAND_LETTERS)
    page_paragraph(page, "    %s", line);
  else
    page_paragraph(page, "(The command is too long to show; it is in the bundle's script.)");
}

static void write_reproducing(Writer *writer) {
  const StepReport *report = writer->report;
  Page *page = &writer->page;
  if (report->is_redacted || !report->command)
    return;
  page_paragraph(page, "## Reproducing it");
  page_paragraph(
      page, "The command, with `{bin}` for the toolchain's folder and `{out}` for the output:");
  write_block(page, report->command);
  if (report->bundle)
    page_plain(page, report->bundle);
  if (report->reproduce) {
    page_paragraph(page, "With ltowatch:");
    write_block(page, report->reproduce);
  }
}

static void write_setting(Writer *writer) {
  const StepReport *report = writer->report;
  page_paragraph(&writer->page, "## Configuration\n");
  sentence_item(writer, "Input", report->input);
  if (g_strcmp0(report->before_configuration, report->after_configuration) == 0) {
    code_item(writer, "Both builds", report->after_configuration);
  } else {
    code_item(writer, "Before", report->before_configuration);
    code_item(writer, "After", report->after_configuration);
  }
  code_item(writer, "Host", report->is_redacted ? NULL : report->bisection->host);
  code_item(writer, "Processor", report->processor);
}

static void add_probe(const Writer *writer, Table *table, const Probe *probe) {
  g_autofree char *revision = label(writer, probe->revision);
  g_autofree char *kind =
      probe->kind == PROBE_COMMIT
          ? g_strdup("as it is")
          : g_strdup_printf("%u %s", probe->commits,
                            probe->kind == PROBE_REVERT ? "reverted" : "applied");
  g_autofree char *result =
      !probe->failure               ? ratio_with_interval(probe->ratio, probe->low, probe->high)
      : writer->report->is_redacted ? g_strdup("not measured")
                                    : g_strdup_printf("%.200s", probe->failure);
  g_autofree char *position = g_strdup_printf("%u", probe->position);
  table_add(table, TINT_NONE, STRV(position, revision, kind, result));
}

static void write_probes(Writer *writer) {
  const Bisection *bisection = writer->report->bisection;
  Page *page = &writer->page;
  page_paragraph(page, "## Probes");
  page_paragraph(page, "From %s (position 0) to %s (position %u), in the order taken.",
                 label_code(writer, bisection->old), label_code(writer, bisection->new),
                 bisection->length);
  g_autoptr(Table) table = table_new(STRV(">position", "revision", "probe", "against the old end"));
  for (guint i = 0; i < MIN(bisection->probes->len, PROBES_LISTED); i++)
    add_probe(writer, table, bisection->probes->pdata[i]);
  page_table(page, table);
  if (bisection->probes->len > PROBES_LISTED)
    page_paragraph(page, "And %u more.", bisection->probes->len - PROBES_LISTED);
  for (guint i = 0; !writer->report->is_redacted && i < bisection->notes->len; i++)
    page_plain(page, bisection->notes->pdata[i]);
}

char *step_report_markdown(const StepReport *report) {
  Writer writer = {report, {g_string_new(NULL)}};
  Page *page = &writer.page;
  const Explanation *explanation = report->step->explanation;
  write_title(&writer);
  if (explanation)
    explanation_write_headline(explanation, page);
  write_summary(&writer);
  if (explanation) {
    page_paragraph(page, "## What changed");
    page_paragraph(page, "From traced runs, which rank causes and are no timings.");
    explanation_write_details(explanation, page);
  }
  write_reproducing(&writer);
  write_setting(&writer);
  write_probes(&writer);
  page_paragraph(page, "%s",
                 report->is_redacted ? REDACTION_FOOTER
                                     : "Written by ltowatch " LTOWATCH_VERSION ".");
  page_clear(page);
  return g_string_free(page->markdown, FALSE);
}
