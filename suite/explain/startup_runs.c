#include "suite/explain/startup_runs.h"

#include "results/support/order.h"
#include "suite/measure/conditions.h"
#include "suite/process/machine.h"

#include <math.h>

static constexpr guint PAIR_COUNT = 7;
static constexpr double TIMEOUT_SECONDS = 10;
// Smaller differences are within the noise of starting any process.
static constexpr double MIN_SECONDS = 0.001;
static constexpr double MIN_BYTES = 500e3;

typedef struct {
  Side sides[2]; // old, new
  const char *metric;
  const char *directory;
  int cpu;
} StartupPlan;

static Process *start_tool(const StartupPlan *plan, Side side, GError **error) {
  g_autofree char *path = g_build_filename(side.toolchain->bin, side.input->tool, nullptr);
  g_auto(GStrv) environment = conditions_environment(plan->directory);
  return process_start(&(Launch){.argv = STRV(path, "--version"),
                                 .directory = plan->directory,
                                 .environment = CONST_STRV(environment),
                                 .is_pinned = !g_str_equal(plan->metric, "wall"),
                                 .cpu = plan->cpu,
                                 .timeout_seconds = TIMEOUT_SECONDS},
                       error);
}

// NAN where the tool fails.
static double wait_for_value(Process *process, const char *metric) {
  const GuardReport *report = process_wait(process);
  if (!process_check(process, nullptr))
    return NAN;
  return g_str_equal(metric, "memory") ? report->peak_bytes
         : g_str_equal(metric, "wall") ? report->wall_seconds
                                       : report->cpu_seconds;
}

// Both sides run at once on one core, as in a comparison; for wall time, in turn.
static bool run_pair(const StartupPlan *plan, double values[2], GError **error) {
  g_autoptr(Process) old = start_tool(plan, plan->sides[0], error);
  if (old && g_str_equal(plan->metric, "wall"))
    process_wait(old);
  g_autoptr(Process) new = old ? start_tool(plan, plan->sides[1], error) : nullptr;
  if (!new)
    return false;
  values[0] = wait_for_value(old, plan->metric);
  values[1] = wait_for_value(new, plan->metric);
  return true;
}

// The difference that all pairs but one reach, or 0 if that is less than `min_change`. More pairs
// can only shrink it. Sorts `differences`, of which there are at least three.
static double find_confirmed_change(GArray *differences, double min_change) {
  sort_to_median(differences);
  double low = g_array_index(differences, double, 1);
  double high = g_array_index(differences, double, differences->len - 2);
  return low >= min_change ? low : high <= -min_change ? high : 0;
}

static bool take_pairs(const StartupPlan *plan, double min_change, StartupCost *cost,
                       GError **error) {
  g_autoptr(GArray) old_values = g_array_new(false, false, sizeof(double));
  g_autoptr(GArray) differences = g_array_new(false, false, sizeof(double));
  guint small_count = 0;
  while (differences->len < PAIR_COUNT && small_count < 2) {
    double values[2];
    if (!run_pair(plan, values, error))
      return false;
    double difference = values[1] - values[0];
    if (isnan(difference))
      return true;
    g_array_append_val(old_values, values[0]);
    g_array_append_val(differences, difference);
    small_count += fabs(difference) < min_change;
  }
  cost->is_measured = true;
  cost->old_value = sort_to_median(old_values);
  cost->new_value = cost->old_value + sort_to_median(differences);
  cost->confirmed_change = small_count < 2 ? find_confirmed_change(differences, min_change) : 0;
  return true;
}

static bool has_tool(Side side) {
  return side.toolchain && side.input->tool && toolchain_has(side.toolchain, side.input->tool);
}

bool startup_measure(Side old, Side new, const Change *estimate, StartupCost *cost,
                     GError **error) {
  bool is_memory = g_str_equal(estimate->metric, "memory");
  *cost = (StartupCost){.unit = is_memory ? UNIT_BYTES : UNIT_SECONDS, .total_change = NAN};
  if (!g_strv_contains(STRV("cpu", "wall", "memory"), estimate->metric) || !has_tool(old) ||
      !has_tool(new) || g_str_equal(old.toolchain->bin, new.toolchain->bin))
    return true;
  g_autoptr(Scratch) scratch = scratch_new(nullptr, error);
  if (!scratch)
    return false;
  g_autoptr(GArray) cpus = machine_cpus();
  StartupPlan plan = {{old, new},
                      estimate->metric,
                      scratch_path(scratch),
                      g_array_index(cpus, int, g_random_int_range(0, cpus->len))};
  // To explain a change, start-up must be half of it; the rest of the margin is for a rough
  // estimate.
  double min_fraction = fmax(estimate->threshold / 4, fabs(estimate->ratio - 1) / 8);
  double min_change = fmax(estimate->old_value * min_fraction, is_memory ? MIN_BYTES : MIN_SECONDS);
  return take_pairs(&plan, min_change, cost, error);
}
