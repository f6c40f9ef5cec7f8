// The options that every command takes, and the config's sections that belong to no one command.
#pragma once

#include "suite/settings/settings.h"

extern const OptionGroup shared_options;
extern const OptionGroup recipe_options;
extern const OptionGroup slurm_options;
