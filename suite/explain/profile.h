// The sums from one run or one saved report, by name.
#pragma once

#include "results/explanation.h"

typedef struct {
  const char *name; // its key
  char *raw_name;   // or NULL where that is the same
  double seconds, serial_seconds;
  double runs;
  double longest_seconds; // of one run
  // Passes only:
  gboolean has_exact_runs; // else runs too short for the trace were not counted
  GHashTable *functions;   // mangled name to Tally; or NULL
} Tally;

typedef enum { PIPELINE_OPTIMISER, PIPELINE_LEGACY, PIPELINE_COUNT } Pipeline;

typedef struct Profile {
  ExplainedSide side;
  GHashTable *tallies[COSTS_COUNT];      // name to Tally; functions are under their mangled names
  GHashTable *pipelines[PIPELINE_COUNT]; // sets of every pass that ran; empty where not known
  gboolean has_trace;                    // or a -time-passes report
  GError *trace_error;      // why the trace that a run wrote could not be read; or NULL
  gboolean has_analyses;    // they have spans of their own
  gboolean is_excerpt;      // a pass that it lacks may have run all the same
  double sample_seconds;    // what one sample stands for; 0 where perf did not work
  double nameless_seconds;  // sampled in code that has no symbol
  struct Profile *memory;   // the same trace with megabytes touched for seconds; or NULL
  double peak_bytes;        // of a traced run
  GPtrArray *notes;         // sentences on how far a saved report's values can be trusted
  bool is_total_unreliable; // as in Explanation
} Profile;

Profile *profile_new(void);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

// A table of name to Tally.
GHashTable *tallies_new(void);
// Makes the tally if need be.
Tally *tallies_get(GHashTable *tallies, const char *name);
// NULL where it is missing, or the table is.
const Tally *tallies_find(GHashTable *tallies, const char *name);
// Drops those below `seconds`.
void tallies_drop_below(GHashTable *tallies, double seconds);
void tally_add(Tally *tally, double seconds, gboolean is_serial);
