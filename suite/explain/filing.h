// The end of a bisection: for each step its explanation, a report ready to file, and a bundle.
#pragma once

#include "results/bisection.h"
#include "suite/context.h"
#include "suite/inputs/input.h"

// --redact, --skip-tip and --bundles-size, for every command that bisects.
extern const OptionGroup filing_options;
// --redact alone, for the commands that publish records.
extern const OptionGroup redaction_options;

// Explains the step unless it has been, writes HOME/reports/NAME/report.md with bundle/ beside it,
// and sets the step's `report_path`. Call it once the bisection is otherwise complete. The folder
// appears whole, and replaces that of an earlier call for the same step unless that was modified.
// With --redact there is no bundle, and the step's explanation is redacted too. `needs` are those
// that the step's toolchains were built with.
gboolean filing_write(Context *context, const Bisection *bisection, Step *step, const Input *input,
                      const Needs *needs, GError **error);
// Deletes the oldest bundles beyond --bundles-size, as filing_write() does.
[[nodiscard]] bool filing_trim_bundles(const Context *context, GError **error);
// For an explanation that belongs to no step.
void filing_redact_if_asked(const Context *context, Explanation *explanation);
