// A revision is written as its name, and `commits` gives each name's subject, author and time once.
#include "results/bisection.h"

#include <math.h>

typedef struct {
  cJSON *commits;
  GHashTable *listed;
} Writer;

static cJSON *name_new(Writer *writer, const Revision *revision) {
  if (revision->subject && g_hash_table_add(writer->listed, revision->name)) {
    cJSON *commit = cJSON_AddObjectToObject(writer->commits, revision->name);
    json_add_text(commit, "subject", revision->subject);
    json_add_text(commit, "author", revision->author);
    json_add_number(commit, "time", revision->time);
  }
  g_autofree char *valid = g_utf8_make_valid(revision->name, -1);
  return cJSON_CreateString(valid);
}

static void add_revision(Writer *writer, cJSON *object, const char *key, const Revision *revision) {
  if (revision)
    cJSON_AddItemToObject(object, key, name_new(writer, revision));
}

static void add_revisions(Writer *writer, cJSON *object, const char *key, const GPtrArray *list) {
  cJSON *array = cJSON_AddArrayToObject(object, key);
  for (guint i = 0; i < list->len; i++)
    cJSON_AddItemToArray(array, name_new(writer, list->pdata[i]));
}

static void add_ratio(cJSON *object, double ratio, double low, double high) {
  json_add_number(object, "ratio", ratio);
  json_add_number(object, "low", low);
  json_add_number(object, "high", high);
}

static void write_step(Writer *writer, cJSON *json, const Bisection *bisection, const Step *step) {
  json_add_text(json, "case", bisection->case_name);
  json_add_text(json, "metric", bisection->metric);
  add_revision(writer, json, "revision", step->culprit);
  add_revisions(writer, json, "candidates", step->candidates);
  add_revisions(writer, json, "requires", step->required);
  add_revisions(writer, json, "landings", step->landings);
  add_revision(writer, json, "merge", step->merge);
  json_add_number(json, "position", step->position);
  json_add_text(json, "evidence", evidence_name(step->evidence));
  add_ratio(json, step->ratio, step->low, step->high);
  cJSON_AddBoolToObject(json, "at_least", step->is_at_least);
  json_add_number(json, "share", step->share);
  json_add_text(json, "before", step->before);
  json_add_text(json, "after", step->after);
  if (step->baseline) {
    json_add_text(json, "baseline", step->baseline);
    json_add_number(json, "removed_share", step->removed_share);
    json_add_number(json, "remaining_ratio", step->remaining_ratio);
    cJSON_AddBoolToObject(json, "is_fixed", step->is_fixed);
  }
  json_add_text(json, "report", step->report_path);
  if (step->explanation)
    cJSON_AddItemToObject(json, "explanation", explanation_to_json(step->explanation));
}

static void write_probe(Writer *writer, cJSON *json, const Probe *probe) {
  json_add_text(json, "kind", probe_kind_name(probe->kind));
  json_add_number(json, "position", probe->position);
  add_revision(writer, json, "revision", probe->revision);
  json_add_number(json, "commits", probe->commits);
  add_ratio(json, probe->ratio, probe->low, probe->high);
  json_add_text(json, "failure", probe->failure);
}

static void write_effort(cJSON *json, const Bisection *bisection) {
  json_add_number(json, "builds", bisection->builds);
  json_add_number(json, "runs", bisection->runs);
  json_add_number(json, "files_compiled", bisection->files_compiled);
  json_add_number(json, "rounds", bisection->rounds);
  json_add_number(json, "seconds", bisection->seconds);
}

cJSON *bisection_to_json(const Bisection *bisection) {
  g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
  Writer writer = {cJSON_CreateObject(), listed};
  cJSON *json = cJSON_CreateObject();
  json_add_text(json, "verdict", bisection_verdict_name(bisection->verdict));
  json_add_text(json, "case", bisection->case_name);
  json_add_text(json, "metric", bisection->metric);
  json_add_text(json, "find", bisection->is_for_fix ? "fix" : "regression");
  add_revision(&writer, json, "old", bisection->old);
  add_revision(&writer, json, "new", bisection->new);
  json_add_number(json, "length", bisection->length);
  json_add_number(json, "relevant", bisection->relevant);
  add_ratio(json, bisection->ratio, bisection->low, bisection->high);
  cJSON_AddBoolToObject(json, "at_least", bisection->is_at_least);
  json_add_number(json, "threshold", bisection->threshold);
  write_effort(json, bisection);
  json_add_text(json, "host", bisection->host);
  json_add_number(json, "finished", bisection->finished);

  cJSON *steps = cJSON_AddArrayToObject(json, "steps");
  for (guint i = 0; i < bisection->steps->len; i++)
    write_step(&writer, json_append_object(steps), bisection, bisection->steps->pdata[i]);
  cJSON *probes = cJSON_AddArrayToObject(json, "probes");
  for (guint i = 0; i < bisection->probes->len; i++)
    write_probe(&writer, json_append_object(probes), bisection->probes->pdata[i]);
  json_add_strv(json, "notes", CONST_STRV(bisection->notes->pdata));
  cJSON_AddItemToObject(json, "commits", writer.commits);
  return json;
}

// Steps of several cases stand together oldest first, and otherwise in the order of their cases.
static void insert_step(cJSON *steps, const cJSON *step) {
  int at = 0;
  const cJSON *other;
  cJSON_ArrayForEach (other, steps)
    at += json_count(other, "position") <= json_count(step, "position");
  cJSON *brief = cJSON_Duplicate(step, TRUE);
  cJSON_DeleteItemFromObject(brief, "explanation");
  cJSON_InsertItemInArray(steps, at, brief);
}

cJSON *bisections_to_json(const GPtrArray *bisections) {
  Bisection sum = {0};
  cJSON *steps = cJSON_CreateArray();
  cJSON *parts = cJSON_CreateArray();
  for (guint i = 0; i < bisections->len; i++) {
    const Bisection *bisection = bisections->pdata[i];
    sum.builds += bisection->builds;
    sum.runs += bisection->runs;
    sum.files_compiled += bisection->files_compiled;
    sum.rounds += bisection->rounds;
    sum.seconds += bisection->seconds;
    cJSON *part = bisection_to_json(bisection);
    const cJSON *step;
    cJSON_ArrayForEach (step, json_get(part, "steps"))
      insert_step(steps, step);
    cJSON_AddItemToArray(parts, part);
  }
  cJSON *document = json_document_new();
  json_add_text(document, "verdict", bisection_verdict_name(bisections_verdict(bisections)));
  write_effort(document, &sum);
  cJSON_AddItemToObject(document, "steps", steps);
  cJSON_AddItemToObject(document, "bisections", parts);
  return document;
}
