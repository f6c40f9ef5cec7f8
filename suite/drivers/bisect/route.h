// The two ends of a range, and what searching between them should take.
#pragma once

#include "bisect/history.h"
#include "suite/drivers/bisect.h"

typedef struct {
  History *history;
  char *old, *new; // full hashes
  char *base;      // the newest commit that both have
  gboolean was_swapped;
} Route;

void route_clear(Route *route);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Route, route_clear)
// Where `old` descends from `new`, they change places.
gboolean route_find(Context *context, const char *old, const char *new, Route *route,
                    GError **error);
// Builds nothing.
gboolean route_plan(Context *context, const Route *route, const Needs *needs, BisectPlan *plan,
                    GError **error);
