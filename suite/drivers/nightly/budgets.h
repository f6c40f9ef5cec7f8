// Budgets in a night. A breach is one record for as long as it lasts, so it alarms once.
#pragma once

#include "suite/drivers/nightly/night.h"

// Appends a MeasureRequest for each budget of the night's cases. Returns the inputs that they use.
GPtrArray *budgets_request(Night *night, const Toolchain *toolchain, GArray *requests,
                           GError **error);
// Opens and closes records by the comparisons that answer those requests.
gboolean budgets_judge(Night *night, Comparison *const *comparisons, guint count,
                       const Landmark *toolchain, GError **error);
// The record of a budget's breach, or NULL. An accepted one counts until the budget is met again.
Regression *budgets_find_breach(const Night *night, const Finding *finding);
