// Zstandard-compressed tars of built programs.
#pragma once

#include <glib.h>

// Packs `paths`, which are relative to `folder`, with all below them.
gboolean tarball_pack(const char *tarball, const char *folder, const char *const *paths,
                      GError **error);
// Writes nothing outside `folder`.
gboolean tarball_unpack(const char *tarball, const char *folder, GError **error);
