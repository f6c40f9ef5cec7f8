// The members of a static library: GNU, BSD or thin. libarchive cannot read thin ones.
#pragma once

#include <glib.h>

// A thin library's member has no bytes, and its name is a path from the library's folder.
typedef gboolean MemberFunction(const char *name, const char *bytes, gsize length, gpointer data,
                                GError **error);

gboolean library_has_magic(const char *bytes, gsize length);
// Calls `each` for every member but the tables of symbols and names, until it returns FALSE.
gboolean library_walk(const char *bytes, gsize length, MemberFunction *each, gpointer data,
                      GError **error);
