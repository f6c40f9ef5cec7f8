#include "suite/engine/engine.h"

#include "suite/engine/cluster.h"

static gboolean is_local(const Context *context) {
  return g_str_equal(settings_text(context->settings, "engine"), "local");
}

static Cluster *cluster_of(Context *context, GError **error) {
  if (!context->cluster)
    context->cluster = cluster_open(context, error);
  return context->cluster;
}

// Where Slurm does not answer, the first batch will say so.
guint engine_width(Context *context) {
  return is_local(context) || !cluster_of(context, NULL) ? 1 : cluster_width(context->cluster);
}

static gboolean run_here(Context *context, const Batch *batch, GError **error) {
  for (guint i = 0; i < batch->requests->len; i++) {
    if (batch->wanted && !batch->wanted(i, batch->data))
      continue;
    if (!context_has_time(context, error))
      return FALSE;
    g_autoptr(cJSON) result = batch->kind->run(batch->requests->pdata[i], context->progress, error);
    if (!result || !batch->done(i, result, batch->data, error))
      return FALSE;
  }
  return TRUE;
}

typedef struct {
  const JobKind *kind;
  const cJSON *request;
  Progress *progress;
  GThread *thread;
  cJSON *result;
  GError *error;
} LightJob;

static gpointer run_light_job(gpointer data) {
  LightJob *job = data;
  job->result = job->kind->run(job->request, job->progress, &job->error);
  return NULL;
}

// Nobody hears of a job until all have ended, since they may go on to measure.
static gboolean run_together(Context *context, const Batch *batch, GError **error) {
  guint count = batch->requests->len;
  g_autofree LightJob *jobs = g_new(LightJob, count);
  for (guint i = 0; i < count; i++) {
    jobs[i] = (LightJob){batch->kind, batch->requests->pdata[i], i == 0 ? context->progress : NULL};
    jobs[i].thread = g_thread_new(NULL, run_light_job, &jobs[i]);
  }
  for (guint i = 0; i < count; i++)
    g_thread_join(jobs[i].thread);
  gboolean is_done = TRUE;
  for (guint i = 0; i < count; i++) {
    if (is_done && jobs[i].error)
      g_propagate_error(error, g_steal_pointer(&jobs[i].error));
    is_done = is_done && jobs[i].result && batch->done(i, jobs[i].result, batch->data, error);
    cJSON_Delete(jobs[i].result);
    g_clear_error(&jobs[i].error);
  }
  return is_done;
}

gboolean engine_run(Context *context, const Batch *batch, GError **error) {
  if (is_local(context) && batch->is_light)
    return context_has_time(context, error) && run_together(context, batch, error);
  if (is_local(context))
    return run_here(context, batch, error);
  return cluster_of(context, error) && cluster_run(context->cluster, batch, error);
}
