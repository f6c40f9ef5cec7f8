// Response files: the arguments that `@FILE` stands for on an LLVM tool's command line.
#pragma once

#include <glib.h>

// An argument takes some hundred bytes of memory however short it is, so their count is limited
// too.
enum { RESPONSE_LIMIT_MB = 64, RESPONSE_LIMIT_ARGUMENTS = 2000000, RESPONSE_LIMIT_NESTING = 8 };

typedef enum {
  QUOTING_GNU,       // as the tools read them: either quote, and backslash escapes
  QUOTING_REPRODUCE, // as lld writes response.txt: double quotes only, and nothing escaped
} Quoting;

typedef bool ResponseVisitor(const char *argument, void *data, GError **error);

// Passes each argument of `text` to `visit` until that fails, and stores none. Accepts any line
// ends, and a byte-order mark.
bool response_visit(const char *text, Quoting quoting, ResponseVisitor *visit, void *data,
                    GError **error);
// The same arguments as a vector.
char **response_split(const char *text, gsize length, Quoting quoting, GError **error);
char **response_read(const char *path, Quoting quoting, GError **error);
// Replaces each `@FILE` by its words. Relative names start at `folder`; with `is_confined`,
// absolute ones do too, and none may leave it.
char **response_expand(const char *const *words, const char *folder, gboolean is_confined,
                       GError **error);
// Text, a word a line, that the tools read back as these words. They pass over an empty word.
char *response_join(const char *const *words);
