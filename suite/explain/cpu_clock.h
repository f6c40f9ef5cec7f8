// How much CPU time a run had used at each moment. Trace spans are wall-clock, and stretch whenever
// another process has the core; read through this clock they are CPU time.
#pragma once

#include <glib.h>

typedef struct {
  double wall_us; // since 1970
  double cpu_us;
} CpuReading;

// A clock is a GArray of CpuReading in order, with straight lines between them.
GArray *cpu_clock_new(void);
void cpu_clock_add(GArray *clock, double wall_us, double cpu_us);
// The clock must not be empty.
double cpu_clock_read(const GArray *clock, double wall_us);
