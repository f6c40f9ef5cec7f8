// An inquiry's comparisons: those that the caller knows, new ones, and retries pooled with them.
#include "suite/drivers/bisect/inquiry.h"

#include "results/stats/estimate.h"
#include "results/support/error.h"
#include "suite/drivers/bisect/limits.h"

#include <math.h>

// However many samples there are, two files of one program read up to this far apart.
static const double least_margin = 0.01;

static gboolean is_side(const ComparisonSide *known, const Side *side) {
  return g_strcmp0(known->toolchain_id, side->toolchain->id) == 0 &&
         g_strcmp0(known->case_name, side->input->name) == 0 &&
         g_strcmp0(known->case_version, side->input->version) == 0;
}

static Comparison *copy_known(const Inquiry *inquiry, const MeasureRequest *request) {
  const GPtrArray *all = inquiry->request->known;
  for (guint i = 0; all && i < all->len; i++) {
    const Comparison *known = all->pdata[i];
    if (!is_side(&known->old, &request->old) || !is_side(&known->new, &request->new) ||
        (request->metric && !comparison_change(known, request->metric)))
      continue;
    g_autoptr(cJSON) json = comparison_to_json(known);
    Comparison *copy = comparison_from_json(json, NULL);
    for (guint j = copy->changes->len; request->metric && j-- > 0;)
      if (copy->changes->pdata[j] != comparison_change(copy, request->metric))
        g_ptr_array_remove_index(copy->changes, j);
    return copy;
  }
  return NULL;
}

static gboolean is_undecided(const Comparison *comparison) {
  for (guint i = 0; i < comparison->changes->len; i++) {
    const Change *change = comparison->changes->pdata[i];
    if (change->verdict == VERDICT_INCONCLUSIVE && isfinite(change->ratio))
      return !comparison->old.skipped_work && !comparison->new.skipped_work;
  }
  return FALSE;
}

static void pool_change(Change *change, const Change *more) {
  Shift pooled = shift_pool(change_shift(change), change_shift(more));
  pooled.margin = MAX(pooled.margin, least_margin);
  change->ratio = exp(pooled.value);
  change->low = shift_get_low_ratio(&pooled);
  change->high = shift_get_high_ratio(&pooled);
  change->pairs += more->pairs;
  double limit = log1p(change->threshold);
  change->verdict = estimate_classify(log(change->low), log(change->high),
                                      &(Test){.lower = -limit, .upper = limit});
}

static void pool_comparison(Comparison *comparison, const Comparison *more) {
  for (guint i = 0; i < comparison->changes->len; i++) {
    Change *change = comparison->changes->pdata[i];
    const Change *other = comparison_change(more, change->metric);
    if (change->verdict == VERDICT_INCONCLUSIVE && other && isfinite(change->ratio * other->ratio))
      pool_change(change, other);
  }
}

bool change_has_result(const Change *change) {
  return !isnan(change->ratio) && change->verdict != VERDICT_BROKEN;
}

static char *abbreviate_side(const ComparisonSide *side) {
  return g_strcmp0(side->toolchain, side->revision) == 0 ? g_strndup(side->toolchain, 12)
                                                         : g_strdup(side->toolchain);
}

void inquiry_keep_notes(Inquiry *inquiry, const Comparison *comparison) {
  for (guint i = 0; i < comparison->changes->len; i++) {
    const Change *change = comparison->changes->pdata[i];
    if (!change->note || !change_has_result(change))
      continue;
    g_autofree char *old = abbreviate_side(&comparison->old);
    g_autofree char *new = abbreviate_side(&comparison->new);
    ComparisonNote note = {g_strdup(comparison->new.case_name), g_strdup(change->metric),
                           g_strdup_printf("%s to %s: %s", old, new, change->note)};
    g_ptr_array_add(inquiry->comparison_notes, g_memdup2(&note, sizeof note));
  }
}

// Measures those of `comparisons` that are missing, or in a retry undecided.
static gboolean compare_once(Inquiry *inquiry, const MeasureRequest *requests, guint retry,
                             GPtrArray *comparisons, GError **error) {
  g_autofree char *tag = inquiry_tag(inquiry, retry, 0);
  g_autofree MeasureRequest *due = g_new(MeasureRequest, comparisons->len);
  g_autofree guint *indices = g_new(guint, comparisons->len);
  guint count = 0;
  for (guint i = 0; i < comparisons->len; i++)
    if (!comparisons->pdata[i] || (retry > 0 && is_undecided(comparisons->pdata[i]))) {
      due[count] = requests[i];
      due[count].reuse = tag;
      indices[count++] = i;
    }
  g_autoptr(GPtrArray) made = measure_all(inquiry->context, due, count, error);
  for (guint i = 0; made && i < count; i++) {
    inquiry->runs += ((const Comparison *)made->pdata[i])->runs;
    limits_take_as_bounds(inquiry->context->settings, made->pdata[i]);
    if (retry > 0)
      pool_comparison(comparisons->pdata[indices[i]], made->pdata[i]);
    else
      comparisons->pdata[indices[i]] = g_steal_pointer(&made->pdata[i]);
  }
  return made != NULL;
}

GPtrArray *inquiry_compare(Inquiry *inquiry, const MeasureRequest *requests, guint count,
                           GError **error) {
  g_autoptr(GPtrArray) comparisons =
      g_ptr_array_new_with_free_func((GDestroyNotify)comparison_free);
  for (guint i = 0; i < count; i++)
    g_ptr_array_add(comparisons, copy_known(inquiry, &requests[i]));
  guint retries = inquiry->request->known ? 0 : inquiry->attempt.retries;
  for (guint retry = 0; retry <= retries; retry++)
    if (!compare_once(inquiry, requests, retry, comparisons, error))
      return NULL;
  for (guint i = 0; i < count; i++)
    inquiry_keep_notes(inquiry, comparisons->pdata[i]);
  return g_steal_pointer(&comparisons);
}

Comparison *inquiry_compare_one(Inquiry *inquiry, const MeasureRequest *request, GError **error) {
  g_autoptr(GPtrArray) comparisons = inquiry_compare(inquiry, request, 1, error);
  return comparisons ? g_ptr_array_steal_index(comparisons, 0) : NULL;
}

gboolean inquiry_check_any_ran(const GPtrArray *comparisons, GError **error) {
  const char *note = NULL;
  for (guint i = 0; i < comparisons->len; i++) {
    const GPtrArray *changes = ((const Comparison *)comparisons->pdata[i])->changes;
    for (guint j = 0; j < changes->len; j++) {
      const Change *change = changes->pdata[j];
      if (!isnan(change->ratio))
        return TRUE;
      note = note ? note : change->note;
    }
  }
  return comparisons_check(comparisons, error) &&
         FAIL(error, ERROR_FAILED, "nothing was checked: %s", note ? note : "no metric applies");
}
