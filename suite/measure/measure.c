#include "suite/measure/measure.h"

#include "results/store/comparisons.h"
#include "results/support/clock.h"
#include "results/support/error.h"
#include "results/support/key.h"
#include "suite/engine/engine.h"
#include "suite/measure/request.h"

#include <math.h>

typedef struct {
  Context *context;
  Store *store;
  GPtrArray *comparisons; // one for each request; NULL until it is answered
  GPtrArray *jobs;        // of cJSON, for the requests that need one
  GArray *job_requests;   // for each job, its request's index
  GPtrArray *job_keys;    // and its reuse key, or NULL
  guint jobs_done;
  guint request_count;
  guint claims;
  const cJSON *hosts;
  gboolean is_quiet;
  gint64 started;
} Measuring;

static void measuring_clear(Measuring *measuring) {
  g_ptr_array_unref(measuring->comparisons);
  g_ptr_array_unref(measuring->jobs);
  g_array_unref(measuring->job_requests);
  g_ptr_array_unref(measuring->job_keys);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Measuring, measuring_clear)

gboolean measure_check_metric(const Settings *settings, const GPtrArray *inputs, GError **error) {
  const char *metric = settings_text(settings, "metric");
  if (!metric)
    return TRUE;
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)metric_names);
  for (guint i = 0; i < inputs->len; i++) {
    const Input *input = inputs->pdata[i];
    if (measure_has_metric(input, metric))
      return TRUE;
    for (guint j = 0; j < input->counters->len; j++)
      g_strv_builder_add(builder, ((const Counter *)input->counters->pdata[j])->name);
  }
  g_auto(GStrv) names = g_strv_builder_end(builder);
  g_autofree char *hint = g_strv_contains(metric_names, metric)
                              ? g_strdup(": they are not timed")
                              : text_suggest(metric, CONST_STRV(names));
  return FAIL(error, ERROR_INPUT, "none of the cases has the metric '%s'%s", metric, hint);
}

// Counters are exact and raise no false alarms. Instructions hardly do, and may not be counted.
static guint count_claims(const Settings *settings, const MeasureRequest *requests, guint count) {
  guint claims = 0;
  for (guint i = 0; i < count; i++) {
    g_autoptr(cJSON) counters = cJSON_CreateObject();
    Question question = request_plan(settings, &requests[i], counters).question;
    guint own = 0;
    for (Metric metric = 0; metric <= METRIC_INSTRUCTIONS; metric++)
      own += !isnan(question.thresholds[metric]) && (metric != METRIC_INSTRUCTIONS || own == 0);
    claims += question.fixed_pairs || question.is_alone ? 0 : own;
  }
  return claims;
}

static char *make_reuse_key(const Plan *plan, const char *tag) {
  g_autoptr(cJSON) json = plan_to_json(plan);
  g_autofree char *text = json_to_text(json);
  g_autoptr(Key) key = key_new("comparison 2");
  key_add(key, "tag", tag);
  key_add(key, "plan", text);
  return key_finish(key);
}

// A prebuilt toolchain loads libraries, and a custom command opens files, that no key covers.
static bool is_self_contained(const Side *side) {
  if (!side->toolchain)
    return true;
  if (!side->toolchain->revision || g_str_equal(side->input->name, "command"))
    return false;
  // An absolute or parent path, as in `/x`, `-L/x`, `--sysroot=/x` and `@../x`.
  for (char **argument = side->input->argv; *argument; argument++)
    if (g_regex_match_simple("(^|^-\\w+|[=,@])/|\\.\\.", *argument, 0, 0))
      return false;
  return true;
}

bool measure_allows_reuse(const MeasureRequest *request) {
  return is_self_contained(&request->old) && is_self_contained(&request->new);
}

static gboolean reuse_stored(Store *store, const char *key, Comparison **comparison,
                             GError **error) {
  gint64 id = 0;
  if (key && !store_find_comparison(store, key, &id, error))
    return FALSE;
  if (id && (*comparison = store_get_comparison(store, id, error)))
    (*comparison)->runs = 0;
  return !id || *comparison;
}

// Answers the request where that needs no run, and otherwise adds its job.
static gboolean add_request(Measuring *measuring, const MeasureRequest *request, GError **error) {
  const Settings *settings = measuring->context->settings;
  guint index = measuring->comparisons->len;
  g_autoptr(cJSON) counters = cJSON_CreateObject();
  Plan plan = request_plan(settings, request, counters);
  g_autofree char *key = request->reuse && measure_allows_reuse(request)
                             ? make_reuse_key(&plan, request->reuse)
                             : NULL;
  Comparison *answer = request_decline(settings, request);
  if (!answer && !reuse_stored(measuring->store, key, &answer, error))
    return FALSE;
  g_ptr_array_add(measuring->comparisons, answer);
  if (answer)
    return TRUE;
  plan.hosts = measuring->hosts;
  // Any case may take its full time to prove a regression; proving the lack of one is shared out.
  plan.question.calm_seconds = plan.question.seconds / measuring->request_count;
  plan.question.claims = request->fixed_pairs ? 1 : measuring->claims;
  plan.expected_ratio = request->expected_ratio > 0 ? request->expected_ratio : NAN;
  g_ptr_array_add(measuring->jobs, plan_to_json(&plan));
  g_array_append_val(measuring->job_requests, index);
  g_ptr_array_add(measuring->job_keys, g_steal_pointer(&key));
  return TRUE;
}

// A failure is quick to see again, and may have been the machine's doing.
static gboolean is_reusable(const ComparisonSide *side) {
  return !side->failure || side->outcome == OUTCOME_TIMED_OUT;
}

static gboolean record(Store *store, Comparison *comparison, const char *key, GError **error) {
  g_autoptr(Transaction) transaction = store_begin(store, error);
  gboolean reuses = is_reusable(&comparison->old) && is_reusable(&comparison->new);
  if (!transaction || !store_add_comparison(store, comparison, reuses ? key : NULL, error))
    return FALSE;
  for (guint method = 0; method < METHOD_COUNT; method++) {
    guint freedom;
    double noise = reading_host_noise(comparison->pairs, method, &freedom);
    if (!isnan(noise) && !store_add_noise(store, comparison->host, method, noise, freedom, error))
      return FALSE;
  }
  return transaction_commit(transaction, error);
}

static void note_progress(const Measuring *measuring, const Comparison *comparison) {
  guint done = measuring->jobs_done, count = measuring->jobs->len;
  double seconds = clock_seconds_since(measuring->started);
  double left = seconds / done * (count - done);
  if (!measuring->is_quiet && left >= 5)
    progress_note(measuring->context->progress, "Measured %s (%u of %u), about %s left",
                  comparison->new.case_name, done, count, text_seconds(left).text);
}

static gboolean take_result(guint job, const cJSON *result, gpointer data, GError **error) {
  Measuring *measuring = data;
  Comparison *comparison = comparison_from_json(result, error);
  if (!comparison)
    return FALSE;
  measuring->comparisons->pdata[g_array_index(measuring->job_requests, guint, job)] = comparison;
  measuring->jobs_done++;
  note_progress(measuring, comparison);
  return record(measuring->store, comparison, measuring->job_keys->pdata[job], error);
}

GPtrArray *measure_all(Context *context, const MeasureRequest *requests, guint count,
                       GError **error) {
  Store *store = context_store(context, error);
  g_autoptr(cJSON) hosts = store ? store_get_noise(store, error) : NULL;
  if (!hosts)
    return NULL;

  guint batch_count = count > 0 ? MAX(requests[0].batch_count, 1) : 1;
  g_auto(Measuring) measuring = {
      .context = context,
      .store = store,
      .comparisons = g_ptr_array_new_with_free_func((GDestroyNotify)comparison_free),
      .jobs = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete),
      .job_requests = g_array_new(FALSE, FALSE, sizeof(guint)),
      .job_keys = g_ptr_array_new_with_free_func(g_free),
      .request_count = count * batch_count,
      .claims = count_claims(context->settings, requests, count) * batch_count,
      .hosts = hosts,
      .is_quiet = count > 0 && requests[0].fixed_pairs,
      .started = g_get_monotonic_time()};
  for (guint i = 0; i < count; i++)
    if (!add_request(&measuring, &requests[i], error))
      return NULL;
  Batch batch = {&measure_job, measuring.jobs, take_result, .data = &measuring};
  return engine_run(context, &batch, error) ? g_ptr_array_ref(measuring.comparisons) : NULL;
}

Comparison *measure_one(Context *context, const MeasureRequest *request, GError **error) {
  g_autoptr(GPtrArray) comparisons = measure_all(context, request, 1, error);
  return comparisons ? g_ptr_array_steal_index(comparisons, 0) : NULL;
}
