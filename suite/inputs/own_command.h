// The command after `--`, as a case. It runs in the user's current folder, on their files as they
// are.
#pragma once

#include "suite/inputs/input.h"

// Each `{bin}/TOOL` in it is needed, also inside a word, as for `sh -c`.
void own_command_add_needs(const char *const *command, Needs *needs);
// Sets the input's version, directory, argv, tool and files.
void own_command_describe(const char *const *command, Input *input);
