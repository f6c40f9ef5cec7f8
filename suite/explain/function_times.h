// Each pass's time on each function, in bounded memory: when there are too many to keep, the
// smallest are forgotten.
#pragma once

#include "suite/explain/profile.h"

typedef struct {
  Profile *profile;
  gsize bytes; // held now, roughly
  // Once it has been full, a new entry is made only for every `price` seconds of newcomers, which
  // still catches any that matter (Estan and Varghese's sample and hold).
  double price, saved;
} FunctionTimes;

// `pass` is one of the profile's.
void function_times_add(FunctionTimes *times, Tally *pass, const char *function, double seconds,
                        gboolean is_serial);
// Fills in the profile's functions, and drops what is too small to matter.
void function_times_finish(FunctionTimes *times);
