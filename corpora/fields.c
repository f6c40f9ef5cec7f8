#include "corpora/fields.h"

#include "results/support/error.h"
#include "results/support/ini.h"
#include "results/support/text.h"
#include "results/support/typed.h"

#include <math.h>

static gboolean read_choice(const char *text, const char *choices, char **value, GError **error) {
  g_auto(GStrv) known = g_strsplit(choices, "|", -1);
  g_free(*value);
  *value = g_ascii_strdown(text, -1);
  return g_strv_contains(CONST_STRV(known), *value) ||
         FAIL(error, ERROR_INPUT, "'%s' is not one of %s", text, choices);
}

static gboolean read_words(const char *text, gboolean adds, char ***value, GError **error) {
  g_auto(GStrv) words = typed_words(text, error);
  if (!words)
    return FALSE;
  g_auto(GStrv) before = *value;
  *value = adds ? strv_concat(CONST_STRV(before), CONST_STRV(words)) : g_steal_pointer(&words);
  return TRUE;
}

static gboolean read_count(const char *text, guint *value, GError **error) {
  double count;
  if (!typed_quantity(text, QUANTITY_COUNT, &count, error))
    return FALSE;
  *value = (guint)count;
  return TRUE;
}

static gboolean read_number(const char *text, double *value, GError **error) {
  char *end;
  *value = g_ascii_strtod(text, &end);
  return (end != text && !*end && isfinite(*value)) ||
         FAIL(error, ERROR_INPUT, "'%s' is not a number such as 1.5", text);
}

static gboolean read_field(const Field *field, const char *text, gpointer value, GError **error) {
  switch (field->type) {
  case FIELD_TEXT:
    g_free(*(char **)value);
    *(char **)value = *text ? g_strdup(text) : NULL;
    return TRUE;
  case FIELD_CHOICE:
    return read_choice(text, field->choices, value, error);
  case FIELD_WORDS:
  case FIELD_MORE_WORDS:
    return read_words(text, field->type == FIELD_MORE_WORDS, value, error);
  case FIELD_COUNT:
    return read_count(text, value, error);
  case FIELD_NUMBER:
    return read_number(text, value, error);
  case FIELD_FLAG:
    return typed_flag(text, value, error);
  default:
    return TRUE;
  }
}

gboolean fields_read(GKeyFile *ini, const char *section, const Field *fields, gpointer into,
                     GError **error) {
  g_autoptr(GPtrArray) keys = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (const Field *field = fields; field->key; field++) {
    g_ptr_array_add(keys, (gpointer)field->key);
    // In a list, quotes join words.
    gboolean is_list = field->type == FIELD_WORDS || field->type == FIELD_MORE_WORDS;
    g_autofree char *text = is_list ? g_key_file_get_value(ini, section, field->key, NULL)
                                    : ini_text(ini, section, field->key);
    if (text && !read_field(field, text, (char *)into + field->offset, error)) {
      g_prefix_error(error, "'%s' in [%s]: ", field->key, section);
      return FALSE;
    }
  }
  return ini_check_keys(ini, section, CONST_STRV(keys->pdata), error);
}
