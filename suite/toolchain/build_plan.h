// What it will cost to build some revisions. Nothing is built or checked out.
#pragma once

#include "suite/build/cost_model.h"
#include "suite/toolchain/toolchain.h"

typedef struct {
  BuildCost cost;   // of the revisions that are not built yet
  CostModel *model; // of the last revision; nullptr if there is none
} BuildPlan;

void build_plan_clear(BuildPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BuildPlan, build_plan_clear)

// Plans the builds of the toolchains `names`, in that order. Fails if a build tool is missing, or
// if the disk is too small for them.
[[nodiscard]] bool build_plan_make(Context *context, const char *const *names, const Needs *needs,
                                   BuildPlan *plan, GError **error);
// Adds expected_builds, expected_files, expected_seconds and expected_bytes.
void build_cost_add_to_json(BuildCost cost, cJSON *json);
// A sentence that says where the times come from, starting with a space; or "".
const char *build_plan_describe_source(const BuildPlan *plan);
