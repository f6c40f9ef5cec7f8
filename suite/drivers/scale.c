#include "suite/drivers/scale.h"

#include "corpora/case.h"
#include "results/support/error.h"
#include "results/support/order.h"
#include "results/support/text.h"
#include "suite/explain/explain.h"

#include <math.h>

enum { MOST_PASSES = 10, LARGEST_N = 250000000 };

// Below this share of the largest run, a pass explains nothing.
static const double least_share = 0.02;
// A sudden leap is the very thing to measure here, so the slower side is not cut off at the usual
// ratio.
static const double cut_off_ratio = 1000;

void scaling_free(Scaling *scaling) {
  if (!scaling)
    return;
  g_free(scaling->toolchain);
  g_free(scaling->case_name);
  g_ptr_array_unref(scaling->metrics);
  g_ptr_array_unref(scaling->passes);
  g_free(scaling->note);
  g_free(scaling);
}

static GPtrArray *select_case(Context *context, GError **error) {
  if (!*settings_list(context->settings, "workload"))
    return FAIL_NULL(error, ERROR_INPUT, "scale needs a case: -w WORKLOAD/MODE");
  g_autoptr(GPtrArray) cases = cases_select(context, NULL, error);
  if (!cases)
    return NULL;
  const Case *first = cases->pdata[0];
  if (cases->len > 1)
    return FAIL_NULL(error, ERROR_INPUT, "-w names %u cases, and scale takes one, such as %s",
                     cases->len, first->name);
  if (!first->generator)
    return FAIL_NULL(error, ERROR_INPUT,
                     "%s has a fixed input: scale needs a case with a size in ltowatch list",
                     first->name);
  return g_steal_pointer(&cases);
}

// An Input for each size.
static GPtrArray *prepare_sizes(Context *context, const GPtrArray *cases, const char *toolchain,
                                GError **error) {
  double given = settings_number(context->settings, "size");
  guint n = isnan(given) ? MAX(((Case *)cases->pdata[0])->size / 2, 1) : (guint)given;
  guint major;
  if (n > LARGEST_N)
    return FAIL_NULL(error, ERROR_INPUT, "--size is over %d, too large to double twice", LARGEST_N);
  if (!toolchain_oldest_major(context, STRV(toolchain), &major, error))
    return NULL;
  g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func((GDestroyNotify)input_free);
  for (guint i = 0; i < SCALE_SIZES; i++) {
    GPtrArray *one = inputs_prepare(context, cases, major, n << i, error);
    if (!one)
      return NULL;
    g_ptr_array_extend_and_steal(inputs, one);
  }
  return measure_check_metric(context->settings, inputs, error) ? g_steal_pointer(&inputs) : NULL;
}

static gboolean check_change(const Scaling *scaling, guint step, const Change *change,
                             GError **error) {
  return (change->verdict != VERDICT_FAILED && change->verdict != VERDICT_NOT_CHECKED &&
          change->verdict != VERDICT_BROKEN && !change->is_at_least) ||
         FAIL(error, ERROR_FAILED, "cannot measure %s of %s at sizes %u and %u: %s", change->metric,
              scaling->case_name, scaling->sizes[step], scaling->sizes[step + 1],
              change->note ? change->note : verdict_name(change->verdict));
}

static gboolean measure_metrics(Context *context, Scaling *scaling, const Side *sides, guint rounds,
                                GError **error) {
  MeasureRequest requests[SCALE_SIZES - 1];
  for (guint i = 0; i < G_N_ELEMENTS(requests); i++)
    requests[i] = (MeasureRequest){sides[i], sides[i + 1], .fixed_pairs = rounds,
                                   .expected_ratio = 2, .cut_off_ratio = cut_off_ratio};
  g_autoptr(GPtrArray) steps = measure_all(context, requests, G_N_ELEMENTS(requests), error);
  if (!steps)
    return FALSE;
  const GPtrArray *changes = ((Comparison *)steps->pdata[0])->changes;
  for (guint i = 0; i < changes->len; i++) {
    const Change *first = changes->pdata[i];
    const Change *second = comparison_change(steps->pdata[1], first->metric);
    // Only the leading metric must be there: most machines count no instructions.
    GError **lead_error = i == 0 ? error : NULL;
    if (first->unit == UNIT_RULE || !second)
      continue;
    if (check_change(scaling, 0, first, lead_error) && check_change(scaling, 1, second, lead_error))
      g_ptr_array_add(scaling->metrics, growth_of_metric(first, second));
    else if (i == 0)
      return FALSE;
  }
  return scaling->metrics->len > 0 ||
         FAIL(error, ERROR_INPUT, "%s has no figure here that could grow", scaling->case_name);
}

// Fills in one round and size of `shares`, a table from each pass's name to its shares.
static void note_shares(GHashTable *shares, const Explanation *explanation, guint rounds,
                        guint round, guint size) {
  const GPtrArray *passes = explanation->costs[COSTS_PASSES];
  for (guint i = 0; i < passes->len; i++) {
    const Cost *pass = passes->pdata[i];
    double *row = g_hash_table_lookup(shares, pass->name);
    if (!row) {
      row = g_malloc0_n(rounds, sizeof(double[SCALE_SIZES]));
      g_hash_table_insert(shares, g_strdup(pass->name), row);
    }
    row[round * SCALE_SIZES + size] += pass->seconds / explanation->new.total_seconds;
  }
}

static int compare_longest_first(gconstpointer a, gconstpointer b) {
  double first = (*(Growth *const *)a)->values[SCALE_SIZES - 1];
  double second = (*(Growth *const *)b)->values[SCALE_SIZES - 1];
  return COMPARE(second, first);
}

static void fit_passes(Scaling *scaling, GHashTable *shares, guint rounds) {
  const Growth *cpu = scaling->metrics->pdata[0];
  GHashTableIter each;
  g_hash_table_iter_init(&each, shares);
  for (gpointer name, row; g_hash_table_iter_next(&each, &name, &row);) {
    Growth *pass = growth_of_pass(name, cpu, row, rounds);
    if (pass->values[SCALE_SIZES - 1] >= least_share * cpu->values[SCALE_SIZES - 1])
      g_ptr_array_add(scaling->passes, pass);
    else
      growth_free(pass);
  }
  g_ptr_array_sort(scaling->passes, compare_longest_first);
  g_ptr_array_set_size(scaling->passes, MIN(scaling->passes->len, MOST_PASSES));
}

static gboolean measure_passes(Context *context, Scaling *scaling, const Side *sides, guint rounds,
                               GError **error) {
  g_autoptr(GHashTable) shares = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  for (guint run = 0; run < rounds * SCALE_SIZES; run++) {
    guint size = run % SCALE_SIZES;
    g_autofree char *heading = g_strdup_printf("trace %u of %u", run + 1, rounds * SCALE_SIZES);
    progress_heading(context->progress, heading);
    g_autoptr(Explanation) explanation =
        explain_sides(context, &(ExplainRequest){.new = sides[size], .skip_symbols = TRUE}, error);
    progress_heading(context->progress, NULL);
    if (!explanation)
      return FALSE;
    if (explanation->new.outcome != OUTCOME_FINISHED || !(explanation->new.total_seconds > 0)) {
      scaling->note = g_strdup_printf("No passes: the run at size %u left no usable trace.",
                                      scaling->sizes[size]);
      return TRUE;
    }
    note_shares(shares, explanation, rounds, run / SCALE_SIZES, size);
  }
  fit_passes(scaling, shares, rounds);
  return TRUE;
}

static Scaling *scaling_new(const char *toolchain, const GPtrArray *inputs) {
  Scaling *scaling = g_new(Scaling, 1);
  *scaling = (Scaling){.toolchain = g_strdup(toolchain),
                       .case_name = g_strdup(((Input *)inputs->pdata[0])->name),
                       .metrics = g_ptr_array_new_with_free_func((GDestroyNotify)growth_free),
                       .passes = g_ptr_array_new_with_free_func((GDestroyNotify)growth_free)};
  for (guint i = 0; i < SCALE_SIZES; i++)
    scaling->sizes[i] = ((Input *)inputs->pdata[i])->size;
  return scaling;
}

Scaling *scale_run(Context *context, const char *name, guint rounds, GError **error) {
  g_autoptr(GPtrArray) cases = select_case(context, error);
  g_autoptr(GPtrArray) inputs = cases ? prepare_sizes(context, cases, name, error) : NULL;
  if (!inputs)
    return NULL;
  g_autoptr(Needs) needs = cases_needs(cases);
  g_autoptr(Toolchain) toolchain = toolchain_get(context, name, needs, error);
  if (!toolchain)
    return NULL;
  Side sides[SCALE_SIZES];
  for (guint i = 0; i < SCALE_SIZES; i++)
    sides[i] = (Side){toolchain, inputs->pdata[i]};
  g_autoptr(Scaling) scaling = scaling_new(name, inputs);
  if (!measure_metrics(context, scaling, sides, rounds, error))
    return NULL;
  gboolean has_cpu = g_str_equal(((Growth *)scaling->metrics->pdata[0])->name, "cpu");
  if (has_cpu && !measure_passes(context, scaling, sides, rounds, error))
    return NULL;
  return g_steal_pointer(&scaling);
}
