// Reads a command's arguments and config into a context.
#pragma once

#include "suite/cli/command.h"

// `argv` starts with the command's name. `context->settings` must be there already.
gboolean arguments_read(const Command *command, char **argv, Context *context, GError **error);
