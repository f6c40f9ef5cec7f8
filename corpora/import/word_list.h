// The tables of options keep their names in lists of words between spaces.
#pragma once

#include <glib.h>

// A `*` at the end of one of the list's words stands for any text.
gboolean word_list_matches(const char *list, const char *word);
