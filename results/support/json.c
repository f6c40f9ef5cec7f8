#include "results/support/json.h"

#include "results/support/error.h"
#include "results/support/files.h"

#include <math.h>
#include <stdio.h>

cJSON *json_document_new(void) {
  cJSON *document = cJSON_CreateObject();
  cJSON_AddNumberToObject(document, "format", JSON_FORMAT);
  return document;
}

cJSON *json_parse(const char *text, const char *what, GError **error) {
  const char *end = text;
  cJSON *json = cJSON_ParseWithOpts(text, &end, TRUE);
  if (!json)
    return FAIL_NULL(error, ERROR_INPUT, "%s is not valid JSON (at byte %td)", what, end - text);
  return json;
}

cJSON *json_document_read(const char *path, GError **error) {
  constexpr size_t MAX_DOCUMENT_BYTES = 256 << 20;
  g_autofree char *text = file_read(path, MAX_DOCUMENT_BYTES, nullptr, error);
  if (!text)
    return NULL;
  g_autoptr(cJSON) document = json_parse(text, path, error);
  if (!document)
    return NULL;
  guint format = json_count(document, "format");
  if (format == 0)
    return FAIL_NULL(error, ERROR_INPUT, "%s has no format number: ltowatch did not write it",
                     path);
  if (format > JSON_FORMAT)
    return FAIL_NULL(error, ERROR_INPUT,
                     "%s has format %u, and this ltowatch reads up to %d: upgrade ltowatch", path,
                     format, JSON_FORMAT);
  return g_steal_pointer(&document);
}

gboolean json_write(const cJSON *json, const char *path, GError **error) {
  g_autofree char *text = json_to_text(json);
  return file_replace(path, text, error);
}

char *json_to_text(const cJSON *json) {
  return cJSON_PrintUnformatted(json);
}

void json_print(const cJSON *json) {
  g_autofree char *text = cJSON_Print(json);
  puts(text);
}

static cJSON *text_new(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return cJSON_CreateString(valid);
}

void json_add_text(cJSON *object, const char *key, const char *text) {
  if (text)
    cJSON_AddItemToObject(object, key, text_new(text));
}

void json_add_number(cJSON *object, const char *key, double number) {
  if (isfinite(number))
    cJSON_AddNumberToObject(object, key, number);
}

void json_add_strv(cJSON *object, const char *key, const char *const *texts) {
  if (!texts)
    return;
  cJSON *array = cJSON_AddArrayToObject(object, key);
  for (; *texts; texts++)
    cJSON_AddItemToArray(array, text_new(*texts));
}

cJSON *json_append_object(cJSON *array) {
  cJSON *object = cJSON_CreateObject();
  cJSON_AddItemToArray(array, object);
  return object;
}

cJSON *json_get(const cJSON *object, const char *key) {
  return cJSON_GetObjectItemCaseSensitive(object, key);
}

const char *json_text(const cJSON *object, const char *key) {
  return cJSON_GetStringValue(json_get(object, key));
}

double json_number(const cJSON *object, const char *key) {
  const cJSON *item = json_get(object, key);
  return cJSON_IsNumber(item) ? item->valuedouble : NAN;
}

gboolean json_flag(const cJSON *object, const char *key) {
  return cJSON_IsTrue(json_get(object, key));
}

char **json_strv(const cJSON *object, const char *key) {
  g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
  const cJSON *item;
  cJSON_ArrayForEach (item, json_get(object, key))
    if (cJSON_IsString(item))
      g_strv_builder_add(texts, item->valuestring);
  return g_strv_builder_end(texts);
}

guint json_count(const cJSON *object, const char *key) {
  double number = json_number(object, key);
  return number >= 0 && number <= G_MAXUINT ? (guint)number : 0;
}
