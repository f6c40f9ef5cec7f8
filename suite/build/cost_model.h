// What it costs this host to compile each file of a commit: build_times.h applied to the files that
// dependency_scan.h predicts.
#pragma once

#include "bisect/dependency_scan.h"
#include "results/support/json.h"

typedef struct {
  Reads *reads;         // its steps are the compiled files
  double *file_seconds; // by step number, with all cores in use
  guint file_count;
  double cold_seconds; // what a build in a new tree takes, apart from compiling
  double warm_seconds; // the same in a configured tree
  double tree_bytes, toolchain_bytes, ccache_file_bytes;
  bool
      is_measured; // false until this host has built with this compiler: the times are typical ones
} CostModel;

[[nodiscard]] CostModel *cost_model_new(History *history, const char *commit,
                                        const BuildScope *scope, const cJSON *times, bool is_clang,
                                        GError **error);
void cost_model_free(CostModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CostModel, cost_model_free)

// The cost of one or more builds.
typedef struct {
  double build_count, file_count, seconds, disk_bytes;
} BuildCost;

// One build that compiles `steps`, or with nullptr every file.
BuildCost cost_model_price_build(const CostModel *model, const Steps *steps, bool is_new_tree);
void build_cost_add(BuildCost *sum, BuildCost cost, double weight);
// "2 builds, 3,012 files, 48 min, 1.9 GB of disk"
char *build_cost_format(BuildCost cost);
