// Exact figures read from one untimed run: what a tool printed, or what it wrote.
#pragma once

#include "results/support/json.h"

typedef enum {
  COUNTER_METRIC, // compared as any metric is
  COUNTER_RULE,   // must lie within its bounds; a toolchain that breaks it has regressed
  COUNTER_PROOF,  // must lie within its bounds, or the toolchain skipped the work being timed
} CounterRole;

// Exactly one of `pattern`, `section` and `symbol` is set.
typedef struct {
  char *name;
  CounterRole role;
  char *pattern; // counts its matches; with a group, sums the numbers that the group captures
  char *witness; // or NULL. Where this does not match, the tool was silent and 0 would be a lie.
  char *section; // the bytes in this section of an ELF output; 0 where it has none
  char *symbol;  // the same for a symbol
  gboolean reads_output; // the output file, rather than what the tool printed
  double min, max;
  char *why;
} Counter;

void counter_free(Counter *counter);
cJSON *counter_to_json(const Counter *counter);
Counter *counter_from_json(const cJSON *json);
// Fails where it says nothing to read, two things, or a pattern that does not compile.
gboolean counter_check(const Counter *counter, GError **error);

// The counter's value in `bytes`; NAN where this tool does not report it.
double counter_read(const Counter *counter, const char *bytes, gsize length);
gboolean counter_holds(const Counter *counter, double value);
