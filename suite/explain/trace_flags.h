// How each tool is asked for a time trace, and where it then writes one.
#pragma once

#include "suite/explain/profile.h"
#include "suite/inputs/input.h"

// Arguments to add to the input's command, whose `{out}` must be alone in its folder. None for a
// tool that we do not know. `lists_pipeline` also has the codegen passes printed, which only makes
// sense on one thread.
char **trace_flags(const Input *input, gboolean lists_pipeline);
// The trace that a run wrote into that folder, or NULL.
char *trace_flags_find_trace(const char *folder);
// Adds the passes listed in what the run printed to the profile's pipeline.
void trace_flags_read_pipeline(const char *output, Profile *profile);
