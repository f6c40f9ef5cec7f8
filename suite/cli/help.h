// The help, the man page and the bash completion, all printed from the tables of commands and
// options.
#pragma once

#include "suite/cli/command.h"

void help_print_overview(void);
void help_print_command(const Command *command);
void help_print_man_page(void);
void help_print_completion(void);
