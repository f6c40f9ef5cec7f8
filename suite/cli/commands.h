// Every command and every group of options. Both vectors end with NULL.
#pragma once

#include "suite/cli/command.h"

extern const Command *const all_commands[];

// The config's groups: the shared ones and each command's. Free the vector with g_free().
const OptionGroup **commands_option_groups(void);
// The options that `command` takes as flags, its own first.
GPtrArray *command_options(const Command *command);
