// The conditions that a measured command runs in.
#pragma once

#include "results/comparison.h"
#include "suite/inputs/input.h"
#include "suite/process/process.h"
#include "suite/process/scratch.h"

// A scratch folder for outputs: in memory, where the machine has the room.
Scratch *conditions_scratch(GError **error);
// The memory that all runs together may hold: most of what is free, and at most `cap` unless NAN.
double conditions_room_bytes(double cap);
// Our environment with a fixed locale and no compiler cache. Temporary files go to `folder`.
char **conditions_environment(const char *folder);
// The input's command for the toolchain in `bin`, with `extra_arguments` added, to be run in the
// input's directory. `{out}` is the file "out" in `run_directory`, which must be fresh. Any ThinLTO
// cache that it names, in response files too, is moved there. A sandboxed input writes only there.
[[nodiscard]] char **conditions_build_command(const Input *input,
                                              const char *const *extra_arguments, const char *bin,
                                              const char *run_directory, GError **error);
