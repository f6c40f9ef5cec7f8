// Runs jobs, here or on Slurm. A job is plain data in and plain data out: it never sees the store
// or the settings, and every path in it lies in the cache or is an installed program.
#pragma once

#include "results/support/json.h"
#include "suite/context.h"

typedef struct {
  const char *name;
  cJSON *(*run)(const cJSON *request, Progress *progress, GError **error);
} JobKind;

extern const JobKind build_job;
extern const JobKind measure_job;

// Hears of each job as it ends. Returning FALSE fails the batch.
typedef gboolean JobDone(guint index, const cJSON *result, gpointer data, GError **error);
// Asked of the jobs that wait or run, after each one that ends; FALSE cancels the job.
typedef gboolean JobWanted(guint index, gpointer data);

typedef struct {
  const JobKind *kind;
  GPtrArray *requests; // of cJSON
  JobDone *done;
  JobWanted *wanted; // or NULL
  gpointer data;
  gboolean is_light; // each job leaves cores idle, so the local engine too runs them all at once
} Batch;

// Fails with a job's error, or with ERROR_OUT_OF_TIME once the context's deadline has passed.
gboolean engine_run(Context *context, const Batch *batch, GError **error);
// How many jobs run at once: 1 on the local engine, where one job uses every core.
guint engine_width(Context *context);
