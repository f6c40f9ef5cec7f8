// Turns what a search found, in positions along a line, into a bisection's steps and probes.
#pragma once

#include "suite/drivers/bisect/prober.h"

// Fills in all but the step's position, merge, share and explanation.
gboolean line_fill_step(const Line *line, const Found *found, Step *step, GError **error);

gboolean line_add_probe(const Line *line, const Variant *variant, Bisection *bisection,
                        GError **error);
