#include "results/comparison.h"

#include "results/support/error.h"

static void add_sample(cJSON *pair, const char *key, const Sample *sample) {
  if (sample->outcome == OUTCOME_NOT_RUN)
    return;
  cJSON *json = cJSON_AddObjectToObject(pair, key);
  json_add_text(json, "outcome", outcome_name(sample->outcome));
  json_add_number(json, "cpu_seconds", sample->cpu_seconds);
  json_add_number(json, "wall_seconds", sample->wall_seconds);
  json_add_number(json, "memory_bytes", sample->memory_bytes);
  json_add_number(json, "instructions", sample->instructions);
  json_add_number(json, "output_bytes", sample->output_bytes);
  json_add_number(json, "off_cpu_seconds", sample->off_cpu_seconds);
}

static void add_side(cJSON *comparison, const char *key, const ComparisonSide *side) {
  cJSON *json = cJSON_AddObjectToObject(comparison, key);
  json_add_text(json, "toolchain", side->toolchain);
  json_add_text(json, "revision", side->revision);
  json_add_text(json, "toolchain_id", side->toolchain_id);
  json_add_text(json, "case", side->case_name);
  json_add_text(json, "case_version", side->case_version);
  json_add_text(json, "bitcode", side->bitcode);
  json_add_text(json, "outcome", outcome_name(side->outcome));
  json_add_text(json, "failure", side->failure);
  cJSON_AddBoolToObject(json, "skipped_work", side->skipped_work);
  json_add_number(json, "output_bytes", side->output_bytes);
}

static void fill_change(cJSON *json, const Change *change) {
  json_add_text(json, "metric", change->metric);
  json_add_text(json, "verdict", verdict_name(change->verdict));
  json_add_number(json, "ratio", change->ratio);
  json_add_number(json, "low", change->low);
  json_add_number(json, "high", change->high);
  cJSON_AddBoolToObject(json, "at_least", change->is_at_least);
  json_add_number(json, "threshold", change->threshold);
  cJSON_AddBoolToObject(json, "is_budget", change->is_budget);
  json_add_text(json, "unit", unit_name(change->unit));
  json_add_number(json, "old_value", change->old_value);
  json_add_number(json, "new_value", change->new_value);
  json_add_text(json, "method", method_name(change->method));
  json_add_number(json, "pairs", change->pairs);
  json_add_text(json, "note", change->note);
}

cJSON *comparison_to_json(const Comparison *comparison) {
  cJSON *json = cJSON_CreateObject();
  add_side(json, "old", &comparison->old);
  add_side(json, "new", &comparison->new);
  json_add_text(json, "host", comparison->host);
  json_add_text(json, "processor", comparison->processor);
  cJSON_AddBoolToObject(json, "output_changed", comparison->output_changed);
  json_add_number(json, "runs", comparison->runs);
  cJSON *changes = cJSON_AddArrayToObject(json, "changes");
  for (guint i = 0; i < comparison->changes->len; i++)
    fill_change(json_append_object(changes), comparison->changes->pdata[i]);
  cJSON *pairs = cJSON_AddArrayToObject(json, "pairs");
  for (guint i = 0; i < comparison->pairs->len; i++) {
    const Pair *pair = &g_array_index(comparison->pairs, Pair, i);
    cJSON *item = json_append_object(pairs);
    json_add_text(item, "method", method_name(pair->method));
    add_sample(item, "old", &pair->old);
    add_sample(item, "new", &pair->new);
  }
  return json;
}

cJSON *change_to_json(const Comparison *comparison, const Change *change) {
  cJSON *json = cJSON_CreateObject();
  json_add_text(json, "case", comparison->new.case_name);
  if (g_strcmp0(comparison->old.case_name, comparison->new.case_name) != 0)
    json_add_text(json, "old_case", comparison->old.case_name);
  json_add_text(json, "old", comparison->old.toolchain);
  json_add_text(json, "new", comparison->new.toolchain);
  fill_change(json, change);
  json_add_text(json, "bitcode", comparison->new.bitcode);
  return json;
}

cJSON *comparisons_changes_json(const GPtrArray *comparisons) {
  cJSON *changes = cJSON_CreateArray();
  for (guint i = 0; i < comparisons->len; i++) {
    const Comparison *comparison = comparisons->pdata[i];
    for (guint j = 0; j < comparison->changes->len; j++)
      cJSON_AddItemToArray(changes, change_to_json(comparison, comparison->changes->pdata[j]));
  }
  return changes;
}

// Remembers the first key that could not be read, so that only the end has to check.
typedef struct {
  const char *bad_key;
} Reader;

static const char *read_text(Reader *reader, const cJSON *json, const char *key) {
  const char *text = json_text(json, key);
  if (!text && !reader->bad_key)
    reader->bad_key = key;
  return text ? text : "";
}

// The value of an enumeration, by its name.
static guint read_choice(Reader *reader, const cJSON *json, const char *key,
                         gboolean (*from_name)(const char *, guint *)) {
  guint value = 0;
  if (!from_name(json_text(json, key), &value) && !reader->bad_key)
    reader->bad_key = key;
  return value;
}

static Sample read_sample(Reader *reader, const cJSON *json) {
  if (!json)
    return sample_not_run();
  return (Sample){.outcome = read_choice(reader, json, "outcome", outcome_from_name),
                  .cpu_seconds = json_number(json, "cpu_seconds"),
                  .wall_seconds = json_number(json, "wall_seconds"),
                  .memory_bytes = json_number(json, "memory_bytes"),
                  .instructions = json_number(json, "instructions"),
                  .off_cpu_seconds = json_number(json, "off_cpu_seconds"),
                  .output_bytes = json_number(json, "output_bytes")};
}

static ComparisonSide read_side(Reader *reader, const cJSON *json) {
  return (ComparisonSide){.toolchain = g_strdup(json_text(json, "toolchain")),
                          .revision = g_strdup(json_text(json, "revision")),
                          .toolchain_id = g_strdup(json_text(json, "toolchain_id")),
                          .case_name = g_strdup(json_text(json, "case")),
                          .case_version = g_strdup(json_text(json, "case_version")),
                          .bitcode = g_strdup(json_text(json, "bitcode")),
                          .outcome = read_choice(reader, json, "outcome", outcome_from_name),
                          .failure = g_strdup(json_text(json, "failure")),
                          .skipped_work = json_flag(json, "skipped_work"),
                          .output_bytes = json_number(json, "output_bytes")};
}

static void read_change(Reader *reader, const cJSON *json, Comparison *comparison) {
  Change *change = comparison_add_change(comparison, read_text(reader, json, "metric"),
                                         read_choice(reader, json, "unit", unit_from_name));
  change->verdict = read_choice(reader, json, "verdict", verdict_from_name);
  change->ratio = json_number(json, "ratio");
  change->low = json_number(json, "low");
  change->high = json_number(json, "high");
  change->is_at_least = json_flag(json, "at_least");
  change->threshold = json_number(json, "threshold");
  change->is_budget = json_flag(json, "is_budget");
  change->old_value = json_number(json, "old_value");
  change->new_value = json_number(json, "new_value");
  change->method = read_choice(reader, json, "method", method_from_name);
  change->pairs = json_count(json, "pairs");
  change->note = g_strdup(json_text(json, "note"));
}

Comparison *comparison_from_json(const cJSON *json, GError **error) {
  Reader reader = {0};
  g_autoptr(Comparison) comparison = comparison_new();
  comparison->old = read_side(&reader, json_get(json, "old"));
  comparison->new = read_side(&reader, json_get(json, "new"));
  read_text(&reader, json_get(json, "new"), "case");
  comparison->host = g_strdup(json_text(json, "host"));
  comparison->processor = g_strdup(json_text(json, "processor"));
  comparison->output_changed = json_flag(json, "output_changed");
  comparison->runs = json_count(json, "runs");
  const cJSON *item;
  cJSON_ArrayForEach (item, json_get(json, "changes"))
    read_change(&reader, item, comparison);
  cJSON_ArrayForEach (item, json_get(json, "pairs")) {
    Pair pair = {read_choice(&reader, item, "method", method_from_name),
                 read_sample(&reader, json_get(item, "old")),
                 read_sample(&reader, json_get(item, "new"))};
    g_array_append_val(comparison->pairs, pair);
  }
  if (reader.bad_key)
    return FAIL_NULL(error, ERROR_INPUT, "a comparison's '%s' is missing or unknown",
                     reader.bad_key);
  return g_steal_pointer(&comparison);
}
