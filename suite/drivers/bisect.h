// Finds the commits, or the toolchains, at which cases changed. Both calls give a Bisection for
// each case and metric that moved or could not be judged, or with BISECTION_NONE for each case when
// none did. Each is stored, and each step has been explained and has its report on disk.
//
// A call that fails, runs out of time or is killed continues when it is made again: its builds,
// samples and explanation are kept.
#pragma once

#include "results/bisection.h"
#include "suite/inputs/input.h"
#include "suite/toolchain/build_plan.h"

typedef struct {
  const GPtrArray *cases; // of Case
  const char *metric;     // this alone; NULL follows the settings
  gboolean is_for_fix;    // look for improvements
  // Comparisons that the caller has just made, so that they are not made again; or NULL. They are
  // matched by case and toolchain, and any that is missing is measured. Every metric that they hold
  // is bisected, unless `metric` is set.
  const GPtrArray *known; // of Comparison
} BisectRequest;

// `old` and `new` are toolchain names that stand for revisions of --repo.
GPtrArray *bisect_range(Context *context, const char *old, const char *new,
                        const BisectRequest *request, GError **error);
// Compares every neighbouring pair of `names`, which has at least two.
GPtrArray *bisect_toolchains(Context *context, const char *const *names,
                             const BisectRequest *request, GError **error);
// Goes on from the largest step of each of those bisections to the commits of --repo between its
// two toolchains, and appends what it finds there.
gboolean bisect_follow_up(Context *context, const BisectRequest *request, GPtrArray *bisections,
                          GError **error);

// What bisect_range() expects to do for one step, if no suspect stands out.
typedef struct {
  char old[41], new[41];
  gboolean was_swapped; // `old` was given as the new end
  guint commits;
  guint candidates;  // those that can change the programs
  gboolean is_guess; // made from LLVM's layout, since neither end has been built
  BuildCost endpoint_cost, search_cost;
  const char *caveat; // from build_plan_describe_source()
} BisectPlan;

// Prepares the inputs, and fails if the oldest of the toolchains `names` cannot read them.
[[nodiscard]] bool bisect_check_inputs(Context *context, const char *const *names,
                                       const BisectRequest *request, GError **error);
// Builds no toolchain and measures nothing. Fails if the bisection cannot run.
gboolean bisect_plan(Context *context, const char *old, const char *new,
                     const BisectRequest *request, BisectPlan *plan, GError **error);
char *bisect_plan_text(const BisectPlan *plan);
