// Decides whether what leaves the home is redacted.
#pragma once

#include "results/report/record_view.h"
#include "suite/context.h"

// The view for every output. It redacts under --redact, and in a home that has the file `redact`.
[[nodiscard]] RecordView *publishing_open_view(Context *context, GError **error);
// Under --redact, creates that file. Call it before recording anything, so that a later command
// without the option cannot publish those records in full.
[[nodiscard]] bool publishing_persist_redaction(const Context *context, GError **error);
