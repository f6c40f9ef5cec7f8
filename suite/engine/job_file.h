// A job as files: a request {format, kind, request} goes out, and an answer {format, host, result}
// or {format, host, error, code} comes back.
#pragma once

#include "suite/engine/engine.h"

gboolean job_file_write(const char *path, const JobKind *kind, const cJSON *request,
                        GError **error);
// Runs the job in a request file. The job's own error goes into the answer.
gboolean job_file_run(const char *path, const char *answer_path, Progress *progress,
                      GError **error);
// The answer's result, which the answer still owns, or its error.
const cJSON *job_answer_result(const cJSON *answer, GError **error);
