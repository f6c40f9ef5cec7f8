#include "suite/measure/noise.h"

#include "results/stats/schedule.h"
#include "suite/measure/measure.h"
#include "suite/process/machine.h"

#include <math.h>

enum { LINK_SIZE = 800, SHARED_PAIRS = 12, SOLO_PAIRS = 6 };

static double smallest_change(const GArray *pairs, const Reading *reading) {
  Situation situation = {.lanes = MIN(machine_core_count(), SHARED_PAIRS)};
  double in_a_minute = 60 * pairs->len / schedule_spent_seconds(&situation, pairs);
  Estimate estimate = estimate_project(&reading->estimate, (guint)CLAMP(in_a_minute, 2, MAX_PAIRS));
  // Two standard errors past the interval's margin: then it is found 39 times in 40.
  return expm1(estimate_margin(&estimate, &reading->test) + 2 * estimate.error);
}

static MachineNoise summarize(const GArray *shared_pairs, const GArray *solo_pairs) {
  Question between_linkers = {0};
  Reading shared = reading_take(&between_linkers, shared_pairs, METRIC_CPU, METHOD_SHARED);
  Reading solo = reading_take(&between_linkers, solo_pairs, METRIC_CPU, METHOD_SOLO);
  gboolean did_share = shared.estimate.count > 0;
  return (MachineNoise){solo.new_value, did_share ? shared.estimate.spread : NAN,
                        solo.estimate.spread,
                        did_share ? smallest_change(shared_pairs, &shared) : NAN};
}

gboolean noise_measure(Context *context, const char *toolchain_name, MachineNoise *noise,
                       GError **error) {
  g_autoptr(Toolchain) toolchain = toolchain_get(context, toolchain_name, NULL, error);
  g_autoptr(GPtrArray) cases =
      toolchain ? cases_select(context, STRV("inst-printer-pgo/thin"), error) : NULL;
  guint size = isnan(settings_number(context->settings, "size")) ? LINK_SIZE : 0;
  g_autoptr(GPtrArray) inputs =
      cases ? inputs_prepare(context, cases, toolchain->major, size, error) : NULL;
  if (!inputs)
    return FALSE;
  Side side = {toolchain, inputs->pdata[0]};
  MeasureRequest requests[] = {
      {side, side, "cpu", .fixed_pairs = SHARED_PAIRS},
      {side, side, "cpu", .fixed_pairs = SOLO_PAIRS, .method = METHOD_SOLO}};
  g_autoptr(GPtrArray) comparisons = measure_all(context, requests, G_N_ELEMENTS(requests), error);
  if (!comparisons || !comparisons_check(comparisons, error))
    return FALSE;
  const Comparison *shared = comparisons->pdata[0], *solo = comparisons->pdata[1];
  *noise = summarize(shared->pairs, solo->pairs);
  return TRUE;
}
