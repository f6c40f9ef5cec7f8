// Installed releases: /usr/lib/llvm-N, as Debian and apt.llvm.org lay them out.
#pragma once

#include <glib.h>

// The major versions (guint) that have `tool` in their bin/, oldest first.
GArray *release_majors(const char *tool);
char *release_bin(guint major);

// The same releases as toolchain names, "llvm-15", and as the paths of that tool.
char **release_names(const char *tool);
char **release_programs(const char *tool);
