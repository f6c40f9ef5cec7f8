// Writes the dashboard where the options ask for it.
#pragma once

#include "suite/context.h"

// The config's [report].
extern const OptionGroup site_options;

// Without `html` it does nothing.
gboolean report_write_site(Context *context, GError **error);
