#include "suite/engine/cluster.h"

#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/text.h"
#include "suite/engine/job_file.h"
#include "suite/engine/slurm.h"

enum { MOST_NODES = 16, MOST_ATTEMPTS = 5 };

#define REQUEST ".request.json"
#define ANSWER ".answer.json"

// A run's jobs are files in the cache's jobs/ID/, named as Slurm knows them. The run holds a lock
// there, so a folder that can be locked is that of a run that has ended.
struct Cluster {
  const Context *context;
  char *id;
  char *folder;
  Lock *lock;
  guint nodes;
  guint started;
  GPtrArray *lost; // nodes that jobs keep off
};

typedef struct {
  guint index; // in the batch
  guint attempts;
  char *name;
  char *request_path, *answer_path;
} Job;

// One batch on its way. `processes` runs parallel to `running`.
typedef struct {
  Cluster *cluster;
  const Batch *batch;
  GQueue waiting;
  GPtrArray *running, *processes;
  guint finished;
} Round;

static void cancel_abandoned(const char *folder) {
  g_autofree char *lock_path = g_build_filename(folder, "lock", NULL);
  g_autoptr(Lock) lock = lock_take(lock_path, LOCK_MODE_TRY, NULL);
  g_auto(GStrv) files = folder_list(folder);
  gboolean is_cleared = lock != NULL;
  for (char **file = files; is_cleared && *file; file++)
    if (g_str_has_suffix(*file, REQUEST)) {
      (*file)[strlen(*file) - strlen(REQUEST)] = '\0';
      is_cleared = slurm_cancel(*file, NULL);
    }
  if (is_cleared)
    path_remove(folder);
}

static gboolean claim_folder(Cluster *cluster, const char *jobs, GError **error) {
  g_autofree char *sweep_path = g_strconcat(jobs, ".lock", NULL);
  g_autoptr(Lock) sweeping = lock_take(sweep_path, LOCK_MODE_WAIT, error);
  if (!sweeping)
    return FALSE;
  g_auto(GStrv) runs = folder_list(jobs);
  for (char **run = runs; *run; run++) {
    g_autofree char *folder = g_build_filename(jobs, *run, NULL);
    if (g_regex_match_simple("^ltowatch-[0-9a-f]{8}$", *run, G_REGEX_RAW, 0))
      cancel_abandoned(folder);
  }
  if (!(cluster->folder = context_folder(jobs, cluster->id, error)))
    return FALSE;
  g_autofree char *lock_path = g_build_filename(cluster->folder, "lock", NULL);
  return (cluster->lock = lock_take(lock_path, LOCK_MODE_WAIT, error)) != NULL;
}

Cluster *cluster_open(const Context *context, GError **error) {
  Cluster *cluster = g_new(Cluster, 1);
  *cluster = (Cluster){.context = context,
                       .id = g_strdup_printf("ltowatch-%08x", g_random_int()),
                       .lost = g_ptr_array_new_null_terminated(1, g_free, TRUE)};
  g_autofree char *jobs = context_folder(context->cache, "jobs", error);
  if (!jobs || !slurm_count_nodes(context->settings, &cluster->nodes, error) ||
      !claim_folder(cluster, jobs, error))
    g_clear_pointer(&cluster, cluster_free);
  return cluster;
}

void cluster_free(Cluster *cluster) {
  if (!cluster)
    return;
  if (cluster->folder)
    path_remove(cluster->folder);
  lock_release(cluster->lock);
  g_ptr_array_unref(cluster->lost);
  g_free(cluster->id);
  g_free(cluster->folder);
  g_free(cluster);
}

// A lost node does not change it: a search that is run again must ask for the same probes.
guint cluster_width(const Cluster *cluster) {
  double chosen = settings_number(cluster->context->settings, "slurm.nodes");
  return chosen > 0 ? (guint)chosen : CLAMP(cluster->nodes, 1, MOST_NODES);
}

static void job_forget_files(Job *job) {
  if (job->name) {
    path_remove(job->request_path);
    path_remove(job->answer_path);
  }
  g_clear_pointer(&job->name, g_free);
  g_clear_pointer(&job->request_path, g_free);
  g_clear_pointer(&job->answer_path, g_free);
}

static void job_free(gpointer job) {
  job_forget_files(job);
  g_free(job);
}

static void round_clear(Round *round) {
  for (guint i = 0; i < round->processes->len; i++)
    process_stop(round->processes->pdata[i]);
  g_ptr_array_unref(round->processes);
  g_ptr_array_unref(round->running);
  g_queue_clear_full(&round->waiting, job_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Round, round_clear)

static gboolean start_next(Round *round, GError **error) {
  Cluster *cluster = round->cluster;
  Job *job = g_queue_peek_head(&round->waiting);
  job_forget_files(job);
  job->attempts++;
  job->name = g_strdup_printf("%s-%u", cluster->id, ++cluster->started);
  job->request_path = g_strconcat(cluster->folder, "/", job->name, REQUEST, NULL);
  job->answer_path = g_strconcat(cluster->folder, "/", job->name, ANSWER, NULL);
  if (!context_has_time(cluster->context, error) ||
      !job_file_write(job->request_path, round->batch->kind,
                      round->batch->requests->pdata[job->index], error))
    return FALSE;
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  Process *process = slurm_start(
      cluster->context->settings, job->name, CONST_STRV(cluster->lost->pdata),
      STRV(program, "job", "--config=/dev/null", job->request_path, job->answer_path), error);
  if (!process)
    return FALSE;
  g_ptr_array_add(round->running, g_queue_pop_head(&round->waiting));
  g_ptr_array_add(round->processes, process);
  return TRUE;
}

static gboolean is_wanted(const Round *round, const Job *job) {
  return !round->batch->wanted || round->batch->wanted(job->index, round->batch->data);
}

static gboolean fill_nodes(Round *round, GError **error) {
  for (guint i = round->running->len; i-- > 0;)
    if (!is_wanted(round, round->running->pdata[i])) {
      g_ptr_array_remove_index(round->processes, i);
      g_ptr_array_remove_index(round->running, i);
    }
  while (round->waiting.length > 0 && round->running->len < cluster_width(round->cluster))
    if (!is_wanted(round, g_queue_peek_head(&round->waiting)))
      job_free(g_queue_pop_head(&round->waiting));
    else if (!start_next(round, error))
      return FALSE;
  return TRUE;
}

// For a job that left no answer, which says nothing about its commit. FALSE: do not try it again.
static gboolean plan_retry(Cluster *cluster, const Job *job, Process *process, GError **error) {
  g_auto(SlurmFate) fate = slurm_fate(job->name);
  if (g_strcmp0(fate.state, "TIMEOUT") == 0)
    return FAIL(error, ERROR_FAILED,
                "a job reached Slurm's time limit on %s: raise time-limit in the config's [slurm]",
                fate.node);
  if (job->attempts == MOST_ATTEMPTS || (!fate.node && cluster->lost->len == 0))
    return process_check(process, error) &&
           FAIL(error, ERROR_FAILED, "a job's answer did not arrive: do all nodes share %s?",
                cluster->context->cache);
  slurm_cancel(job->name, NULL);
  progress_note(cluster->context->progress, "%s lost a job; trying it again",
                fate.node ? fate.node : "Slurm");
  if (fate.node && !g_str_equal(fate.state, "PREEMPTED") &&
      !g_strv_contains(CONST_STRV(cluster->lost->pdata), fate.node))
    g_ptr_array_add(cluster->lost, g_steal_pointer(&fate.node));
  else if (!fate.node)
    g_ptr_array_set_size(cluster->lost, 0);
  // With every node tried, the first may be back.
  if (cluster->lost->len > 0 && cluster->lost->len >= cluster->nodes)
    g_ptr_array_remove_index(cluster->lost, 0);
  return TRUE;
}

static gboolean finish(Round *round, guint slot, GError **error) {
  g_autoptr(Process) process = g_ptr_array_steal_index(round->processes, slot);
  Job *job = g_ptr_array_steal_index(round->running, slot);
  if (!g_file_test(job->answer_path, G_FILE_TEST_EXISTS)) {
    g_queue_push_head(&round->waiting, job);
    return plan_retry(round->cluster, job, process, error);
  }
  guint index = job->index;
  g_autoptr(cJSON) answer = json_document_read(job->answer_path, error);
  job_free(job);
  round->finished++;
  const cJSON *result = answer ? job_answer_result(answer, error) : NULL;
  return result && round->batch->done(index, result, round->batch->data, error);
}

gboolean cluster_run(Cluster *cluster, const Batch *batch, GError **error) {
  g_auto(Round) round = {.cluster = cluster,
                         .batch = batch,
                         .running = g_ptr_array_new_with_free_func(job_free),
                         .processes = g_ptr_array_new_with_free_func((GDestroyNotify)process_free)};
  for (guint i = 0; i < batch->requests->len; i++)
    g_queue_push_tail(&round.waiting, g_memdup2(&(Job){.index = i}, sizeof(Job)));
  while (fill_nodes(&round, error)) {
    if (round.running->len == 0)
      return TRUE;
    progress_status(cluster->context->progress, "%s jobs on Slurm: %u sent, %u of %u done",
                    batch->kind->name, round.running->len, round.finished, batch->requests->len);
    int slot = process_wait_any((Process **)round.processes->pdata, round.processes->len, 10);
    if (slot >= 0 ? !finish(&round, (guint)slot, error)
                  : !context_has_time(cluster->context, error))
      return FALSE;
  }
  return FALSE;
}
