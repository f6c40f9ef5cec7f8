// From what a caller asks, and the settings, to a job's plan.
#pragma once

#include "suite/measure/measure.h"
#include "suite/measure/plan.h"

// The plan points into the request, and to `counters`, an empty object that it fills. What depends
// on the other requests or on earlier results is left out: claims, hosts and the expected ratio.
Plan request_plan(const Settings *settings, const MeasureRequest *request, cJSON *counters);
// The one metric to judge, or NULL for the usual ones.
const char *request_metric(const Settings *settings, const MeasureRequest *request);
// Where a toolchain lacks the tool or the case lacks the metric: a comparison that says so.
// NULL where the request can be measured.
Comparison *request_decline(const Settings *settings, const MeasureRequest *request);
