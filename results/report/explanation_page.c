#include "results/report/explanation_page.h"

#include "results/support/order.h"

#include <math.h>

enum { NAME_LETTERS = 90, MEMORY_ROWS = 6, SERIAL_PASSES_NAMED = 3, PIPELINE_PASSES_NAMED = 12 };

static const struct {
  const char *heading;
  guint rows;
} kinds[] = {
    [COSTS_PHASES] = {"phase", 6},           [COSTS_PASSES] = {"pass", 10},
    [COSTS_FUNCTIONS] = {"function", 5},     [COSTS_MODULES] = {"module", 3},
    [COSTS_SYMBOLS] = {"sampled symbol", 8}, [COSTS_SOURCES] = {"source file", 5},
};

// The JSON has names in full.
static char *shorten(const char *name) {
  g_autofree char *valid = text_printable(name);
  if (g_utf8_strlen(valid, -1) <= NAME_LETTERS)
    return g_steal_pointer(&valid);
  g_autofree char *start = g_utf8_substring(valid, 0, NAME_LETTERS - 3);
  return g_strconcat(start, "...", NULL);
}

static const char *name_code(Page *page, const char *name) {
  g_autofree char *short_name = shorten(name);
  return page_code(page, short_name);
}

static Figure signed_seconds(double seconds) {
  Figure figure;
  g_snprintf(figure.text, sizeof figure.text, "%c%s", seconds < 0 ? '-' : '+',
             text_seconds(fabs(seconds)).text);
  return figure;
}

static Figure percent(double part) {
  Figure figure = {"-"};
  if (isfinite(part))
    g_snprintf(figure.text, sizeof figure.text, "%.0f%%", 100 * part);
  return figure;
}

// The clear row that moved most in the direction of the whole, or else in the other.
static const Cost *leading_change(const Explanation *explanation, CostKind kind) {
  const GPtrArray *costs = explanation->costs[kind];
  const Cost *grown = explanation_top(explanation, kind), *shrunk = NULL;
  for (guint i = 0; i < costs->len; i++)
    if (((Cost *)costs->pdata[i])->is_clear && ((Cost *)costs->pdata[i])->delta_seconds < 0)
      shrunk = costs->pdata[i];
  gboolean is_faster = explanation->new.total_seconds < explanation->old.total_seconds;
  return shrunk && (is_faster || !grown) ? shrunk : grown;
}

// Rows taken while threads ran are not real time, so this is the serial row that moved most.
static const Cost *find_largest_serial_change(const Explanation *explanation, CostKind kind) {
  const GPtrArray *costs = explanation->costs[kind];
  const Cost *largest = nullptr;
  for (guint i = 0; i < costs->len; i++) {
    const Cost *cost = costs->pdata[i];
    if (cost->is_serial && cost->is_clear &&
        (!largest || fabs(cost->delta_seconds) > fabs(largest->delta_seconds)))
      largest = cost;
  }
  return largest;
}

static void write_change(Page *page, const Cost *cost) {
  const char *verb = cost->delta_seconds < 0 ? "takes less time"
                     : cost->cause           ? cause_phrase(cost->cause)
                                             : "takes more time";
  page_paragraph(page, "%s %s: %s (%s to %s)%s%s%s.", name_code(page, cost->name), verb,
                 signed_seconds(cost->delta_seconds).text, text_seconds(cost->old_seconds).text,
                 text_seconds(cost->seconds).text, cost->function ? ", most of all on " : "",
                 cost->function ? name_code(page, cost->function) : "",
                 cost->is_serial ? ", in serial time" : "");
}

static void write_memory_headline(const Explanation *explanation, const Cost *pass, Page *page) {
  g_autofree char *before = g_strdup_printf("%s to ", text_bytes(pass->old_bytes).text);
  page_paragraph(page, "%s touches %s new memory: %s%s%s%s.", name_code(page, pass->name),
                 explanation->is_difference ? "more" : "the most",
                 explanation->is_difference ? before : "", text_bytes(pass->bytes).text,
                 pass->function ? ", most of all on " : "",
                 pass->function ? name_code(page, pass->function) : "");
}

static void write_leading_rows(const Explanation *explanation, Page *page) {
  const Cost *hungriest = explanation_top(explanation, COSTS_MEMORY);
  if (hungriest)
    write_memory_headline(explanation, hungriest, page);
  const Cost *(*lead)(const Explanation *, CostKind) = !explanation->is_difference ? explanation_top
                                                       : explanation->is_total_unreliable
                                                           ? find_largest_serial_change
                                                           : leading_change;
  const Cost *cost = lead(explanation, COSTS_PASSES);
  cost = cost ? cost : lead(explanation, COSTS_SYMBOLS);
  gboolean has_rows =
      explanation->costs[COSTS_PASSES]->len + explanation->costs[COSTS_SYMBOLS]->len;
  if (!cost)
    page_paragraph(page, "%s",
                   !has_rows ? "Nothing is known of where the time goes."
                   : explanation->is_total_unreliable
                       ? "No serial pass changed by more than the noise."
                       : "No pass or symbol changed by more than the noise.");
  else if (explanation->is_difference)
    write_change(page, cost);
  else if (!explanation->is_total_unreliable)
    page_paragraph(page, "%s takes longest: %s of %s%s%s.", name_code(page, cost->name),
                   text_seconds(cost->seconds).text,
                   text_seconds(explanation->new.total_seconds).text,
                   cost->function ? ", most of all on " : "",
                   cost->function ? name_code(page, cost->function) : "");
}

void explanation_write_headline(const Explanation *explanation, Page *page) {
  if (!explanation->startup.is_cause)
    write_leading_rows(explanation, page);
  g_autofree char *startup = startup_cost_describe(&explanation->startup);
  if (startup)
    page_plain(page, startup);
  if (explanation->build_difference)
    page_plain(page, explanation->build_difference);
}

static int compare_serial(gconstpointer one, gconstpointer other) {
  double a = (*(Cost *const *)one)->serial_seconds, b = (*(Cost *const *)other)->serial_seconds;
  return COMPARE(b, a);
}

// Such as "A (3 s) and B (2 s), 5 s together"; empty where no pass has a part worth naming.
static char *largest_serial_passes(const Explanation *explanation, Page *page) {
  const GPtrArray *all = explanation->costs[COSTS_PASSES];
  g_autoptr(GPtrArray) passes = g_ptr_array_new();
  for (guint i = 0; i < all->len; i++)
    if (((Cost *)all->pdata[i])->serial_seconds > 0.02 * explanation->new.serial_seconds)
      g_ptr_array_add(passes, all->pdata[i]);
  g_ptr_array_sort(passes, compare_serial);
  GString *text = g_string_new(NULL);
  double together = 0;
  guint count = MIN(passes->len, SERIAL_PASSES_NAMED);
  for (guint i = 0; i < count; i++) {
    const Cost *pass = passes->pdata[i];
    together += pass->serial_seconds;
    g_string_append_printf(text, "%s%s (%s)", i == 0 ? " Largest serial passes: " : ", ",
                           name_code(page, pass->name), text_seconds(pass->serial_seconds).text);
  }
  if (count > 1)
    g_string_append_printf(text, ", %.*f s together", together < 100 ? 2 : 0, together);
  return g_string_free(g_string_append(text, count ? "." : ""), FALSE);
}

static char *serial_share(const ExplainedSide *side) {
  if (isnan(side->span_seconds))
    return g_strdup(text_seconds(side->serial_seconds).text);
  return g_strdup_printf("%s of %s %s time (%s)", text_seconds(side->serial_seconds).text,
                         text_seconds(side->span_seconds).text, side->used_threads ? "wall" : "CPU",
                         percent(side->serial_seconds / side->span_seconds).text);
}

static const Cost *slowest_module(const Explanation *explanation, gboolean is_serial) {
  const GPtrArray *modules = explanation->costs[COSTS_MODULES];
  const Cost *slowest = NULL;
  for (guint i = 0; i < modules->len; i++) {
    const Cost *module = modules->pdata[i];
    if (module->is_serial == is_serial && module->seconds > (slowest ? slowest->seconds : 0))
      slowest = module;
  }
  return slowest;
}

static void write_serial(const Explanation *explanation, Page *page) {
  const ExplainedSide *old = &explanation->old, *new = &explanation->new;
  if (isnan(new->serial_seconds) || explanation->startup.is_cause)
    return;
  g_autofree char *share = serial_share(new), *old_share = serial_share(old);
  g_autofree char *passes = largest_serial_passes(explanation, page);
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "Serial: %s", share);
  if (isfinite(old->serial_seconds))
    g_string_append_printf(text, "; before, %s", old_share);
  g_string_append_printf(text, ".%s", new->serial_seconds < 0.05 * new->span_seconds ? "" : passes);
  const Cost *thin = slowest_module(explanation, FALSE);
  const Cost *partition = slowest_module(explanation, TRUE);
  if (thin && partition && partition->seconds > 0.05 * new->span_seconds)
    g_string_append_printf(text,
                           "\nThe serial partition, %s, takes %s before any ThinLTO thread starts.",
                           name_code(page, partition->name), text_seconds(partition->seconds).text);
  if (thin)
    g_string_append_printf(text, "\nSlowest ThinLTO module: %s, %s.", name_code(page, thin->name),
                           text_seconds(thin->seconds).text);
  page_paragraph(page, "%s", text->str);
}

static char *remark_on(const Cost *cost) {
  GString *text = g_string_new(cause_phrase(cost->cause));
  if (cost->cause == CAUSE_MORE_RUNS && isfinite(cost->runs / cost->old_runs))
    g_string_append_printf(text, " (%.0f to %.0f runs)", cost->old_runs, cost->runs);
  if (cost->function) {
    g_autofree char *function = shorten(cost->function);
    g_string_append_printf(text, "%son %s", text->len ? " " : "", function);
  }
  return g_string_free(text, FALSE);
}

static void add_row(Table *table, const Explanation *explanation, const Cost *cost) {
  g_autofree char *name = shorten(cost->name);
  g_autofree char *remark = remark_on(cost);
  const char *serial = cost->is_serial ? "serial" : "";
  double total = explanation->is_total_unreliable ? NAN : explanation->new.total_seconds;
  if (explanation->is_difference)
    table_add(table, cost->delta_seconds > 0 ? TINT_BAD : TINT_GOOD,
              STRV(name, text_seconds(cost->old_seconds).text, text_seconds(cost->seconds).text,
                   signed_seconds(cost->delta_seconds).text, serial, remark));
  else
    table_add(table, TINT_NONE,
              STRV(name, text_seconds(cost->seconds).text, percent(cost->seconds / total).text,
                   serial, remark));
}

// In a difference: the clear rows, with a few of those that shrank most.
static void write_rows(const Explanation *explanation, CostKind kind, const GPtrArray *costs,
                       const char *heading, Page *page) {
  g_autoptr(Table) table =
      table_new(explanation->is_difference ? STRV(heading, ">old", ">new", ">change", "", "")
                                           : STRV(heading, ">self time", ">share", "", ""));
  guint rows = 0;
  for (guint i = 0; i < costs->len; i++) {
    const Cost *cost = costs->pdata[i];
    gboolean is_near_an_end = cost->delta_seconds < 0 ? costs->len - i <= (kinds[kind].rows + 1) / 2
                                                      : i < kinds[kind].rows;
    if (is_near_an_end && (cost->is_clear || !explanation->is_difference)) {
      add_row(table, explanation, cost);
      rows++;
    }
  }
  if (rows > 0)
    page_table(page, table);
}

static void write_costs(const Explanation *explanation, CostKind kind, Page *page) {
  const GPtrArray *costs = explanation->costs[kind];
  g_autoptr(GPtrArray) reliable = g_ptr_array_new();
  g_autoptr(GPtrArray) unreliable = g_ptr_array_new();
  for (guint i = 0; i < costs->len; i++) {
    Cost *cost = costs->pdata[i];
    g_ptr_array_add(explanation->is_total_unreliable && !cost->is_serial ? unreliable : reliable,
                    cost);
  }
  write_rows(explanation, kind, reliable, kinds[kind].heading, page);
  write_rows(explanation, kind, unreliable, "timed beside other threads (unreliable)", page);
}

static void write_memory(const Explanation *explanation, Page *page) {
  const GPtrArray *passes = explanation->costs[COSTS_MEMORY];
  gboolean has_old = explanation->is_difference;
  g_autoptr(Table) table =
      table_new(STRV("memory touched by", has_old ? ">old" : "", has_old ? ">new" : ">size", ""));
  guint rows = 0;
  for (guint i = 0; i < passes->len && rows < MEMORY_ROWS; i++) {
    const Cost *pass = passes->pdata[i];
    if (has_old && !pass->is_clear)
      continue;
    g_autofree char *remark = remark_on(pass);
    table_add(table, TINT_NONE,
              STRV(pass->name, has_old ? text_bytes(pass->old_bytes).text : "",
                   text_bytes(pass->bytes).text, remark));
    rows++;
  }
  if (rows > 0)
    page_table(page, table);
}

static void write_pipeline(Page *page, const char *verb, const GPtrArray *names) {
  g_autoptr(GString) list = g_string_new(NULL);
  for (guint i = 0; i < MIN(names->len, PIPELINE_PASSES_NAMED); i++)
    g_string_append_printf(list, "%s%s", i ? ", " : "", name_code(page, names->pdata[i]));
  if (names->len > PIPELINE_PASSES_NAMED)
    g_string_append_printf(list, " and %u more", names->len - PIPELINE_PASSES_NAMED);
  if (names->len > 0)
    page_paragraph(page, "%s the pipeline: %s.", verb, list->str);
}

void explanation_write_details(const Explanation *explanation, Page *page) {
  write_memory(explanation, page);
  write_serial(explanation, page);
  static const CostKind order[] = {COSTS_PASSES,  COSTS_FUNCTIONS, COSTS_PHASES,
                                   COSTS_MODULES, COSTS_SYMBOLS,   COSTS_SOURCES};
  for (gsize i = 0; i < G_N_ELEMENTS(order); i++)
    write_costs(explanation, order[i], page);
  write_pipeline(page, "Added to", explanation->added_passes);
  write_pipeline(page, "Removed from", explanation->removed_passes);
  for (guint i = 0; i < explanation->notes->len; i++)
    page_plain(page, explanation->notes->pdata[i]);
}

void explanation_print(const Explanation *explanation) {
  g_auto(Page) page = {0};
  explanation_write_headline(explanation, &page);
  explanation_write_details(explanation, &page);
}
