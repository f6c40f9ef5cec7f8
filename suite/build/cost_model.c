#include "suite/build/cost_model.h"

#include "results/support/text.h"
#include "suite/process/machine.h"

#include <math.h>

// The CPU time to compile a file, as a linear function of its size.
typedef struct {
  double base_seconds, seconds_per_byte;
} SizeModel;

// Typical values for each compiled file, fitted to a build of lld 16 on an AMD EPYC virtual
// machine. GCC's are an estimate: three times clang's.
static constexpr SizeModel typical_clang = {1.3, 33e-6};
static constexpr SizeModel typical_gcc = {3.9, 100e-6};
static constexpr double typical_cold_seconds = 0.05;
static constexpr double typical_warm_seconds = 0.006;
// Typical sizes, as multiples of the size of the compiled source files.
static constexpr double typical_tree_ratio = 35;
static constexpr double typical_toolchain_ratio = 0.4;
static constexpr double ccache_ratio = 1.5;
// A stored toolchain is compressed, and has an unpacked copy of this many times its size.
static constexpr double unpacked_ratio = 3;

void cost_model_free(CostModel *model) {
  if (!model)
    return;
  reads_free(model->reads);
  g_free(model->file_seconds);
  g_free(model);
}

static double get_seconds(const cJSON *file) {
  return cJSON_GetNumberValue(cJSON_GetArrayItem(file, 0));
}

static double get_bytes(const cJSON *file) {
  return cJSON_GetNumberValue(cJSON_GetArrayItem(file, 1));
}

static double predict_seconds(SizeModel model, double bytes) {
  return model.base_seconds + model.seconds_per_byte * bytes;
}

static double get_or_default(const cJSON *times, const char *key, double fallback) {
  return isnan(json_number(times, key)) ? fallback : json_number(times, key);
}

// A measured file is scaled by its change of size. Any other gets the typical time for its size,
// scaled by this host's speed on the measured ones.
static void predict_files(CostModel *model, const GArray *sources, const cJSON *times,
                          SizeModel typical) {
  g_autoptr(GHashTable) measured = g_hash_table_new(g_str_hash, g_str_equal);
  double measured_sum = 0, typical_sum = 0;
  const cJSON *file;
  cJSON_ArrayForEach (file, json_get(times, "files"))
    if (file->string && get_seconds(file) >= 0 && get_bytes(file) >= 0) {
      g_hash_table_insert(measured, file->string, (gpointer)file);
      measured_sum += get_seconds(file);
      typical_sum += predict_seconds(typical, get_bytes(file));
    }
  model->is_measured = typical_sum > 0;
  double host_factor = model->is_measured ? measured_sum / typical_sum : 1;
  guint core_count = machine_core_count();
  for (guint i = 0; i < sources->len; i++) {
    const SourceFile *source = &g_array_index(sources, SourceFile, i);
    file = g_hash_table_lookup(measured, source->path);
    double factor =
        file ? get_seconds(file) / predict_seconds(typical, get_bytes(file)) : host_factor;
    model->file_seconds[i] = factor * predict_seconds(typical, source->bytes) / core_count;
  }
}

CostModel *cost_model_new(History *history, const char *commit, const BuildScope *scope,
                          const cJSON *times, bool is_clang, GError **error) {
  g_autoptr(Reads) reads = reads_new();
  g_autoptr(GArray) sources = scan_dependencies(history, commit, scope, reads, error);
  if (!sources)
    return nullptr;
  guint count = sources->len;
  double source_bytes = 0;
  for (guint i = 0; i < count; i++)
    source_bytes += g_array_index(sources, SourceFile, i).bytes;
  CostModel *model = g_new(CostModel, 1);
  *model = (CostModel){
      .reads = g_steal_pointer(&reads),
      .file_seconds = g_new(double, count),
      .file_count = count,
      .cold_seconds = get_or_default(times, "cold_seconds", typical_cold_seconds * count),
      .warm_seconds = get_or_default(times, "warm_seconds", typical_warm_seconds * count),
      .tree_bytes = get_or_default(times, "tree_bytes", typical_tree_ratio * source_bytes),
      .toolchain_bytes =
          get_or_default(times, "toolchain_bytes", typical_toolchain_ratio * source_bytes),
      .ccache_file_bytes = ccache_ratio * source_bytes / MAX(count, 1)};
  predict_files(model, sources, times, is_clang ? typical_clang : typical_gcc);
  return model;
}

BuildCost cost_model_price_build(const CostModel *model, const Steps *steps, bool is_new_tree) {
  BuildCost cost = {.build_count = 1};
  double longest_seconds = 0;
  for (guint i = 0; i < model->file_count; i++)
    if (!steps || steps_contains(steps, i)) {
      cost.file_count++;
      cost.seconds += model->file_seconds[i];
      longest_seconds = fmax(longest_seconds, model->file_seconds[i]);
    }
  // One file cannot use several cores.
  cost.seconds = fmax(cost.seconds, longest_seconds * machine_core_count());
  // The more files change, the likelier it is that CMake and TableGen run again.
  double cold_share = is_new_tree ? 1 : cost.file_count / MAX(model->file_count, 1);
  cost.seconds += cold_share * model->cold_seconds + (1 - cold_share) * model->warm_seconds;
  cost.disk_bytes = is_new_tree * model->tree_bytes + cost.file_count * model->ccache_file_bytes +
                    (1 + unpacked_ratio) * model->toolchain_bytes;
  return cost;
}

void build_cost_add(BuildCost *sum, BuildCost cost, double weight) {
  sum->build_count += weight * cost.build_count;
  sum->file_count += weight * cost.file_count;
  sum->seconds += weight * cost.seconds;
  sum->disk_bytes += weight * cost.disk_bytes;
}

char *build_cost_format(BuildCost cost) {
  return g_strdup_printf("%s, %s to compile, %s, %s of disk",
                         text_count(lround(cost.build_count), "build").text,
                         text_count(lround(cost.file_count), "file").text,
                         text_seconds(ceil(cost.seconds)).text, text_bytes(cost.disk_bytes).text);
}
