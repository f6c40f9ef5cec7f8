#include "results/site/digest.h"

#include "results/site/trends.h"
#include "results/support/table.h"
#include "results/support/text.h"

#include <math.h>
#include <stdio.h>

enum {
  RECENT_RUNS = 30,   // a case that none of these measured is left out
  RECENT_CLOSED = 10, // in the tables; the JSON has all
};

typedef struct {
  GPtrArray *nights; // the last of each branch
  GPtrArray *regressions;
  cJSON *figures;
} Digest;

static Figure time_text(gint64 seconds, const char *format) {
  Figure figure = {"-"};
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(seconds);
  g_autofree char *text = time ? g_date_time_format(time, format) : NULL;
  g_strlcpy(figure.text, text ? text : "-", sizeof figure.text);
  return figure;
}

static GPtrArray *last_nights(const Trends *trends) {
  GPtrArray *nights = g_ptr_array_new();
  for (guint i = 0; i < trends->runs->len; i++) {
    Run *run = trends->runs->pdata[i];
    Run **last = nights->len ? (Run **)&nights->pdata[nights->len - 1] : NULL;
    if (run->is_night && !(last && g_str_equal((*last)->branch, run->branch)))
      g_ptr_array_add(nights, run);
    else if (run->is_night && run->started >= (*last)->started)
      *last = run;
  }
  return nights;
}

static void add_figure(cJSON *json, const CaseTrend *trend, const Line *line) {
  const Dot *dot = &g_array_index(line->dots, Dot, line->dots->len - 1);
  const Era *era = &g_array_index(line->eras, Era, line->eras->len - 1);
  json_add_text(json, "branch", trend->branch);
  json_add_text(json, "case", trend->name);
  json_add_text(json, "metric", line->metric);
  json_add_text(json, "toolchain", dot->run->toolchain);
  json_add_text(json, "unit", unit_name(line->unit));
  json_add_number(json, "value", dot->value);
  json_add_text(json, "text",
                isnan(dot->value) ? "failed" : unit_text(line->unit, dot->value).text);
  json_add_text(json, "anchor", era->anchor);
  json_add_number(json, "ratio", dot->value / era->anchor_value);
}

static cJSON *latest_figures(const Trends *trends) {
  cJSON *figures = cJSON_CreateArray();
  for (guint i = 0; i < trends->cases->len; i++) {
    const CaseTrend *trend = trends->cases->pdata[i];
    for (guint j = 0; j < trend->lines->len; j++)
      if (trend_line_is_main(trend, j))
        add_figure(json_append_object(figures), trend, trend->lines->pdata[j]);
  }
  return figures;
}

static void print_json(const Digest *digest) {
  g_autoptr(cJSON) document = json_document_new();
  cJSON *nights = cJSON_AddArrayToObject(document, "nights");
  for (guint i = 0; i < digest->nights->len; i++) {
    cJSON *night = run_to_json(digest->nights->pdata[i]);
    cJSON_DeleteItemFromObject(night, "points");
    cJSON_AddItemToArray(nights, night);
  }
  cJSON *regressions = cJSON_AddArrayToObject(document, "regressions");
  for (guint i = 0; i < digest->regressions->len; i++) {
    const Regression *regression = digest->regressions->pdata[i];
    cJSON *json = regression_summary_json(regression);
    json_add_number(json, "id", regression->id);
    cJSON_AddItemToArray(regressions, json);
  }
  cJSON_AddItemReferenceToObject(document, "figures", digest->figures);
  json_print(document);
}

static Table *nights_table(const GPtrArray *nights) {
  Table *table = table_new(STRV("branch", "started", "toolchain", "outcome", "note"));
  for (guint i = 0; i < nights->len; i++) {
    const Run *run = nights->pdata[i];
    g_autofree char *name = text_short_name(run->toolchain);
    table_add(table,
              run->outcome == RUN_MEASURED || run->outcome == RUN_IDLE ? TINT_NONE : TINT_BAD,
              STRV(run->branch, time_text(run->started, "%F %R UTC").text, name,
                   run_outcome_name(run->outcome), run->note));
  }
  return table;
}

static char *blame(const Regression *regression) {
  const Landmark *culprit = &regression->culprit;
  g_autofree char *name = text_short_name(culprit->name ? culprit->name : regression->bad.name);
  if (culprit->name && culprit->subject && culprit->author)
    return g_strdup_printf("%s %s (%s)", name, culprit->subject, culprit->author);
  if (culprit->name)
    return g_steal_pointer(&name);
  if (regression->kind == REGRESSION_BUDGET)
    return g_strdup_printf("over its budget against %s", regression->versus);
  g_autofree char *good = text_short_name(regression->good.name);
  return g_strdup_printf("between %s and %s", good, name);
}

// NULL where there are none.
static Table *regressions_table(const GPtrArray *regressions, gboolean standing, guint limit) {
  g_autoptr(Table) table =
      table_new(STRV(">id", "branch", "case", "metric", ">change", "since", "state", "cause"));
  guint rows = 0;
  for (guint i = regressions->len; i-- > 0 && rows < limit;) {
    const Regression *regression = regressions->pdata[i];
    if (regression_is_standing(regression) != standing)
      continue;
    g_autofree char *id = g_strdup_printf("%ld", regression->id);
    g_autofree char *cause = blame(regression);
    g_autofree char *change = g_strconcat(regression->is_at_least ? "at least " : "",
                                          text_ratio(regression->ratio).text, NULL);
    table_add(table, standing ? TINT_BAD : TINT_NONE,
              STRV(id, regression->branch, regression->case_name, regression->metric,
                   isfinite(regression->ratio) ? change : "fails",
                   time_text(regression->opened, "%F").text,
                   regression_state_name(regression->state), cause));
    rows++;
  }
  return rows ? g_steal_pointer(&table) : NULL;
}

static Table *figures_table(const cJSON *figures) {
  Table *table =
      table_new(STRV("branch", "case", "metric", ">value", "toolchain", ">change", "from anchor"));
  const cJSON *figure;
  cJSON_ArrayForEach (figure, figures) {
    const char *anchor = json_text(figure, "anchor");
    g_autofree char *name = text_short_name(json_text(figure, "toolchain"));
    g_autofree char *anchor_name = text_short_name(anchor ? anchor : "-");
    table_add(table, isnan(json_number(figure, "value")) ? TINT_BAD : TINT_NONE,
              STRV(json_text(figure, "branch"), json_text(figure, "case"),
                   json_text(figure, "metric"), json_text(figure, "text"), name,
                   text_ratio(json_number(figure, "ratio")).text, anchor_name));
  }
  return table;
}

// Frees the table. With none, prints `instead`, if there is that.
static void print_section(DigestStyle style, const char *title, Table *table, const char *instead) {
  g_autoptr(Table) owned = table;
  g_autoptr(GString) markdown = g_string_new(NULL);
  if (!table && !instead)
    return;
  printf(style == DIGEST_MARKDOWN ? "## %s\n\n" : "%s\n", title);
  if (!table)
    puts(instead);
  else if (style == DIGEST_MARKDOWN)
    table_append_markdown(owned, markdown);
  else
    table_print(owned);
  puts(markdown->str);
}

// Records that one commit caused may share a report.
static gboolean print_reports(const RecordView *view, const GPtrArray *regressions,
                              GError **error) {
  g_autoptr(GHashTable) printed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  for (guint i = regressions->len; i-- > 0;) {
    if (!regression_is_standing(regressions->pdata[i]))
      continue;
    g_autoptr(Regression) regression =
        record_view_read_regression(view, regressions->pdata[i], error);
    if (!regression)
      return FALSE;
    if (regression->report && g_hash_table_add(printed, g_strdup(regression->report)))
      printf("---\n\n%s\n", regression->report);
  }
  return TRUE;
}

static void print_tables(const Digest *digest, DigestStyle style) {
  print_section(style, "Last night", digest->nights->len ? nights_table(digest->nights) : NULL,
                NULL);
  print_section(style, "Standing regressions",
                regressions_table(digest->regressions, TRUE, G_MAXUINT), "None.");
  print_section(style, "Recently closed",
                regressions_table(digest->regressions, FALSE, RECENT_CLOSED), NULL);
  print_section(style, "Latest figures",
                digest->figures->child ? figures_table(digest->figures) : NULL,
                "None yet: `ltowatch run` and `ltowatch nightly` record them.");
}

gboolean digest_print(const RecordView *view, DigestStyle style, GError **error) {
  g_autoptr(Trends) trends = trends_read(view, RECENT_RUNS, error);
  g_autoptr(GPtrArray) regressions = trends ? record_view_list_regressions(view, error) : NULL;
  if (!regressions)
    return FALSE;
  g_autoptr(GPtrArray) nights = last_nights(trends);
  g_autoptr(cJSON) figures = latest_figures(trends);
  Digest digest = {nights, regressions, figures};
  if (style == DIGEST_JSON)
    print_json(&digest);
  else
    print_tables(&digest, style);
  return style != DIGEST_MARKDOWN || print_reports(view, regressions, error);
}
