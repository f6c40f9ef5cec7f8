// How much of an earlier regression an improvement removes.
#pragma once

#include "bisect/history.h"
#include "suite/drivers/bisect/inquiry.h"

// Fills in `step->baseline` and the fields that follow it. `peak_ratio` is the regression at its
// largest, `before_ratio` is the step's older side and `after` its newer one, all against
// `baseline`.
void step_set_removed_share(Step *step, const char *baseline, double peak_ratio,
                            double before_ratio, const Change *after);

// Does that for each step of a search for a fix among commits, if the store has a bisection of a
// regression that starts at a built ancestor of the old end. The regression is measured again,
// since the case may have changed. Builds nothing.
[[nodiscard]] bool measure_removed_shares(Inquiry *inquiry, History *history, const Input *input,
                                          Bisection *bisection, GError **error);
