#include "results/bisection.h"

#include <math.h>

Revision *revision_new(const char *name, const char *subject, const char *author, gint64 time) {
  Revision *revision = g_new(Revision, 1);
  *revision = (Revision){g_strdup(name), g_strdup(subject), g_strdup(author), time};
  return revision;
}

Revision *revision_copy(const Revision *revision) {
  return revision_new(revision->name, revision->subject, revision->author, revision->time);
}

void revision_free(Revision *revision) {
  if (!revision)
    return;
  g_free(revision->name);
  g_free(revision->subject);
  g_free(revision->author);
  g_free(revision);
}

char *revision_label(const Revision *revision) {
  if (!revision->subject)
    return g_strdup(revision->name);
  return g_strdup_printf("%.12s %s", revision->name, revision->subject);
}

static GPtrArray *revisions_new(void) {
  return g_ptr_array_new_with_free_func((GDestroyNotify)revision_free);
}

Step *step_new(void) {
  Step *step = g_new0(Step, 1);
  step->candidates = revisions_new();
  step->required = revisions_new();
  step->landings = revisions_new();
  step->ratio = step->low = step->high = step->share = NAN;
  return step;
}

void step_free(Step *step) {
  if (!step)
    return;
  revision_free(step->culprit);
  revision_free(step->merge);
  g_ptr_array_unref(step->candidates);
  g_ptr_array_unref(step->required);
  g_ptr_array_unref(step->landings);
  g_free(step->before);
  g_free(step->after);
  g_free(step->baseline);
  g_clear_pointer(&step->explanation, explanation_free);
  g_free(step->report_path);
  g_free(step);
}

void probe_free(Probe *probe) {
  if (!probe)
    return;
  revision_free(probe->revision);
  g_free(probe->failure);
  g_free(probe);
}

Bisection *bisection_new(const char *case_name, const char *metric) {
  Bisection *bisection = g_new0(Bisection, 1);
  bisection->case_name = g_strdup(case_name);
  bisection->metric = g_strdup(metric);
  bisection->ratio = bisection->low = bisection->high = bisection->threshold = NAN;
  bisection->steps = g_ptr_array_new_with_free_func((GDestroyNotify)step_free);
  bisection->probes = g_ptr_array_new_with_free_func((GDestroyNotify)probe_free);
  bisection->notes = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  return bisection;
}

void bisection_free(Bisection *bisection) {
  if (!bisection)
    return;
  g_free(bisection->case_name);
  g_free(bisection->metric);
  revision_free(bisection->old);
  revision_free(bisection->new);
  g_ptr_array_unref(bisection->steps);
  g_ptr_array_unref(bisection->probes);
  g_ptr_array_unref(bisection->notes);
  g_free(bisection->host);
  g_free(bisection);
}

void bisection_note(Bisection *bisection, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_ptr_array_add(bisection->notes, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

Step *bisection_largest_step(const Bisection *bisection) {
  Step *largest = NULL;
  for (guint i = 0; i < bisection->steps->len; i++) {
    Step *step = bisection->steps->pdata[i];
    if (!largest || fabs(log(step->ratio)) > fabs(log(largest->ratio)))
      largest = step;
  }
  return largest;
}

BisectionVerdict bisections_verdict(const GPtrArray *bisections) {
  BisectionVerdict verdict = BISECTION_NONE;
  for (guint i = 0; i < bisections->len; i++)
    verdict = MAX(verdict, ((const Bisection *)bisections->pdata[i])->verdict);
  return verdict;
}

const char *bisection_verdict_name(BisectionVerdict verdict) {
  return (const char *const[]){"none", "inconclusive", "drift", "range", "found"}[verdict];
}

const char *evidence_name(Evidence evidence) {
  return evidence == EVIDENCE_REVERT ? "revert" : "parent";
}

const char *probe_kind_name(ProbeKind kind) {
  return (const char *const[]){"commit", "revert", "apply"}[kind];
}
