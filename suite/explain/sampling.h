// What is asked of perf, and what is read from it. One recording gives both the toolchain's hot
// symbols and, from its context switches, the run's CPU clock.
#pragma once

#include "suite/explain/profile.h"

// The words to put before a command to record it into `data_path`.
char **sampling_record_words(const char *data_path, gboolean with_memory);
// The command that lists a recording on its standard output.
char **sampling_list_words(const char *data_path);
// Reads that listing into the profile's symbols, and into `clock` (cpu_clock.h), which is true
// only of a run that was pinned to one core.
// `memory_clock` counts the bytes that have been faulted in, as the other counts microseconds.
gboolean sampling_read(const char *listing_path, Profile *profile, GArray *clock,
                       GArray *memory_clock, GError **error);
