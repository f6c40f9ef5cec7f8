#include "suite/engine/job_file.h"

#include "results/support/error.h"

gboolean job_file_write(const char *path, const JobKind *kind, const cJSON *request,
                        GError **error) {
  g_autoptr(cJSON) job = json_document_new();
  json_add_text(job, "kind", kind->name);
  cJSON_AddItemToObject(job, "request", cJSON_Duplicate(request, TRUE));
  return json_write(job, path, error);
}

static const JobKind *find_kind(const char *name) {
  static const JobKind *const kinds[] = {&build_job, &measure_job};
  for (guint i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (g_strcmp0(kinds[i]->name, name) == 0)
      return kinds[i];
  return NULL;
}

gboolean job_file_run(const char *path, const char *answer_path, Progress *progress,
                      GError **error) {
  g_autoptr(cJSON) job = json_document_read(path, error);
  if (!job)
    return FALSE;
  const JobKind *kind = find_kind(json_text(job, "kind"));
  if (!kind || !json_get(job, "request"))
    return FAIL(error, ERROR_INPUT, "%s holds no job", path);
  g_autoptr(GError) failure = NULL;
  g_autoptr(cJSON) answer = json_document_new();
  json_add_text(answer, "host", g_get_host_name());
  cJSON *result = kind->run(json_get(job, "request"), progress, &failure);
  if (result) {
    cJSON_AddItemToObject(answer, "result", result);
  } else {
    json_add_text(answer, "error", failure->message);
    json_add_number(answer, "code",
                    failure->domain == LTOWATCH_ERROR ? failure->code : ERROR_FAILED);
  }
  return json_write(answer, answer_path, error);
}

const cJSON *job_answer_result(const cJSON *answer, GError **error) {
  if (json_text(answer, "error"))
    return FAIL_NULL(error, (ErrorCode)json_count(answer, "code"), "on %s: %s",
                     json_text(answer, "host"), json_text(answer, "error"));
  return json_get(answer, "result");
}
