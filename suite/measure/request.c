#include "suite/measure/request.h"

#include "suite/measure/counters.h"

#include <math.h>

// By default only what looks like a hang is cut off, since a size is worth more than a bound. A
// caller that names a ratio wants the time saved.
static const double usual_cut_off_ratio = 20, usual_cut_off_seconds = 10;
static const double asked_cut_off_seconds = 0.5;

const char *request_metric(const Settings *settings, const MeasureRequest *request) {
  const char *metric = request->metric ? request->metric : settings_text(settings, "metric");
  return !metric && request->limit > 0 ? "cpu" : metric;
}

static gboolean is_timed_metric(const char *metric) {
  g_autofree char *folded = g_ascii_strdown(metric, -1);
  return g_strv_contains(metric_names, folded);
}

gboolean measure_has_metric(const Input *input, const char *metric) {
  return is_timed_metric(metric) ? input->is_timed : counters_find(input, metric) != NULL;
}

double measure_threshold(const Settings *settings, const char *metric) {
  double threshold = settings_threshold(settings, metric);
  for (Metric timed = 0; isnan(threshold) && timed <= METRIC_INSTRUCTIONS; timed++)
    if (g_ascii_strcasecmp(metric, metric_names[timed]) == 0)
      return metric_default_threshold(timed);
  return isnan(threshold) ? 0 : threshold;
}

static double choose_threshold(const Settings *settings, const MeasureRequest *request,
                               const char *metric) {
  return request->limit > 0 ? request->limit - 1 : measure_threshold(settings, metric);
}

static gboolean is_asked(const char *only, const MeasureRequest *request, Metric metric) {
  if (only)
    return g_ascii_strcasecmp(only, metric_names[metric]) == 0;
  if (!request->new.input->is_timed)
    return FALSE;
  if (metric != METRIC_WALL)
    return TRUE;
  return request->fixed_pairs
             ? request->method == METHOD_THREADS
             : request->requires_wall || (request->is_nightly && request->new.input->is_threaded);
}

static gboolean is_same_command(const Side *old, const Side *new) {
  return old->toolchain && g_str_equal(old->toolchain->bin, new->toolchain->bin) &&
         g_strcmp0(old->input->directory, new->input->directory) == 0 &&
         g_strv_equal(CONST_STRV(old->input->argv), CONST_STRV(new->input->argv));
}

static Question make_question(const Settings *settings, const MeasureRequest *request) {
  Question question = {.is_budget = request->limit > 0,
                       .is_alone = !request->old.toolchain,
                       .is_same_command = is_same_command(&request->old, &request->new),
                       .is_nightly = request->is_nightly,
                       .requires_wall = request->requires_wall,
                       .fixed_pairs = request->fixed_pairs,
                       .fixed_method = request->method,
                       .seconds = request->seconds > 0 ? request->seconds
                                                       : settings_number(settings, "case-time")};
  const char *only = request_metric(settings, request);
  for (Metric metric = 0; metric <= METRIC_INSTRUCTIONS; metric++)
    question.thresholds[metric] = is_asked(only, request, metric)
                                      ? choose_threshold(settings, request, metric_names[metric])
                                      : NAN;
  // Wall time on a shared core means nothing.
  if (!isnan(question.thresholds[METRIC_WALL]) && request->method == METHOD_SHARED)
    question.fixed_method = METHOD_THREADS;
  return question;
}

static void choose_counters(const Settings *settings, const MeasureRequest *request,
                            cJSON *chosen) {
  const char *only = request_metric(settings, request);
  const Input *input = request->new.input;
  if (!only && request->fixed_pairs && input->is_timed)
    return;
  for (guint i = 0; input->counters && i < input->counters->len; i++) {
    const Counter *counter = input->counters->pdata[i];
    gboolean is_shared =
        !request->old.toolchain || counters_find(request->old.input, counter->name);
    if (only ? counter == counters_find(input, only) : counter->role != COUNTER_PROOF && is_shared)
      json_add_number(chosen, counter->name, choose_threshold(settings, request, counter->name));
  }
}

static PlanSide plan_side(const Side *side) {
  const Toolchain *toolchain = side->toolchain;
  return toolchain ? (PlanSide){toolchain->name, toolchain->revision, toolchain->id, toolchain->bin,
                                side->input}
                   : (PlanSide){0};
}

static void choose_cut_off(const MeasureRequest *request, Plan *plan) {
  const double *thresholds = plan->question.thresholds;
  gboolean judges_time = !isnan(thresholds[METRIC_CPU]) || !isnan(thresholds[METRIC_WALL]) ||
                         !isnan(thresholds[METRIC_INSTRUCTIONS]);
  gboolean is_named = request->cut_off_ratio > 0;
  plan->cut_off_seconds = is_named ? asked_cut_off_seconds : usual_cut_off_seconds;
  plan->cut_off_ratio =
      is_named ? request->cut_off_ratio : fmax(usual_cut_off_ratio, 2 * request->limit);
  // A run that is stopped for its time has not shown its peak memory or its counters.
  if (!judges_time)
    plan->cut_off_ratio = NAN;
}

Plan request_plan(const Settings *settings, const MeasureRequest *request, cJSON *counters) {
  choose_counters(settings, request, counters);
  Plan plan = {.sides = {plan_side(&request->old), plan_side(&request->new)},
               .question = make_question(settings, request),
               .counters = counters,
               .lists_proofs = !request_metric(settings, request),
               .expected_ratio = NAN,
               .timeout_seconds = settings_number(settings, "timeout"),
               .memory_cap_bytes = settings_number(settings, "memory-cap")};
  plan.event =
      isnan(plan.question.thresholds[METRIC_INSTRUCTIONS]) ? EVENT_NONE : EVENT_INSTRUCTIONS;
  if (!request_metric(settings, request) && !request->fixed_pairs && request->new.input->is_timed)
    plan.off_cpu_wall_threshold = measure_threshold(settings, metric_names[METRIC_WALL]);
  choose_cut_off(request, &plan);
  return plan;
}

static char *find_obstacle(const Side *side, const char *only) {
  if (!side->toolchain)
    return NULL;
  if (only && !measure_has_metric(side->input, only))
    return g_strdup_printf("%s has no metric %s", side->input->name, only);
  if (side->input->tool && !toolchain_has(side->toolchain, side->input->tool))
    return g_strdup_printf("%s has no %s in %s", side->toolchain->name, side->input->tool,
                           side->toolchain->bin);
  return NULL;
}

static void add_unchecked(Comparison *comparison, const char *metric, Unit unit, const char *why) {
  Change *change = comparison_add_change(comparison, metric, unit);
  change->verdict = VERDICT_NOT_CHECKED;
  change_add_note(change, "%s", why);
}

Comparison *request_decline(const Settings *settings, const MeasureRequest *request) {
  const char *only = request_metric(settings, request);
  g_autofree char *why = find_obstacle(&request->new, only);
  why = why ? why : find_obstacle(&request->old, only);
  if (!why)
    return NULL;
  g_autoptr(cJSON) counters = cJSON_CreateObject();
  Plan plan = request_plan(settings, request, counters);
  Comparison *comparison = plan_start_comparison(&plan);
  for (Metric metric = 0; metric < METRIC_INSTRUCTIONS; metric++)
    if (!isnan(plan.question.thresholds[metric]))
      add_unchecked(comparison, metric_names[metric], metric_unit(metric), why);
  const cJSON *counter;
  cJSON_ArrayForEach (counter, counters) {
    CounterRole role = counters_find(request->new.input, counter->string)->role;
    add_unchecked(comparison, counter->string, role == COUNTER_METRIC ? UNIT_COUNT : UNIT_RULE,
                  why);
  }
  if (only && comparison->changes->len == 0)
    add_unchecked(comparison, only, UNIT_COUNT, why);
  return comparison;
}
