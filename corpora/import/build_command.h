// What can be told from a command as a build tool prints it.
#pragma once

#include <glib.h>

// The part of a command, as build tools print it, that starts with the compiler or linker: less
// `: &&`, launchers such as ccache, and whatever follows the next `&&`. May be empty.
char **command_trim(const char *const *words);
// The target that a program's name implies, as aarch64-linux-gnu-gcc does; or NULL.
char *program_target(const char *program);
gboolean program_is_cxx(const char *program);
