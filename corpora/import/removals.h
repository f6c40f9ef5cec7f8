// The options that an import left out of a command line, each with its reason.
#pragma once

#include <glib.h>

#define REASON_CACHE "a warm cache skips the work being timed"
#define REASON_THREADS "ltowatch sets the number of threads"
#define REASON_TRACE "tracing and diagnostics distort the time"
#define REASON_WRITES "it writes another file"
#define REASON_RUNS "it needs a plugin or program that the workload does not hold"
#define REASON_SKIPS "it skips the work being timed"
#define REASON_PATH "it names a file outside the workload"
#define REASON_UNKNOWN "it is malformed, or not known to ltowatch"

typedef struct {
  char *option; // printable, as it was written
  char *reason;
} Removal;

typedef struct {
  GPtrArray *list; // of Removal, in the order met
  GHashTable *seen;
} Removals;

Removals *removals_new(void);
void removals_free(Removals *removals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Removals, removals_free)

// An option that is listed already is passed over.
void removals_add(Removals *removals, const char *option, const char *reason);

// Why an option for LLVM itself, as given to -mllvm, must go; NULL if it may stay.
const char *llvm_option_fault(const char *option);
// Whether a value is only words and numbers, as a target triple is.
gboolean value_is_plain(const char *value);
