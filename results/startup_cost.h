// What each side's tool costs before it reads any input: loading, relocation and static
// constructors. A change in that is no pass's doing.
#pragma once

#include "results/comparison.h"

typedef struct {
  bool is_measured;
  Unit unit;                   // seconds or bytes
  double old_value, new_value; // medians of `TOOL --version`
  // new_value - old_value, as far as all pairs of runs but one confirm it; 0 where it is negligible
  double confirmed_change;
  double total_change; // of the whole command; NAN unless start-up is a part of it
  bool is_cause;       // start-up explains `total_change`
} StartupCost;

// Sets `total_change` and `is_cause` from a measurement of the whole command.
void startup_cost_attribute(StartupCost *cost, const Change *change);
// A sentence on the part that start-up has in the change, or nullptr where it has none.
[[nodiscard]] char *startup_cost_describe(const StartupCost *cost);

// Adds the member `startup` to `object` if the cost is measured, and reads it back.
void startup_cost_add_to_json(const StartupCost *cost, cJSON *object);
[[nodiscard]] StartupCost startup_cost_from_json(const cJSON *object);
