// Cache keys, hashed from tagged fields so that no two lists of fields give the same key.
#pragma once

#include <glib.h>

typedef GChecksum Key;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Key, g_checksum_free)

// `kind` names the cache and its version, such as "toolchain 1".
Key *key_new(const char *kind);
// NULL counts as empty.
void key_add(Key *key, const char *tag, const char *text);
void key_add_strv(Key *key, const char *tag, const char *const *texts);
// Adds a file's contents.
gboolean key_add_file(Key *key, const char *tag, const char *path, GError **error);
// Adds a file's size and time of change: quick, for programs too large to read.
void key_add_stamp(Key *key, const char *tag, const char *path);
// 24 hex digits. Nothing can be added afterwards.
char *key_finish(Key *key);
// Whether a file name is KEY or NAME-KEY, followed by `suffix`. Only such names are ever deleted
// from a cache directory, which may hold the user's files too.
bool key_is_in_name(const char *name, const char *suffix);
