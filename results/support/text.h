// Text for people, such as figures with their units, and small jobs on strings and their vectors.
#pragma once

#include <glib.h>

// A vector of strings written in place, and a read-only view of a `char **`.
#define STRV(...) ((const char *const[]){__VA_ARGS__, NULL})
#define CONST_STRV(strv) ((const char *const *)(strv))

// Short text that needs no freeing: `printf("%s", text_seconds(3).text)`. NAN gives "-".
typedef struct {
  char text[48];
} Figure;

Figure text_seconds(double seconds);              // "840 ms", "3.21 s", "4 min 10 s"
Figure text_bytes(double bytes);                  // "97.2 MB"
Figure text_ratio(double ratio);                  // "+6.1%", "-0.3%", "2.47x"
Figure text_count(guint count, const char *noun); // "1 run", "2 runs"

// " (did you mean 'NAME'?)" for the closest of `names`, or "" when none is close.
char *text_suggest(const char *word, const char *const *names);
// A copy that is safe on one terminal line: valid UTF-8, with control characters as spaces.
char *text_printable(const char *text);
// The words as a POSIX shell would need them typed.
char *text_command(const char *const *argv);
// The last `count` lines, as a pointer into `text`.
const char *text_last_lines(const char *text, guint count);

// The first group of the pattern's first match, or NULL. `^` and `$` match at each line.
char *text_find(const char *text, const char *pattern);
// The same as a whole number, or 0.
guint text_find_number(const char *text, const char *pattern);

// Twelve digits of a commit's hash; any other name whole, and printable.
char *text_short_name(const char *name);

// The index of `name`, which may be NULL, in a vector; or -1.
int strv_index(const char *const *names, const char *name);
// A new vector with the words of both. `second` may be NULL.
char **strv_concat(const char *const *first, const char *const *second);
