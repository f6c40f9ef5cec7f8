// INI files as people save them: configs and manifests.
#pragma once

#include <glib.h>

// Reads a file whatever its line ends, with or without a byte-order mark. Comments start with `#`
// or `;` at the start of a line, or with ` # ` after a value. Keys and the first word of each
// section's name come back in lower case, with `_` as `-`; values come back trimmed. Keys above the
// first section belong to `first_section`. A key set twice is an error. Read values with
// g_key_file_get_value(), which leaves backslashes alone.
GKeyFile *ini_read(const char *path, const char *first_section, GError **error);
// The same for text that is already in memory; `what` names it in errors.
GKeyFile *ini_parse(const char *text, gsize length, const char *what, const char *first_section,
                    GError **error);

// Fails, with a suggestion, on the first key of `section` that is not among `known`.
gboolean ini_check_keys(GKeyFile *ini, const char *section, const char *const *known,
                        GError **error);

// A name in the form that keys come back in.
char *ini_key_for(const char *name);

// A key's value, less the quotes that people put round it; NULL where it is absent.
char *ini_text(GKeyFile *ini, const char *section, const char *key);
