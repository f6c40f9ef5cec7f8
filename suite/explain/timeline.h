// What one thread did when, in constant space: a fixed number of bins that widen as time goes on.
#pragma once

#include "suite/explain/pass_names.h"

typedef struct Timeline Timeline;

// For g_free().
Timeline *timeline_new(void);
// Times are in seconds, in any order. `name` (NULL: no pass) is compared by address, and kept.
void timeline_add(Timeline *timeline, double start, double end, Phase phase, const char *name);
// Appends at most `limit` Stretch, with `origin` as time 0.
void timeline_append_stretches(Timeline *timeline, guint thread, guint limit, double origin,
                               GArray *stretches);
