#include "results/explanation.h"

#include "results/support/text.h"

#include <math.h>

static const char *const kind_keys[] = {
    [COSTS_PHASES] = "phases",   [COSTS_PASSES] = "passes",   [COSTS_FUNCTIONS] = "functions",
    [COSTS_MODULES] = "modules", [COSTS_SYMBOLS] = "symbols", [COSTS_SOURCES] = "sources",
    [COSTS_MEMORY] = "memory",
};

static const struct {
  const char *key, *phrase;
} causes[] = {
    [CAUSE_NONE] = {NULL, ""},
    [CAUSE_SLOWER] = {"slower", "became slower"},
    [CAUSE_MORE_RUNS] = {"more runs", "ran more often"},
    [CAUSE_MORE_CODE] = {"more code", "was handed more code"},
    [CAUSE_ADDED] = {"added", "was added"},
};

const char *cause_phrase(Cause cause) {
  return causes[cause].phrase;
}

Cost *cost_new(const char *name, const char *raw_name) {
  Cost *cost = g_new(Cost, 1);
  *cost = (Cost){.name = g_strdup(name),
                 .raw_name = g_strdup(raw_name ? raw_name : name),
                 .seconds = NAN,
                 .old_seconds = NAN,
                 .delta_seconds = NAN,
                 .serial_seconds = NAN,
                 .bytes = NAN,
                 .old_bytes = NAN,
                 .runs = NAN,
                 .old_runs = NAN};
  return cost;
}

gboolean cost_has_grown(const Cost *cost) {
  return cost->delta_seconds > 0 || cost->bytes > cost->old_bytes;
}

void cost_free(Cost *cost) {
  if (!cost)
    return;
  g_free(cost->name);
  g_free(cost->raw_name);
  g_free(cost->function);
  g_free(cost->raw_function);
  g_free(cost);
}

static void stretch_clear(gpointer data) {
  Stretch *stretch = data;
  g_free(stretch->phase);
  g_free(stretch->name);
}

void explained_side_init(ExplainedSide *side) {
  *side = (ExplainedSide){.total_seconds = NAN, .span_seconds = NAN, .serial_seconds = NAN};
  side->timeline = g_array_new(FALSE, FALSE, sizeof(Stretch));
  g_array_set_clear_func(side->timeline, stretch_clear);
}

void explained_side_clear(ExplainedSide *side) {
  g_free(side->toolchain);
  g_free(side->case_name);
  g_free(side->failure);
  g_array_unref(side->timeline);
}

Explanation *explanation_new(void) {
  Explanation *explanation = g_new0(Explanation, 1);
  explained_side_init(&explanation->old);
  explained_side_init(&explanation->new);
  for (CostKind kind = 0; kind < COSTS_COUNT; kind++)
    explanation->costs[kind] = g_ptr_array_new_with_free_func((GDestroyNotify)cost_free);
  explanation->added_passes = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  explanation->removed_passes = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  explanation->notes = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  return explanation;
}

void explanation_free(Explanation *explanation) {
  if (!explanation)
    return;
  explained_side_clear(&explanation->old);
  explained_side_clear(&explanation->new);
  for (CostKind kind = 0; kind < COSTS_COUNT; kind++)
    g_ptr_array_unref(explanation->costs[kind]);
  g_ptr_array_unref(explanation->added_passes);
  g_ptr_array_unref(explanation->removed_passes);
  g_ptr_array_unref(explanation->notes);
  g_free(explanation->build_difference);
  g_free(explanation);
}

const Cost *explanation_top(const Explanation *explanation, CostKind kind) {
  const GPtrArray *costs = explanation->costs[kind];
  for (guint i = 0; i < costs->len; i++) {
    const Cost *cost = costs->pdata[i];
    if (!explanation->is_difference || (cost->is_clear && cost_has_grown(cost)))
      return cost;
  }
  return NULL;
}

const Cost *explanation_top_pass(const Explanation *explanation) {
  const Cost *hungriest = explanation_top(explanation, COSTS_MEMORY);
  return hungriest ? hungriest : explanation_top(explanation, COSTS_PASSES);
}

static char *describe_cause(const Explanation *explanation, Unit unit) {
  if (explanation->startup.is_cause)
    return g_strdup("start-up");
  const Cost *cost = explanation_top_pass(explanation);
  cost = cost ? cost : explanation_top(explanation, COSTS_SYMBOLS);
  if (!cost)
    return nullptr;
  g_autofree char *location = g_strjoin(" on ", cost->name, cost->function, nullptr);
  // Without perf only time can be attributed, and the memory may have gone elsewhere.
  bool is_inferred = unit == UNIT_BYTES && !explanation_top(explanation, COSTS_MEMORY);
  return g_strconcat(location, is_inferred ? " (going by time)" : "", nullptr);
}

char *explanation_describe_location(const Explanation *explanation, Unit unit) {
  g_autofree char *cause = describe_cause(explanation, unit);
  if (!explanation->build_difference)
    return g_steal_pointer(&cause);
  return g_strconcat(cause ? cause : "no one pass",
                     "; the toolchains' packagers or build configurations differ", nullptr);
}

void explanation_note(Explanation *explanation, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_ptr_array_add(explanation->notes, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

// Traces count in microseconds; more digits would only swell the store and the dashboard.
static void add_seconds(cJSON *object, const char *key, double seconds) {
  json_add_number(object, key, round(seconds * 1e6) / 1e6);
}

static void cost_to_json(const Cost *cost, cJSON *object) {
  json_add_text(object, "name", cost->name);
  json_add_text(object, "raw_name", cost->raw_name);
  add_seconds(object, "seconds", cost->seconds);
  add_seconds(object, "old_seconds", cost->old_seconds);
  add_seconds(object, "delta_seconds", cost->delta_seconds);
  json_add_number(object, "bytes", round(cost->bytes));
  json_add_number(object, "old_bytes", round(cost->old_bytes));
  if (isfinite(cost->delta_seconds) || isfinite(cost->old_bytes))
    cJSON_AddBoolToObject(object, "clear", cost->is_clear);
  add_seconds(object, "serial_seconds", cost->serial_seconds);
  if (isfinite(cost->serial_seconds))
    cJSON_AddBoolToObject(object, "serial", cost->is_serial);
  json_add_number(object, "runs", cost->runs);
  json_add_number(object, "old_runs", cost->old_runs);
  json_add_text(object, "cause", causes[cost->cause].key);
  json_add_text(object, "function", cost->function);
  json_add_text(object, "raw_function", cost->raw_function);
}

static char *text_or_empty(const cJSON *object, const char *key) {
  const char *text = json_text(object, key);
  return g_strdup(text ? text : "");
}

static Cost *cost_from_json(const cJSON *object) {
  g_autofree char *name = text_or_empty(object, "name");
  Cost *cost = cost_new(name, json_text(object, "raw_name"));
  cost->seconds = json_number(object, "seconds");
  cost->old_seconds = json_number(object, "old_seconds");
  cost->delta_seconds = json_number(object, "delta_seconds");
  cost->bytes = json_number(object, "bytes");
  cost->old_bytes = json_number(object, "old_bytes");
  cost->is_clear = json_flag(object, "clear");
  cost->serial_seconds = json_number(object, "serial_seconds");
  cost->is_serial = json_flag(object, "serial");
  cost->runs = json_number(object, "runs");
  cost->old_runs = json_number(object, "old_runs");
  for (Cause cause = 0; cause < G_N_ELEMENTS(causes); cause++)
    if (g_strcmp0(causes[cause].key, json_text(object, "cause")) == 0)
      cost->cause = cause;
  cost->function = g_strdup(json_text(object, "function"));
  cost->raw_function = g_strdup(json_text(object, "raw_function"));
  return cost;
}

static void side_to_json(const ExplainedSide *side, cJSON *object) {
  json_add_text(object, "toolchain", side->toolchain);
  json_add_text(object, "case", side->case_name);
  json_add_text(object, "outcome", outcome_name(side->outcome));
  json_add_text(object, "failure", side->failure);
  add_seconds(object, "total_seconds", side->total_seconds);
  add_seconds(object, "span_seconds", side->span_seconds);
  add_seconds(object, "serial_seconds", side->serial_seconds);
  cJSON_AddBoolToObject(object, "used_threads", side->used_threads);
  cJSON *timeline = cJSON_AddArrayToObject(object, "timeline");
  for (guint i = 0; i < side->timeline->len; i++) {
    const Stretch *stretch = &g_array_index(side->timeline, Stretch, i);
    cJSON *item = json_append_object(timeline);
    json_add_number(item, "thread", stretch->thread);
    add_seconds(item, "start_seconds", stretch->start_seconds);
    add_seconds(item, "end_seconds", stretch->end_seconds);
    json_add_text(item, "phase", stretch->phase);
    json_add_text(item, "name", stretch->name);
  }
}

static void side_from_json(ExplainedSide *side, const cJSON *object) {
  side->toolchain = g_strdup(json_text(object, "toolchain"));
  side->case_name = g_strdup(json_text(object, "case"));
  outcome_from_name(json_text(object, "outcome"), &side->outcome);
  side->failure = g_strdup(json_text(object, "failure"));
  side->total_seconds = json_number(object, "total_seconds");
  side->span_seconds = json_number(object, "span_seconds");
  side->serial_seconds = json_number(object, "serial_seconds");
  side->used_threads = json_flag(object, "used_threads");
  const cJSON *item;
  cJSON_ArrayForEach (item, json_get(object, "timeline")) {
    Stretch stretch = {json_count(item, "thread"), json_number(item, "start_seconds"),
                       json_number(item, "end_seconds"), text_or_empty(item, "phase"),
                       text_or_empty(item, "name")};
    g_array_append_val(side->timeline, stretch);
  }
}

static void add_texts(cJSON *object, const char *key, const GPtrArray *texts) {
  json_add_strv(object, key, texts->len ? CONST_STRV(texts->pdata) : STRV(NULL));
}

static void read_texts(const cJSON *object, const char *key, GPtrArray *texts) {
  g_autofree char **vector = json_strv(object, key);
  for (char **text = vector; *text; text++)
    g_ptr_array_add(texts, *text);
}

cJSON *explanation_to_json(const Explanation *explanation) {
  cJSON *json = json_document_new();
  for (CostKind kind = 0; kind < COSTS_COUNT; kind++) {
    cJSON *array = cJSON_AddArrayToObject(json, kind_keys[kind]);
    for (guint i = 0; i < explanation->costs[kind]->len; i++)
      cost_to_json(explanation->costs[kind]->pdata[i], json_append_object(array));
  }
  add_texts(json, "added_passes", explanation->added_passes);
  add_texts(json, "removed_passes", explanation->removed_passes);
  add_texts(json, "notes", explanation->notes);
  cJSON_AddBoolToObject(json, "total_reliable", !explanation->is_total_unreliable);
  json_add_number(json, "runs", explanation->runs);
  startup_cost_add_to_json(&explanation->startup, json);
  json_add_text(json, "build_difference", explanation->build_difference);
  if (explanation->is_difference)
    side_to_json(&explanation->old, cJSON_AddObjectToObject(json, "old"));
  side_to_json(&explanation->new, cJSON_AddObjectToObject(json, "new"));
  return json;
}

Explanation *explanation_from_json(const cJSON *json) {
  if (!json)
    return NULL;
  Explanation *explanation = explanation_new();
  const cJSON *item;
  for (CostKind kind = 0; kind < COSTS_COUNT; kind++)
    cJSON_ArrayForEach (item, json_get(json, kind_keys[kind]))
      g_ptr_array_add(explanation->costs[kind], cost_from_json(item));
  read_texts(json, "added_passes", explanation->added_passes);
  read_texts(json, "removed_passes", explanation->removed_passes);
  read_texts(json, "notes", explanation->notes);
  explanation->is_total_unreliable = cJSON_IsFalse(json_get(json, "total_reliable"));
  explanation->runs = json_count(json, "runs");
  explanation->startup = startup_cost_from_json(json);
  explanation->build_difference = g_strdup(json_text(json, "build_difference"));
  explanation->is_difference = json_get(json, "old") != NULL;
  side_from_json(&explanation->old, json_get(json, "old"));
  side_from_json(&explanation->new, json_get(json, "new"));
  return explanation;
}
