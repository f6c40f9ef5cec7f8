// Fills a struct from a section of a manifest, by a table of its keys.
#pragma once

#include <glib.h>

typedef enum {
  FIELD_TEXT,       // char *
  FIELD_CHOICE,     // char *, one of `choices` in any letter case
  FIELD_WORDS,      // char **, split as a shell would
  FIELD_MORE_WORDS, // char **, added to those already there
  FIELD_COUNT,      // guint
  FIELD_NUMBER,     // double
  FIELD_FLAG,       // gboolean
  FIELD_OTHER,      // a known key that the caller reads
} FieldType;

typedef struct {
  const char *key;
  FieldType type;
  gsize offset;
  const char *choices; // such as "quick|full"
} Field;

// `fields` ends with {0}. An unknown key is an error; a key that is absent changes nothing.
gboolean fields_read(GKeyFile *ini, const char *section, const Field *fields, gpointer into,
                     GError **error);
