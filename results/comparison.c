#include "results/comparison.h"

#include "results/support/error.h"

#include <math.h>

static void change_free(gpointer data) {
  Change *change = data;
  g_free(change->metric);
  g_free(change->note);
  g_free(change);
}

static void side_clear(ComparisonSide *side) {
  g_free(side->toolchain);
  g_free(side->revision);
  g_free(side->toolchain_id);
  g_free(side->case_name);
  g_free(side->case_version);
  g_free(side->bitcode);
  g_free(side->failure);
}

Comparison *comparison_new(void) {
  Comparison *comparison = g_new0(Comparison, 1);
  comparison->old.output_bytes = comparison->new.output_bytes = NAN;
  comparison->pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
  comparison->changes = g_ptr_array_new_with_free_func(change_free);
  return comparison;
}

void comparison_free(Comparison *comparison) {
  if (!comparison)
    return;
  side_clear(&comparison->old);
  side_clear(&comparison->new);
  g_free(comparison->host);
  g_free(comparison->processor);
  g_array_unref(comparison->pairs);
  g_ptr_array_unref(comparison->changes);
  g_free(comparison);
}

Change *comparison_add_change(Comparison *comparison, const char *metric, Unit unit) {
  Change *change = g_new(Change, 1);
  *change = (Change){.metric = g_strdup(metric), .unit = unit, .verdict = VERDICT_INCONCLUSIVE};
  change->ratio = change->low = change->high = change->threshold = NAN;
  change->old_value = change->new_value = NAN;
  g_ptr_array_add(comparison->changes, change);
  return change;
}

void change_add_note(Change *change, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *sentence = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *before = change->note;
  change->note = before ? g_strconcat(before, "; ", sentence, NULL) : g_strdup(sentence);
}

void comparison_invalidate_changes(Comparison *comparison, const char *reason) {
  for (guint i = 0; i < comparison->changes->len; i++) {
    Change *change = comparison->changes->pdata[i];
    if (change->verdict == VERDICT_FAILED || change->verdict == VERDICT_NOT_CHECKED ||
        change->verdict == VERDICT_BROKEN)
      continue;
    // A side that skipped the work looks better than it is, so its being worse is still valid.
    if (change->verdict != VERDICT_REGRESSED || comparison->old.skipped_work) {
      g_clear_pointer(&change->note, g_free);
      change->verdict = VERDICT_BROKEN;
      change->ratio = change->low = change->high = NAN;
      change->is_at_least = FALSE;
      change->old_value = comparison->old.skipped_work ? NAN : change->old_value;
      change->new_value = comparison->new.skipped_work ? NAN : change->new_value;
    }
    change_add_note(change, "%s", reason);
  }
}

Sample sample_not_run(void) {
  return (Sample){OUTCOME_NOT_RUN, NAN, NAN, NAN, NAN, NAN, NAN};
}

const char *comparison_failure(const Comparison *comparison) {
  return comparison->new.failure ? comparison->new.failure : comparison->old.failure;
}

const Change *comparison_change(const Comparison *comparison, const char *metric) {
  for (guint i = 0; i < comparison->changes->len; i++) {
    const Change *change = comparison->changes->pdata[i];
    if (g_ascii_strcasecmp(change->metric, metric) == 0)
      return change;
  }
  return NULL;
}

gboolean comparisons_check(const GPtrArray *comparisons, GError **error) {
  for (guint i = 0; i < comparisons->len; i++) {
    const Comparison *comparison = comparisons->pdata[i];
    const ComparisonSide *side = comparison->new.failure ? &comparison->new : &comparison->old;
    if (side->failure)
      return FAIL(error, ERROR_FAILED, "%s: %s", side->case_name, side->failure);
  }
  return TRUE;
}

Figure unit_text(Unit unit, double value) {
  if (unit == UNIT_SECONDS || isnan(value))
    return text_seconds(value);
  if (unit == UNIT_BYTES)
    return text_bytes(value);
  if (unit == UNIT_RULE)
    return value == 1 ? (Figure){"holds"} : (Figure){"broken"};
  Figure figure;
  g_snprintf(figure.text, sizeof figure.text, "%.*f", value == round(value) || value > 1e3 ? 0 : 3,
             value);
  return figure;
}

static const char *const verdict_names[] = {"unchanged",    "regressed", "improved",
                                            "inconclusive", "failed",    "not checked",
                                            "measured",     "broken",    NULL};
static const char *const outcome_names[] = {"not run",   "finished",       "failed",
                                            "crashed",   "input rejected", "out of memory",
                                            "timed out", "cut off",        NULL};
static const char *const method_names[] = {"shared", "solo", "threads", NULL};
static const char *const unit_names[] = {"seconds", "bytes", "count", "rule", NULL};

static gboolean find_name(const char *const *names, const char *name, guint *value) {
  int index = strv_index(names, name);
  if (index >= 0)
    *value = (guint)index;
  return index >= 0;
}

const char *verdict_name(Verdict verdict) {
  return verdict_names[verdict];
}

gboolean verdict_from_name(const char *name, Verdict *verdict) {
  return find_name(verdict_names, name, verdict);
}

const char *outcome_name(Outcome outcome) {
  return outcome_names[outcome];
}

gboolean outcome_from_name(const char *name, Outcome *outcome) {
  return find_name(outcome_names, name, outcome);
}

const char *method_name(Method method) {
  return method_names[method];
}

gboolean method_from_name(const char *name, Method *method) {
  return find_name(method_names, name, method);
}

const char *unit_name(Unit unit) {
  return unit_names[unit];
}

gboolean unit_from_name(const char *name, Unit *unit) {
  return find_name(unit_names, name, unit);
}
