// Work on a list of files, such as folder_files() gives. Paths are relative to their folder.
#pragma once

#include <glib.h>

// Copies `files`, making folders as need be. Not hard links: damage to the cache must never reach
// a workload, which may be the only copy.
gboolean file_list_copy(const char *from, const char *const *files, const char *to, GError **error);
// A hash of the files' names and contents.
char *file_list_hash_contents(const char *root, const char *const *files, GError **error);
// The same hash. That of a large tree is remembered in the folder
// `memory`, and is not computed again until a file's size or time changes.
char *file_list_digest(const char *root, const char *const *files, const char *memory,
                       GError **error);
// Each name as it is, and each glob's matches among `files` or, if it is absolute, on this machine.
// A word that finds no file is an error.
char **file_list_match(const char *const *files, const char *const *words, GError **error);
