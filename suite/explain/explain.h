// Runs a case under LLVM's time trace, and under perf where that works, to say where its time goes.
// Traced runs are always local. A side that fails, hangs or writes no trace is no error: the
// explanation holds what could be learnt, with each side's outcome and a note.
#pragma once

#include "results/explanation.h"
#include "suite/measure/measure.h"

typedef struct {
  Side old, new; // with no `old`, `new` is explained alone, from one run
  // One side: run it with all its threads. Two: add a run of each with all threads, for the
  // timelines and the serial share. Otherwise every run has one thread, and seconds are CPU time.
  gboolean with_threads;
  gboolean with_memory;  // also COSTS_MEMORY, from the same runs; it needs perf
  gboolean skip_symbols; // only the trace is wanted
  // The slower side is cut off at ten times the other's CPU time, leaving symbols but no trace.
  // Unless hurried, it first gets --case-time more than the other took.
  gboolean is_hurried;
} ExplainRequest;

// The request that suits a change in `metric`, which may be NULL.
ExplainRequest explain_request(Side old, Side new, const char *metric);
// Two sides run in pairs that share a core, until the largest change stands clear of the noise:
// usually one round, which takes as long as both links together. Where their start-up costs differ,
// an untraced comparison follows, to see whether that explains the change.
Explanation *explain_sides(Context *context, const ExplainRequest *request, GError **error);

// Adds the source files that hold the sampled symbols, where the toolchain was built from --repo.
// It takes about a second, and a bisection's ranking does not need it.
gboolean explain_add_sources(Context *context, const Toolchain *toolchain, Explanation *explanation,
                             GError **error);

// Explains a saved time trace or -time-passes text, or the difference from `old_path` if not NULL.
// Where the text holds several links, the first is compared with the last.
Explanation *explain_files(const char *old_path, const char *new_path, GError **error);
