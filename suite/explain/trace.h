// Sums a time trace of lld, clang, opt or llc into a profile, in one pass and bounded memory.
#pragma once

#include "suite/explain/profile.h"
#include "suite/explain/stream.h"

typedef struct {
  // Charge each analysis to the pass that asked for it, as releases before 16 do anyway.
  gboolean folds_analyses;
  const GArray *cpu_clock; // to turn spans into CPU time (cpu_clock.h); or NULL
  double origin_us;        // the trace's time 0 on that clock
} TraceOptions;

// Fills in the profile's phases, passes, functions, modules, pipeline, times and timeline.
gboolean trace_read(Stream *stream, const TraceOptions *options, Profile *profile, GError **error);
// The time 0 of a trace file that LLVM wrote, in microseconds since 1970; or NAN.
double trace_origin_us(const char *path);
