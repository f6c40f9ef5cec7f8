// Unpacks an archive that may come from anyone. Only plain files are made, all below one folder.
#pragma once

#include <glib.h>

// Chromium's largest link is about 100,000 files and 20 GB with debug information.
enum {
  UNPACK_LIMIT_GB = 64, // unpacked
  UNPACK_LIMIT_ENTRIES = 250000,
  UNPACK_LIMIT_DEPTH = 64, // folders in an entry's path
};

// Whether this is a tar or a zip, or any file compressed with gzip, bzip2, xz, zstd or lz4.
gboolean unpack_recognises(const char *path);
// Checks every entry before it writes the first. A compressed file that is no archive comes out
// under its name less the last extension. A failure may leave files in `folder`.
gboolean unpack(const char *path, const char *folder, GError **error);

// `path` as one below some root: with no leading slash, `.` or `..`. NULL if it climbs out of it.
char *path_confine(const char *path);
