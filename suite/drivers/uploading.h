// Uploads what is owed to the targets that the options name.
#pragma once

#include "results/support/json.h"
#include "results/upload/http.h"
#include "suite/context.h"

// The config's [upload].
extern const OptionGroup upload_options;

// For every request that ltowatch makes. It points into the settings.
HttpPolicy upload_policy(const Settings *settings);
gboolean upload_has_targets(const Settings *settings);

// Tries every target, and notes what each got. Fails, with each server's reason, if any is still
// owed a run. With no target, or with `dry-run` in the config, it does nothing.
gboolean upload_owed(Context *context, GError **error);
// The same, but appends {kind, target, sent, owed, error} to `outcomes` for each target. A dry run
// prints the payloads, and counts them as sent.
gboolean upload_owed_with_outcomes(Context *context, gboolean is_dry_run, cJSON *outcomes,
                                   GError **error);
