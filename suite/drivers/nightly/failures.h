// Records for a case whose command fails (REGRESSION_FAILURE), and for a branch that does not build
// (REGRESSION_BUILD). Each is one record for as long as it lasts, so it is notified once.
#pragma once

#include "suite/drivers/nightly/nearest.h"
#include "suite/drivers/nightly/survey.h"

// Adds an open record, not yet saved, for the failure of the new side of `comparison`.
Regression *failures_open_record(Night *night, const Comparison *comparison, const Landmark *good,
                                 const Landmark *bad);
// Opens, updates or closes the record of the survey's case.
[[nodiscard]] bool failures_judge_survey(Night *night, const Survey *survey, GError **error);
// The same for the branch's build. `nearest` is the result for `tip`, and has a toolchain.
[[nodiscard]] bool failures_judge_build(Night *night, const Landmark *tip, const Nearest *nearest,
                                        GError **error);
