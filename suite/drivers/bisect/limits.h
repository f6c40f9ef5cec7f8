// To `compare`, a run that met the time limit or the memory cap has failed. To a bisection it is
// often the very thing that is sought.
#pragma once

#include "results/comparison.h"
#include "suite/settings/settings.h"

// Where one side met a limit and the other stayed far below it, turns the failure into a lower
// bound on that limit's metrics, as if the side had been cut off.
void limits_take_as_bounds(const Settings *settings, Comparison *comparison);
