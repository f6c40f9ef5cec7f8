// The policy of --redact: removes whatever could reveal the user's code, paths or hosts. It is an
// allowlist over records in JSON, so a string member that it does not know is removed too.
#pragma once

#include "results/explanation.h"

// The last line of a redacted report or notification.
#define REDACTION_FOOTER_SUFFIX ", with source, symbols and paths left out."
#define REDACTION_FOOTER "Written by ltowatch " LTOWATCH_VERSION REDACTION_FOOTER_SUFFIX

// Numbers hosts, and toolchains that are named by a path, in the order in which it sees them.
typedef struct Redactor Redactor;

[[nodiscard]] Redactor *redactor_new(void);
void redactor_free(Redactor *redactor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Redactor, redactor_free)

// `name`, or an alias such as "toolchain-2" that the redactor owns. nullptr for nullptr.
const char *redact_toolchain_name(Redactor *redactor, const char *name);
const char *redact_host_name(Redactor *redactor, const char *name);
// Redacts a run, regression, bisection or explanation in place. Numbers and booleans stay.
void redact_json(Redactor *redactor, cJSON *record);

// Functions and modules get numbers for names; symbols, source files and the tools' words go.
void redact_explanation(Explanation *explanation);
// A copy in which each word that holds a path is "<path>".
char *redact_paths(const char *text);
// Whether the Markdown was written under --redact, by any version.
[[nodiscard]] bool has_redaction_footer(const char *markdown);
