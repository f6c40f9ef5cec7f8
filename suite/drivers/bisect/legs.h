// Finds the steps of one case and metric between two commits, whatever shape the history has.
#pragma once

#include "bisect/history.h"
#include "suite/drivers/bisect/inquiry.h"

// Fills in the verdict, steps and probes of `bisection`, whose ends differ by `change`.
gboolean legs_search(Inquiry *inquiry, History *history, const Input *input, const Change *change,
                     Bisection *bisection, GError **error);
