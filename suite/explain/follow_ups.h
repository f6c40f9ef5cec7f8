// The two things that a maintainer asks next. Each gives sentences for the report, also where it
// could not find out.
#pragma once

#include "results/bisection.h"
#include "suite/measure/measure.h"

// How the pass's time grows with the input, from a run of each side at a quarter of its size. NULL
// where the input has no size or no pass stands out.
char *follow_up_growth(Context *context, Side before, Side after, const Explanation *explanation);

// The tip of the clone's branch, if that is beyond the bisection's new end; else NULL.
char *follow_up_later_tip(Context *context, const Bisection *bisection);
// Whether the new end still has the step, from what the bisection measured.
char *follow_up_new_end(const Bisection *bisection, const Step *step);
// Whether `tip` still has it. Builds and measures it.
char *follow_up_tip(Context *context, const Bisection *bisection, const Step *step, Side before,
                    const Needs *needs, const char *tip);
