// The directories under HOME/reports, each with a report.md and perhaps a bundle/. Users edit
// reports and reduce inputs in place, so both carry a checksum, and only one that still matches is
// replaced or deleted.
#pragma once

#include <glib.h>

// Writes `markdown`, with its checksum, to report.md in `directory`. Fails if a report.md that is
// there has been modified.
[[nodiscard]] bool report_directory_write_report(const char *directory, const char *markdown,
                                                 GError **error);

// Renames `staged_directory` to `reports_directory`/`name`, and returns the new path. An unmodified
// directory of that name is replaced; beside a modified one, the name gets a suffix such as "-2".
[[nodiscard]] char *report_directory_install(const char *reports_directory, const char *name,
                                             const char *staged_directory, GError **error);

// Deletes the oldest unmodified bundles until the rest hold at most `max_bytes`. The newest bundle
// and every report.md stay.
[[nodiscard]] bool report_directory_trim_bundles(const char *reports_directory, double max_bytes,
                                                 GError **error);
