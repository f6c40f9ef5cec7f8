#include "results/store/exports.h"

#include "results/store/outbox.h"
#include "results/store/regressions.h"
#include "results/support/error.h"
#include "results/support/text.h"

#include <errno.h>

// A run of a thousand cases is about 2 MB.
enum { RECORD_LIMIT_BYTES = 32 << 20 };
// Twenty years of such runs, one a day.
static constexpr guint64 MAX_EXPORT_BYTES = 16ULL << 30;

static void write_record(FILE *stream, const cJSON *json, guint *count) {
  g_autofree char *text = json_to_text(json);
  fprintf(stream, "%s\n%s", (*count)++ ? "," : "", text);
}

static bool add_uploads(const RecordView *view, const Run *run, cJSON *run_json, GError **error) {
  g_autoptr(cJSON) json = cJSON_CreateObject();
  if (!outbox_export(view->store, run, json, error))
    return false;
  record_view_filter_json(view, json);
  return cJSON_AddItemToObject(run_json, "uploads", cJSON_DetachItemFromObject(json, "uploads"));
}

static gboolean write_runs(const RecordView *view, FILE *stream, guint *count, GError **error) {
  g_autoptr(GPtrArray) runs = record_view_list_runs(view, error);
  for (guint i = 0; runs && i < runs->len && !ferror(stream); i++) {
    g_autoptr(Run) run = g_steal_pointer(&runs->pdata[i]);
    g_autoptr(cJSON) json = record_view_read_points(view, run, error) ? run_to_json(run) : NULL;
    if (!json || !add_uploads(view, run, json, error))
      return FALSE;
    write_record(stream, json, count);
  }
  return runs != NULL;
}

static gboolean write_regressions(const RecordView *view, FILE *stream, guint *count,
                                  GError **error) {
  g_autoptr(GPtrArray) regressions = record_view_list_regressions(view, error);
  for (guint i = 0; regressions && i < regressions->len; i++) {
    g_autoptr(Regression) regression =
        record_view_read_regression(view, regressions->pdata[i], error);
    if (!regression)
      return FALSE;
    g_autoptr(cJSON) json = regression_to_json(regression);
    if (view->redactor)
      cJSON_AddTrueToObject(json, "is_redacted");
    write_record(stream, json, count);
  }
  return regressions != NULL;
}

gboolean export_write(const RecordView *view, FILE *stream, ExportCounts *counts, GError **error) {
  fprintf(stream, "{\"format\":%d,\"runs\":[", JSON_FORMAT);
  if (!write_runs(view, stream, &counts->runs, error))
    return FALSE;
  fputs("\n],\"regressions\":[", stream);
  if (!write_regressions(view, stream, &counts->regressions, error))
    return FALSE;
  fputs("\n]}\n", stream);
  return TRUE;
}

typedef struct {
  FILE *stream;
  int next; // the byte that we are at, or EOF
  guint line;
  Store *store;
  GHashTable *last_changes; // of the store's regressions, by uuid
  gboolean has_format, has_runs;
  ExportCounts *counts;
  guint64 offset;        // of `next`
  guint64 record_offset; // where the last value ended
} Loader;

static bool is_record_too_large(const Loader *loader) {
  return loader->offset - loader->record_offset > RECORD_LIMIT_BYTES;
}

static bool is_over_limit(const Loader *loader) {
  return is_record_too_large(loader) || loader->offset > MAX_EXPORT_BYTES;
}

// A limit reads as EOF, which fail_syntax() tells apart from a real one.
static void advance(Loader *loader) {
  loader->line += loader->next == '\n';
  loader->offset++;
  loader->next = is_over_limit(loader) ? EOF : getc_unlocked(loader->stream);
}

static int peek(Loader *loader) {
  while (loader->next != EOF && g_ascii_isspace(loader->next))
    advance(loader);
  return loader->next;
}

static gboolean take(Loader *loader, int byte) {
  if (peek(loader) != byte)
    return FALSE;
  advance(loader);
  return TRUE;
}

static gboolean fail_syntax(const Loader *loader, GError **error) {
  if (ferror(loader->stream))
    return FAIL(error, ERROR_INPUT, "%s", g_strerror(errno));
  if (is_record_too_large(loader))
    return FAIL(error, ERROR_INPUT, "a record is over %d MB", RECORD_LIMIT_BYTES >> 20);
  if (is_over_limit(loader))
    return FAIL(error, ERROR_INPUT, "it is larger than the limit of %d GiB",
                (int)(MAX_EXPORT_BYTES >> 30));
  if (loader->next == EOF)
    return FAIL(error, ERROR_INPUT, "it is empty or cut short");
  return FAIL(error, ERROR_INPUT, "this is not the JSON that `ltowatch export` writes");
}

// Finds where the value ends, and leaves judging it to cJSON.
static cJSON *read_value(Loader *loader, GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  gboolean is_quoted = FALSE, is_escaped = FALSE;
  for (int depth = 0; loader->next > 0; advance(loader)) {
    int byte = loader->next;
    if (!is_quoted && depth == 0 && strchr(",:]}", byte))
      break;
    g_string_append_c(text, byte);
    if (!is_quoted)
      depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
    is_quoted ^= byte == '"' && !is_escaped;
    is_escaped = byte == '\\' && !is_escaped;
  }
  cJSON *value = is_over_limit(loader) ? nullptr : json_parse(text->str, "", NULL);
  if (!value)
    fail_syntax(loader, error);
  loader->record_offset = loader->offset;
  return value;
}

static gboolean load_run(Loader *loader, const cJSON *json, GError **error) {
  g_autoptr(Run) run = run_from_json(json, error);
  if (!run || !runs_add(loader->store, run, error))
    return FALSE;
  ++*(run->id ? &loader->counts->runs : &loader->counts->known);
  return outbox_import(loader->store, run, json, error);
}

// Rises with each change in a record's life, also within one second.
static gsize last_change(const Regression *regression) {
  gint64 time = MAX(regression->opened, MAX(regression->bisected, regression->closed));
  return (time * 8 + regression->state) * 2 + !regression->is_fix_pending;
}

static gboolean load_regression(Loader *loader, const cJSON *json, GError **error) {
  g_autoptr(Regression) regression = regression_from_json(json, error);
  if (!regression)
    return FALSE;
  gsize ours = GPOINTER_TO_SIZE(g_hash_table_lookup(loader->last_changes, regression->uuid));
  ++*(last_change(regression) > ours ? &loader->counts->regressions : &loader->counts->known);
  bool is_obsolete = last_change(regression) < ours ||
                     (last_change(regression) == ours && json_flag(json, "is_redacted"));
  return is_obsolete || regressions_save(loader->store, regression, error);
}

typedef gboolean RecordLoader(Loader *loader, const cJSON *json, GError **error);

static gboolean load_array(Loader *loader, RecordLoader *load, GError **error) {
  if (!take(loader, '['))
    return fail_syntax(loader, error);
  if (take(loader, ']'))
    return TRUE;
  do {
    g_autoptr(cJSON) record = read_value(loader, error);
    if (!record || !load(loader, record, error))
      return FALSE;
  } while (take(loader, ','));
  return take(loader, ']') || fail_syntax(loader, error);
}

static gboolean load_member(Loader *loader, GError **error) {
  g_autoptr(cJSON) key = read_value(loader, error);
  if (!key)
    return FALSE;
  if (!cJSON_IsString(key) || !take(loader, ':'))
    return fail_syntax(loader, error);
  loader->has_runs |= g_str_equal(key->valuestring, "runs");
  if (g_str_equal(key->valuestring, "runs"))
    return load_array(loader, load_run, error);
  if (g_str_equal(key->valuestring, "regressions"))
    return load_array(loader, load_regression, error);
  g_autoptr(cJSON) value = read_value(loader, error);
  if (!value || !g_str_equal(key->valuestring, "format"))
    return value != NULL;
  loader->has_format = cJSON_IsNumber(value) && value->valueint >= 1;
  return value->valueint <= JSON_FORMAT ||
         FAIL(error, ERROR_INPUT,
              "it has format %d, and this ltowatch reads up to %d: upgrade ltowatch",
              value->valueint, JSON_FORMAT);
}

static gboolean load_document(Loader *loader, GError **error) {
  for (const char *mark = "\xEF\xBB\xBF"; *mark && take(loader, (guchar)*mark);)
    mark++;
  if (!take(loader, '{'))
    return fail_syntax(loader, error);
  do {
    if (!load_member(loader, error))
      return FALSE;
  } while (take(loader, ','));
  if (!take(loader, '}') || peek(loader) != EOF || is_over_limit(loader))
    return fail_syntax(loader, error);
  return (loader->has_format && loader->has_runs) ||
         FAIL(error, ERROR_INPUT,
              "it lacks `format` or `runs`: `ltowatch export` did not write it");
}

gboolean export_load(Store *store, FILE *stream, ExportCounts *counts, GError **error) {
  g_autoptr(Transaction) transaction = store_begin(store, error);
  g_autoptr(GPtrArray) regressions = transaction ? regressions_list(store, NULL, error) : NULL;
  if (!regressions)
    return FALSE;
  g_autoptr(GHashTable) last_changes = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < regressions->len; i++) {
    const Regression *regression = regressions->pdata[i];
    g_hash_table_insert(last_changes, regression->uuid, GSIZE_TO_POINTER(last_change(regression)));
  }
  Loader loader = {stream, ' ', 1, store, last_changes, .counts = counts};
  if (!load_document(&loader, error)) {
    g_prefix_error(error, "line %u: ", loader.line);
    return FALSE;
  }
  return transaction_commit(transaction, error);
}

void export_print_counts(const ExportCounts *counts, const char *verb, gboolean as_json) {
  if (as_json) {
    g_autoptr(cJSON) document = json_document_new();
    json_add_number(document, "runs", counts->runs);
    json_add_number(document, "regressions", counts->regressions);
    json_add_number(document, "known", counts->known);
    json_print(document);
    return;
  }
  printf("%s %s and %s", verb, text_count(counts->runs, "run").text,
         text_count(counts->regressions, "regression").text);
  if (counts->known > 0)
    printf("; %u known already", counts->known);
  putchar('\n');
}
