#include "suite/toolchain/build_plan.h"

#include "results/support/error.h"
#include "results/support/text.h"
#include "suite/build/build_times.h"
#include "suite/toolchain/places.h"
#include "suite/toolchain/recipe.h"
#include "suite/toolchain/tree.h"

#include <math.h>
#include <sys/statvfs.h>

// A build that recompiles more than this share of the files goes to the recipe's second tree.
static constexpr double near_share = 0.02;

void build_plan_clear(BuildPlan *plan) {
  cost_model_free(plan->model);
}

static CostModel *make_cost_model(Context *context, const Places *places, const cJSON *recipe,
                                  const char *commit, GError **error) {
  const char *compiler_id = json_text(recipe, "compiler_id");
  g_autofree char *times_path = places_get_times_path(places, compiler_id);
  g_autoptr(cJSON) times = build_times_read(times_path);
  g_auto(GStrv) projects = recipe_get_list(recipe, "LLVM_ENABLE_PROJECTS");
  g_auto(GStrv) targets = recipe_get_list(recipe, "LLVM_TARGETS_TO_BUILD");
  g_auto(GStrv) unused_ports = recipe_get_list(recipe, "LTOWATCH_UNUSED_PORTS");
  g_auto(GStrv) tools = json_strv(recipe, "tools");
  BuildScope scope = {CONST_STRV(projects), CONST_STRV(targets), CONST_STRV(tools),
                      CONST_STRV(unused_ports)};
  return cost_model_new(context->history, commit, &scope, times,
                        host_compiler_is_clang(compiler_id), error);
}

// ccache holds the objects of `cached_commits`, so only files that differ from all of them compile.
static BuildCost price_build(History *history, const CostModel *model, const char *commit,
                             const GPtrArray *cached_commits) {
  g_autoptr(Steps) misses = nullptr;
  for (guint i = 0; i < cached_commits->len; i++) {
    // A tree may hold a commit of another clone.
    g_autoptr(Steps) changed =
        find_changed_steps(history, cached_commits->pdata[i], commit, model->reads, nullptr);
    if (changed && misses)
      steps_intersect(misses, changed);
    else if (changed)
      misses = g_steal_pointer(&changed);
  }
  bool is_far = !misses || steps_count(misses) > 1 + near_share * model->file_count;
  return cost_model_price_build(model, misses, is_far && cached_commits->len < 2);
}

static bool check_disk_space(const char *cache, double required_bytes, GError **error) {
  struct statvfs disk;
  if (statvfs(cache, &disk) != 0 || (double)disk.f_bavail * disk.f_frsize >= required_bytes)
    return true;
  return FAIL(error, ERROR_FAILED,
              "No space left for the builds: they need about %s, and the disk that holds %s has %s "
              "available. Run `ltowatch gc`, or pass --cache",
              text_bytes(required_bytes).text, cache,
              text_bytes((double)disk.f_bavail * disk.f_frsize).text);
}

bool build_plan_make(Context *context, const char *const *names, const Needs *needs,
                     BuildPlan *plan, GError **error) {
  g_auto(Places) places = places_of(context);
  g_autoptr(cJSON) recipe = nullptr;
  g_autoptr(GPtrArray) cached_commits = nullptr;
  guint oldest_major;
  // This also settles the compatibility flags, which are part of the recipe.
  if (!toolchain_oldest_major(context, names, &oldest_major, error))
    return false;
  for (; *names; names++) {
    g_auto(ToolchainPeek) peek = {};
    if (!toolchain_peek(context, *names, needs, &peek, error))
      return false;
    if (!peek.revision || (peek.is_ready && names[1]))
      continue;
    if (!recipe) {
      if (!(recipe = recipe_new(context, needs, error)))
        return false;
      g_autofree char *recipe_id = recipe_key(recipe, nullptr);
      g_autofree char *root = g_build_filename(places.trees, recipe_id, nullptr);
      cached_commits = trees_list_built_commits(root);
    }
    cost_model_free(plan->model);
    if (!(plan->model = make_cost_model(context, &places, recipe, peek.revision, error)))
      return false;
    if (peek.is_ready)
      continue;
    build_cost_add(&plan->cost,
                   price_build(context->history, plan->model, peek.revision, cached_commits), 1);
    g_ptr_array_add(cached_commits, g_strdup(peek.revision));
  }
  // On Slurm, the nodes need the tools and the disk space.
  return plan->cost.build_count == 0 ||
         g_str_equal(settings_text(context->settings, "engine"), "slurm") ||
         (recipe_check_host(recipe, error) &&
          check_disk_space(context->cache, plan->cost.disk_bytes, error));
}

void build_cost_add_to_json(BuildCost cost, cJSON *json) {
  json_add_number(json, "expected_builds", round(cost.build_count));
  json_add_number(json, "expected_files", round(cost.file_count));
  json_add_number(json, "expected_seconds", ceil(cost.seconds));
  json_add_number(json, "expected_bytes", round(cost.disk_bytes));
}

const char *build_plan_describe_source(const BuildPlan *plan) {
  return !plan->model || plan->model->is_measured
             ? ""
             : " The times are typical ones: this host has not built with this compiler yet.";
}
