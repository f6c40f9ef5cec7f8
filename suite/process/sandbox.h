// Confines a command with Landlock. It may write only below one directory. It may read only that,
// the given paths, its own program's installation and the system's libraries. Where the kernel can
// deny them, it gets no TCP, no UDP, and no signal or UNIX socket that leaves the sandbox.
//
// The confinement is a prefix of the argument vector, so it holds wherever that is run, and a
// profiler in front of it stays outside.
#pragma once

#include <glib.h>

// Fails with the cause and the opt-out where Landlock is unavailable.
[[nodiscard]] bool sandbox_check_support(GError **error);
// Returns `argv` with the prefix, or fails as sandbox_check_support() does. Paths are absolute.
[[nodiscard]] char **sandbox_wrap_command(const char *const *argv, const char *writable_directory,
                                          const char *const *readable_paths, GError **error);
// The command within `argv`, less any such prefix: for messages.
const char *const *sandbox_unwrap_command(const char *const *argv);
