// What an import does with each option of ld.lld 13 to 22. Options are removed for a fair and
// repeatable measurement, not for safety: the sandbox confines those that stay.
#pragma once

#include <glib.h>

enum { NEWEST_KNOWN_LLD = 22 };

typedef enum {
  TAKES_NOTHING,
  TAKES_JOINED,  // a value only after `=`, if at all
  TAKES_VALUE,   // after `=`, or as the next word
  TAKES_FILE,    // a value that is a file to read
  TAKES_PROFILE, // the same, but lld may not have recorded it
  TAKES_FOLDER,
} Takes;

typedef struct {
  const char *names; // without dashes, between spaces
  Takes takes;
  guint since;        // the first of lld 14, 15, 16, 19 and 22 to have it; 0: lld 13 has
  const char *fault;  // why it is removed, "" if that needs no mention; NULL: it stays
  gboolean is_needed; // the link means something else without it, so older linkers are given up
} LinkOption;

// NULL for an unknown name.
const LinkOption *link_option_find(const char *name);
// The long name of a one-letter option, or NULL. -m, -z and -O are their own.
const char *link_option_of_letter(char letter);
// The option's `since`, or later where that value came later.
guint link_option_since(const LinkOption *option, const char *name, const char *value);
