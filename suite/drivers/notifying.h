// Joins results/notify/ to the settings.
#pragma once

#include "results/notify/notify.h"
#include "suite/context.h"

extern const OptionGroup notify_options;

// Fails on a setting or a secret that cannot work, so that a night does not find out at its end.
gboolean notifying_check(Context *context, GError **error);
// Announces what has changed state, and sends all that is owed.
gboolean notifying_send(Context *context, GError **error);
