#include "suite/build/build_times.h"

#include "results/support/files.h"
#include "suite/source/ninja_graph.h"

#include <math.h>

cJSON *build_times_read(const char *path) {
  cJSON *times = json_document_read(path, nullptr);
  return times ? times : json_document_new();
}

// Maps each output that `build` wrote to its duration in milliseconds, and sums those into
// `total_seconds`. A line of Ninja's log has the start, the end, the output's mtime, its path and a
// hash of the command, separated by tabs. The outputs of one command have consecutive lines.
static GHashTable *read_durations(const FinishedBuild *build, const char *build_directory,
                                  double *total_seconds) {
  GHashTable *durations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  g_autofree char *path = g_build_filename(build_directory, ".ninja_log", nullptr);
  g_autofree char *text = nullptr, *previous_hash = nullptr;
  g_file_get_contents(path, &text, nullptr, nullptr);
  double start_nanoseconds = 1e3 * g_get_real_time() - 1e9 * build->seconds;
  for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
    g_auto(GStrv) fields = g_strsplit(line, "\t", 5);
    if (g_strv_length(fields) < 5 || g_ascii_strtod(fields[2], nullptr) < start_nanoseconds ||
        g_strcmp0(fields[4], previous_hash) == 0)
      continue;
    int duration = g_ascii_strtod(fields[1], nullptr) - g_ascii_strtod(fields[0], nullptr);
    g_hash_table_insert(durations, g_canonicalize_filename(fields[3], build_directory),
                        GINT_TO_POINTER(duration));
    *total_seconds += duration / 1e3;
    g_free(previous_hash);
    previous_hash = g_strdup(fields[4]);
  }
  return durations;
}

static void set_item(cJSON *object, const char *key, cJSON *item) {
  cJSON_DeleteItemFromObjectCaseSensitive(object, key);
  cJSON_AddItemToObject(object, key, item);
}

// Returns the time that the build took apart from compiling.
static double record_files(cJSON *files, const FinishedBuild *build) {
  g_autofree char *build_directory = g_build_filename(build->tree, "build", nullptr);
  g_autofree char *source_prefix = g_strconcat(build->tree, "/source/", nullptr);
  double command_seconds = 0;
  g_autoptr(GHashTable) durations = read_durations(build, build_directory, &command_seconds);
  // Removes the delay that other load on the host caused.
  double cpu_share = fmin(build->ninja_cpu_seconds / command_seconds, 1);
  g_autoptr(GHashTable) compiled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  for (char **source = build->compiled_sources; *source; source++)
    g_hash_table_add(compiled, g_canonicalize_filename(*source, build_directory));
  double total = 0;
  for (guint i = 0; i < build->objects->len; i++) {
    const BuildFile *object = build->objects->pdata[i], *source = object->inputs->pdata[0];
    if (!g_hash_table_contains(compiled, source->path) ||
        !g_str_has_prefix(source->path, source_prefix))
      continue;
    double seconds = GPOINTER_TO_INT(g_hash_table_lookup(durations, object->path)) / 1e3;
    set_item(files, source->path + strlen(source_prefix),
             cJSON_CreateDoubleArray((double[]){cpu_share * seconds, path_bytes(source->path)}, 2));
    total += seconds;
  }
  return cpu_share * fmax(build->seconds - total / build->job_count, 0);
}

static void record_maximum(cJSON *times, const char *key, double value) {
  set_item(times, key, cJSON_CreateNumber(fmax(json_number(times, key), value)));
}

void build_times_record(const char *path, const FinishedBuild *build) {
  g_autofree char *lock_path = g_strconcat(path, ".lock", nullptr);
  g_autoptr(Lock) lock =
      parent_make(path, nullptr) ? lock_take(lock_path, LOCK_MODE_WAIT, nullptr) : nullptr;
  if (!lock)
    return;
  g_autoptr(cJSON) times = build_times_read(path);
  if (!cJSON_IsObject(json_get(times, "files")))
    set_item(times, "files", cJSON_CreateObject());
  double overhead_seconds = record_files(json_get(times, "files"), build);
  set_item(times, build->is_cold ? "cold_seconds" : "warm_seconds",
           cJSON_CreateNumber(overhead_seconds));
  record_maximum(times, "toolchain_bytes", build->toolchain_bytes);
  if (build->is_cold)
    record_maximum(times, "tree_bytes", path_bytes(build->tree));
  // In place: after a kill, no later build need come to clear a temporary file.
  g_autofree char *text = json_to_text(times);
  file_put(path, text, -1, 0666, nullptr);
}
