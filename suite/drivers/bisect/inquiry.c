#include "suite/drivers/bisect/inquiry.h"

#include "results/support/clock.h"
#include "results/support/key.h"
#include "suite/explain/explain.h"
#include "suite/explain/filing.h"
#include "suite/process/machine.h"

#include <math.h>

static void free_comparison_note(gpointer data) {
  ComparisonNote *note = data;
  g_free(note->case_name);
  g_free(note->metric);
  g_free(note->text);
  g_free(note);
}

void inquiry_free(Inquiry *inquiry) {
  if (!inquiry)
    return;
  progress_heading(inquiry->context->progress, NULL);
  g_free(inquiry->question);
  needs_free(inquiry->needs);
  g_clear_pointer(&inquiry->inputs, g_ptr_array_unref);
  g_hash_table_unref(inquiry->toolchains);
  g_ptr_array_unref(inquiry->bisections);
  g_ptr_array_unref(inquiry->comparison_notes);
  g_free(inquiry);
}

static const char *asked_metric(const Inquiry *inquiry) {
  const char *metric = inquiry->request->metric;
  return metric ? metric : settings_text(inquiry->context->settings, "metric");
}

static char *name_question(const Inquiry *inquiry, const char *const *names) {
  g_autoptr(Key) key = key_new("bisection 1");
  key_add_strv(key, "toolchain", names);
  key_add(key, "metric", asked_metric(inquiry));
  key_add(key, "find", inquiry->request->is_for_fix ? "fix" : "regression");
  for (guint i = 0; i < inquiry->inputs->len; i++)
    key_add(key, "case", ((const Input *)inquiry->inputs->pdata[i])->version);
  return key_finish(key);
}

Inquiry *inquiry_new(Context *context, const char *const *names, const BisectRequest *request,
                     GError **error) {
  g_autoptr(Inquiry) inquiry = g_new(Inquiry, 1);
  *inquiry = (Inquiry){context,
                       request,
                       .needs = cases_needs(request->cases),
                       .toolchains = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
                                                           (GDestroyNotify)toolchain_free),
                       .bisections = g_ptr_array_new_with_free_func((GDestroyNotify)bisection_free),
                       .comparison_notes = g_ptr_array_new_with_free_func(free_comparison_note),
                       .since = g_get_monotonic_time()};
  guint major;
  if (!(inquiry->store = context_store(context, error)) ||
      !toolchain_oldest_major(context, names, &major, error) ||
      !(inquiry->inputs = inputs_prepare(context, request->cases, major, 0, error)) ||
      (!request->metric && !measure_check_metric(context->settings, inquiry->inputs, error)))
    return NULL;
  for (guint i = inquiry->inputs->len; asked_metric(inquiry) && i-- > 0;)
    if (!measure_has_metric(inquiry->inputs->pdata[i], asked_metric(inquiry)))
      g_ptr_array_remove_index(inquiry->inputs, i);
  inquiry->question = name_question(inquiry, names);
  gint64 today = g_get_real_time() / G_TIME_SPAN_DAY;
  if (!attempt_begin(inquiry->store, inquiry->question, today, &inquiry->attempt, error))
    return NULL;
  return g_steal_pointer(&inquiry);
}

void inquiry_keep(Inquiry *inquiry, Toolchain *toolchain) {
  inquiry->builds += toolchain->was_built;
  inquiry->files_compiled += toolchain->files_compiled;
  if (g_hash_table_contains(inquiry->toolchains, toolchain->name))
    toolchain_free(toolchain);
  else
    g_hash_table_insert(inquiry->toolchains, toolchain->name, toolchain);
}

const Toolchain *inquiry_toolchain(Inquiry *inquiry, const char *name, GError **error) {
  if (!g_hash_table_contains(inquiry->toolchains, name)) {
    Toolchain *toolchain = toolchain_get(inquiry->context, name, inquiry->needs, error);
    if (!toolchain)
      return NULL;
    inquiry_keep(inquiry, toolchain);
  }
  return g_hash_table_lookup(inquiry->toolchains, name);
}

char *inquiry_tag(const Inquiry *inquiry, guint retry, guint batch) {
  return g_strdup_printf("bisect %" G_GINT64_FORMAT " %u %u", inquiry->attempt.day, retry, batch);
}

Shift change_shift(const Change *change) {
  return shift_from_ratio(change->ratio, change->low, change->high, change->is_at_least);
}

gboolean inquiry_is_sought(const Inquiry *inquiry, const Change *change) {
  return change->verdict == (inquiry->request->is_for_fix ? VERDICT_IMPROVED : VERDICT_REGRESSED);
}

bool inquiry_is_opposite(const Inquiry *inquiry, const Change *change) {
  return change->verdict == (inquiry->request->is_for_fix ? VERDICT_REGRESSED : VERDICT_IMPROVED);
}

gboolean inquiry_may_be_sought(const Inquiry *inquiry, const Change *change) {
  double reach = inquiry->request->is_for_fix ? 1 / change->low : change->high;
  return change->verdict == VERDICT_INCONCLUSIVE && !(reach <= 1 + change->threshold);
}

Explanation *inquiry_explain(Inquiry *inquiry, const MeasureRequest *sides, gboolean is_hurried,
                             bool *may_be_stale, GError **error) {
  ExplainRequest request = explain_request(sides->old, sides->new, sides->metric);
  request.is_hurried = is_hurried;
  g_autofree char *key =
      g_strdup_printf("%s %s %s %s %d %d %d", sides->old.toolchain->id, sides->new.toolchain->id,
                      sides->new.input->name, sides->new.input->version, request.with_threads,
                      request.with_memory, is_hurried);
  g_autoptr(Explanation) explanation = NULL;
  bool allows_reuse = measure_allows_reuse(sides);
  if ((allows_reuse || may_be_stale) &&
      !attempt_read_explanation(inquiry->store, &inquiry->attempt, key, &explanation, error))
    return NULL;
  if (may_be_stale)
    *may_be_stale = explanation && !allows_reuse;
  if (explanation)
    return g_steal_pointer(&explanation);
  if (!(explanation = explain_sides(inquiry->context, &request, error)) ||
      !attempt_keep_explanation(inquiry->store, &inquiry->attempt, key, explanation, error))
    return NULL;
  inquiry->runs += explanation->runs;
  return g_steal_pointer(&explanation);
}

Bisection *inquiry_start_bisection(const Inquiry *inquiry, const char *case_name,
                                   const char *metric) {
  Bisection *bisection = bisection_new(case_name, metric);
  bisection->is_for_fix = inquiry->request->is_for_fix;
  bisection->threshold = measure_threshold(inquiry->context->settings, metric);
  bisection->host = g_strdup(machine_name());
  return bisection;
}

void bisection_conclude_opposite(Bisection *bisection) {
  bisection->verdict = BISECTION_NONE;
  bisection_note(bisection, bisection->is_for_fix
                                ? "This is a regression: --find regression names its cause."
                                : "This is an improvement: --find fix names its cause.");
}

static void add_comparison_notes(const Inquiry *inquiry, Bisection *bisection) {
  for (guint i = 0; i < inquiry->comparison_notes->len; i++) {
    const ComparisonNote *note = inquiry->comparison_notes->pdata[i];
    if (g_str_equal(note->case_name, bisection->case_name) &&
        g_str_equal(note->metric, bisection->metric) &&
        !g_ptr_array_find_with_equal_func(bisection->notes, note->text, g_str_equal, nullptr))
      bisection_note(bisection, "%s", note->text);
  }
}

static gboolean explain_step(Inquiry *inquiry, const Input *input, const char *metric, Step *step,
                             GError **error) {
  MeasureRequest sides = {{NULL, input}, {NULL, input}, metric};
  return step->explanation ||
         ((sides.old.toolchain = inquiry_toolchain(inquiry, step->before, error)) &&
          (sides.new.toolchain = inquiry_toolchain(inquiry, step->after, error)) &&
          (step->explanation = inquiry_explain(inquiry, &sides, FALSE, nullptr, error)));
}

static void charge(Inquiry *inquiry, Bisection *bisection) {
  gint64 now = g_get_monotonic_time();
  bisection->builds += inquiry->builds;
  bisection->runs += inquiry->runs;
  bisection->files_compiled += inquiry->files_compiled;
  bisection->seconds += (double)(now - inquiry->since) / G_USEC_PER_SEC;
  bisection->finished = clock_now();
  inquiry->builds = inquiry->runs = inquiry->files_compiled = 0;
  inquiry->since = now;
}

// A culprit is worth more than its report, so what goes wrong here is only noted.
static void file_step(Inquiry *inquiry, const Input *input, Bisection *bisection, Step *step) {
  g_autoptr(GError) failure = NULL;
  gboolean is_explained = explain_step(inquiry, input, bisection->metric, step, &failure);
  charge(inquiry, bisection);
  if (is_explained &&
      filing_write(inquiry->context, bisection, step, input, inquiry->needs, &failure))
    return;
  filing_redact_if_asked(inquiry->context, step->explanation);
  bisection_note(bisection, "The report could not be finished: %s",
                 failure ? failure->message : "");
}

gboolean inquiry_add_bisection(Inquiry *inquiry, const Input *input, Bisection *bisection,
                               GError **error) {
  g_ptr_array_add(inquiry->bisections, bisection);
  add_comparison_notes(inquiry, bisection);
  progress_heading(inquiry->context->progress, "Writing the report");
  for (guint i = 0; i < bisection->steps->len; i++)
    file_step(inquiry, input, bisection, bisection->steps->pdata[i]);
  progress_heading(inquiry->context->progress, NULL);
  charge(inquiry, bisection);
  return bisections_add(inquiry->store, bisection, error);
}

GPtrArray *inquiry_finish(Inquiry *inquiry, GError **error) {
  gboolean has_answer = TRUE;
  for (guint i = 0; i < inquiry->bisections->len; i++)
    has_answer &=
        ((const Bisection *)inquiry->bisections->pdata[i])->verdict != BISECTION_INCONCLUSIVE;
  if (!attempt_finish(inquiry->store, inquiry->question, has_answer, error))
    return NULL;
  return g_ptr_array_ref(inquiry->bisections);
}
