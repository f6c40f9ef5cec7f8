// Reads `-time-passes` text as it gets pasted into a bug: with prose around it, quoted, its spacing
// collapsed, cut short, in several reports, and with whichever columns the release printed.
#pragma once

#include "suite/explain/profile.h"
#include "suite/explain/stream.h"

// Appends a Profile to `profiles` for each link in the text. Its passes are in wall time, under the
// file's own names with their `#N` instances merged.
gboolean time_passes_read(Stream *stream, GPtrArray *profiles, GError **error);
