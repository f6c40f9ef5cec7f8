#include "suite/cli/command.h"
#include "suite/engine/job_file.h"

static Status run(Context *context, GError **error) {
  return job_file_run(context->arguments[0], context->arguments[1], context->progress, error)
             ? STATUS_DONE
             : STATUS_ERROR;
}

// What the Slurm engine runs on a node.
const Command job_command = {
    .name = "job", .usage = "REQUEST ANSWER", .min_arguments = 2, .max_arguments = 2, .run = run};
