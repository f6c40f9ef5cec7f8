// A night over a list of toolchains, each compared with the one before. It needs no earlier night.
#pragma once

#include "suite/drivers/nightly/night.h"

// `names` has at least two. The first is the anchor, and budgets are judged on the last. The
// night's findings are by pair, oldest first, and then by case. Each toolchain is recorded as soon
// as it has been compared, and the same command continues a run that was killed.
gboolean night_on_ladder(Night *night, const char *const *names, GError **error);
