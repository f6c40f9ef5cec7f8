// cJSON with this project's conventions: a missing number is NAN in C and absent in JSON, text is
// valid UTF-8, and each document carries a `format` number.
#pragma once

#include <cJSON.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

enum { JSON_FORMAT = 1 };

// A new object that holds `format`.
cJSON *json_document_new(void);
// Parses one value and refuses trailing text. `what` names the source in the error.
cJSON *json_parse(const char *text, const char *what, GError **error);
// Reads a file made from json_document_new(), and refuses a newer format by name.
cJSON *json_document_read(const char *path, GError **error);
// Through file_replace().
gboolean json_write(const cJSON *json, const char *path, GError **error);
// Compact text, for g_free().
char *json_to_text(const cJSON *json);
// Prints to standard output, indented.
void json_print(const cJSON *json);

// These add nothing for NULL and for a number that is not finite.
void json_add_text(cJSON *object, const char *key, const char *text);
void json_add_number(cJSON *object, const char *key, double number);
void json_add_strv(cJSON *object, const char *key, const char *const *texts);
// Appends a new object to an array and returns it.
cJSON *json_append_object(cJSON *array);

// These accept a NULL object, and give NULL, NAN, FALSE or an empty vector for a missing key.
cJSON *json_get(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key);
double json_number(const cJSON *object, const char *key);
gboolean json_flag(const cJSON *object, const char *key);
char **json_strv(const cJSON *object, const char *key);
// A whole number; 0 where it is missing or out of range.
guint json_count(const cJSON *object, const char *key);
