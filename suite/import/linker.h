// Learns from the real tools what a link on this machine is made of.
#pragma once

#include "suite/import/sources.h"

// The arguments that a link command gives lld, with response files read. The command is a
// linker's, or a compiler's, for which clang stands in and runs nothing.
char **linker_words(const Import *import, const char *const *command, const char *directory,
                    GError **error);
// Copies every outside file that the line reads, system libraries too, to the draft's root/.
gboolean linker_collect(const Import *import, const GPtrArray *line, const char *directory,
                        GError **error);
