// The `ltowatch compare` command that shows a regression on another machine.
#pragma once

#include "suite/context.h"

// `sides` are the words before the case. `case_name` is NULL where they name it, and `size` 0 for
// the case's own. The result is quoted for a shell.
char *reproducing_command(const Context *context, const char *const *sides, const char *case_name,
                          const char *metric, guint size);
