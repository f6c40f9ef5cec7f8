// Budgets between two cases of one toolchain. A Budget (corpora/case.h) belongs to its new case,
// and lives as long as that does.
#pragma once

#include "corpora/case.h"
#include "suite/context.h"

// The budgets whose new case is among `cases`, less those whose old case is unavailable here. An
// old case may lie outside `cases`; one that does not exist is an error.
GPtrArray *budgets_of(Context *context, const GPtrArray *cases, GError **error);
