#include "results/startup_cost.h"

#include <math.h>

// With this share of a change, start-up explains it whatever the threshold.
static constexpr double DECISIVE_SHARE = 0.8;

void startup_cost_attribute(StartupCost *cost, const Change *change) {
  double total_change = change->old_value * (change->ratio - 1);
  double threshold_change = change->old_value * change->threshold;
  // A tool whose --version costs more than the command does not start up that way.
  if (change->is_at_least || !(cost->confirmed_change * total_change > 0) ||
      fabs(total_change) < threshold_change / 2 || cost->old_value > 1.5 * change->old_value)
    return;
  double share = (cost->new_value - cost->old_value) / total_change;
  cost->total_change = total_change;
  cost->is_cause = cost->confirmed_change / total_change >= 0.5 &&
                   (share >= DECISIVE_SHARE || (1 - share) * fabs(total_change) < threshold_change);
}

static char *format_signed_value(Unit unit, double value) {
  return g_strconcat(value < 0 ? "-" : "+", unit_text(unit, fabs(value)).text, nullptr);
}

char *startup_cost_describe(const StartupCost *cost) {
  if (!cost->is_measured || isnan(cost->total_change))
    return nullptr;
  g_autofree char *total = format_signed_value(cost->unit, cost->total_change);
  g_autofree char *own = format_signed_value(cost->unit, cost->new_value - cost->old_value);
  return g_strdup_printf(
      "Start-up %s the change of %s: with no input, the tool takes %s (%s to %s).",
      cost->is_cause ? "explains" : "is a part of", total, own,
      unit_text(cost->unit, cost->old_value).text, unit_text(cost->unit, cost->new_value).text);
}

void startup_cost_add_to_json(const StartupCost *cost, cJSON *object) {
  if (!cost->is_measured)
    return;
  cJSON *json = cJSON_AddObjectToObject(object, "startup");
  json_add_text(json, "unit", unit_name(cost->unit));
  json_add_number(json, "old_value", cost->old_value);
  json_add_number(json, "new_value", cost->new_value);
  json_add_number(json, "total_change", cost->total_change);
  cJSON_AddBoolToObject(json, "is_cause", cost->is_cause);
}

StartupCost startup_cost_from_json(const cJSON *object) {
  const cJSON *json = json_get(object, "startup");
  StartupCost cost = {.old_value = json_number(json, "old_value"),
                      .new_value = json_number(json, "new_value"),
                      .total_change = json_number(json, "total_change")};
  cost.is_measured = unit_from_name(json_text(json, "unit"), &cost.unit);
  cost.is_cause = cost.is_measured && isfinite(cost.total_change) && json_flag(json, "is_cause");
  return cost;
}
