#include "suite/toolchain/toolchain.h"

#include "results/support/clock.h"
#include "results/support/error.h"
#include "results/support/text.h"
#include "suite/engine/engine.h"
#include "suite/source/source.h"
#include "suite/toolchain/build_log.h"
#include "suite/toolchain/places.h"
#include "suite/toolchain/prebuilt.h"
#include "suite/toolchain/recipe.h"
#include "suite/toolchain/shelf.h"

// Room for the copies of a few bisections, with clang.
static const double copies_cap_bytes = 2e9;

void toolchain_free(Toolchain *toolchain) {
  if (!toolchain)
    return;
  g_free(toolchain->name);
  g_free(toolchain->revision);
  g_free(toolchain->id);
  g_free(toolchain->bin);
  g_free(toolchain->configuration);
  g_free(toolchain->reads_path);
  if (toolchain->locks)
    g_ptr_array_unref(toolchain->locks);
  g_free(toolchain);
}

gboolean toolchain_has(const Toolchain *toolchain, const char *tool) {
  g_autofree char *path = g_build_filename(toolchain->bin, tool, NULL);
  return g_file_test(path, G_FILE_TEST_IS_EXECUTABLE);
}

static char *resolve_revision(Context *context, const char *name, GError **error) {
  if (g_str_equal(name, "WORKTREE"))
    return source_snapshot(context, error);
  g_autoptr(GError) failure = NULL;
  History *history = source_history(context, &failure);
  char *commit = history ? history_resolve(history, name, &failure) : NULL;
  if (commit)
    return commit;
  if (g_regex_match_simple("^llvm-\\d+$", name, 0, 0))
    return FAIL_NULL(error, ERROR_INPUT, "%s is not installed (Debian: apt install lld-%s)", name,
                     name + strlen("llvm-"));
  if (g_path_is_absolute(name) || g_str_has_prefix(name, ".") ||
      g_file_test(name, G_FILE_TEST_IS_DIR))
    return FAIL_NULL(error, ERROR_INPUT, "%s is no toolchain: there is no folder %s/bin", name,
                     name);
  if (!history && error_is(failure, ERROR_INPUT))
    g_prefix_error(&failure, "'%s' is no release, folder or pin, and as a revision: ", name);
  g_propagate_error(error, g_steal_pointer(&failure));
  return NULL;
}

static guint source_major(History *history, const char *commit, const char *source_dir) {
  g_autofree char *top = g_str_equal(source_dir, ".")
                             ? g_strdup("CMakeLists.txt")
                             : g_build_filename(source_dir, "CMakeLists.txt", NULL);
  guint major = 0;
  for (const char *const *path = STRV(top, "cmake/Modules/LLVMVersion.cmake"); *path && !major;
       path++) {
    g_autofree char *text = history_read_file(history, commit, *path, NULL);
    major = text ? text_find_number(text, "set\\(LLVM_VERSION_MAJOR (\\d+)") : 0;
  }
  return major;
}

// What a name stands for. A revision has no `id` until assign_recipe(), and no `bin` until
// take_from_shelf().
static Toolchain *resolve(Context *context, const char *name, GError **error) {
  const char *pin = settings_pin(context->settings, name);
  g_autofree char *bin = prebuilt_find(pin ? pin : name);
  g_autoptr(Toolchain) toolchain = bin ? prebuilt_open(bin) : g_new0(Toolchain, 1);
  toolchain->name = g_strdup(name);
  if (bin)
    return g_steal_pointer(&toolchain);
  if (!(toolchain->revision = resolve_revision(context, pin ? pin : name, error)))
    return NULL;
  if (!context->are_compatibility_flags_final)
    toolchain_declare_revision(context, toolchain->revision);
  toolchain->major = source_major(context->history, toolchain->revision,
                                  settings_text(context->settings, "recipe.source-dir"));
  toolchain->locks = g_ptr_array_new_with_free_func((GDestroyNotify)lock_release);
  return g_steal_pointer(&toolchain);
}

// Gives a revision its `id` and `configuration`. `recipe` is made when the first one needs it.
static bool assign_recipe(Context *context, Toolchain *toolchain, const Needs *needs,
                          cJSON **recipe, GError **error) {
  if (!toolchain->revision)
    return true;
  g_autofree char *source = history_tree(context->history, toolchain->revision, error);
  if (!source || (!*recipe && !(*recipe = recipe_new(context, needs, error))))
    return false;
  toolchain->id = recipe_key(*recipe, source);
  toolchain->configuration = recipe_describe(*recipe);
  return true;
}

// Leaves `bin` NULL where the shelf does not have it.
static gboolean take_from_shelf(const Places *places, Toolchain *toolchain, GError **error) {
  gboolean is_found;
  if (!shelf_take(places->shelf, places->copies, toolchain->id, toolchain->locks, &is_found, error))
    return FALSE;
  if (is_found) {
    toolchain->bin = g_build_filename(places->copies, toolchain->id, "bin", NULL);
    toolchain->reads_path = g_build_filename(places->copies, toolchain->id, SHELF_READS, NULL);
    shelf_trim(places->copies, copies_cap_bytes);
  }
  return TRUE;
}

// The builds of one order.
typedef struct {
  const ToolchainOrder *order;
  const Places *places;
  GPtrArray *toolchains; // by the order's index; NULL once handed over
  GArray *indices;       // the order's index for each job
} Builds;

static gboolean hand_over(Builds *builds, guint index, GError **error) {
  return builds->order->ready(index, g_steal_pointer(&builds->toolchains->pdata[index]), NULL,
                              builds->order->data, error);
}

static gboolean is_wanted(guint job, gpointer data) {
  const Builds *builds = data;
  return !builds->order->wanted ||
         builds->order->wanted(g_array_index(builds->indices, guint, job), builds->order->data);
}

static gboolean finish_build(guint job, const cJSON *result, gpointer data, GError **error) {
  Builds *builds = data;
  guint index = g_array_index(builds->indices, guint, job);
  if (json_text(result, "failure"))
    return builds->order->ready(index, NULL, json_text(result, "failure"), builds->order->data,
                                error);
  Toolchain *toolchain = builds->toolchains->pdata[index];
  if (!take_from_shelf(builds->places, toolchain, error))
    return FALSE;
  if (!toolchain->bin)
    return FAIL(error, ERROR_FAILED, "%s was built, but is not in %s: is store-size too small?",
                toolchain->name, builds->places->shelf);
  toolchain->was_built = TRUE;
  toolchain->files_compiled = json_count(result, "files_compiled");
  toolchain->build_seconds = json_number(result, "seconds");
  return hand_over(builds, index, error);
}

static char *get_log_path(const Places *places, const Toolchain *toolchain) {
  return g_strdup_printf("%s/%s.log", places->logs, toolchain->id);
}

static cJSON *build_request(Context *context, const Places *places, const cJSON *recipe,
                            const Toolchain *toolchain) {
  g_autofree char *log = get_log_path(places, toolchain);
  g_autofree char *times = places_get_times_path(places, json_text(recipe, "compiler_id"));
  cJSON *request = json_document_new();
  json_add_text(request, "git_dir", history_git_dir(context->history));
  json_add_text(request, "commit", toolchain->revision);
  cJSON_AddItemToObject(request, "recipe", cJSON_Duplicate(recipe, TRUE));
  g_auto(GStrv) projects = recipe_get_list(recipe, "LLVM_ENABLE_PROJECTS");
  cJSON_AddBoolToObject(request, "needs_libc",
                        g_strv_contains(CONST_STRV(projects), "libc") ||
                            compatibility_needs_libc(context->history, toolchain->revision));
  json_add_text(request, "key", toolchain->id);
  json_add_text(request, "trees", places->trees);
  json_add_text(request, "shelf", places->shelf);
  json_add_text(request, "log", log);
  json_add_text(request, "times", times);
  if (context->deadline)
    json_add_number(request, "seconds_left", -clock_seconds_since(context->deadline));
  return request;
}

gboolean toolchain_get_many(Context *context, const ToolchainOrder *order, GError **error) {
  g_auto(Places) places = places_of(context);
  g_autoptr(cJSON) recipe = NULL;
  g_autoptr(GPtrArray) toolchains = g_ptr_array_new_with_free_func((GDestroyNotify)toolchain_free);
  g_autoptr(GPtrArray) requests = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
  g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(guint));
  Builds builds = {order, &places, toolchains, indices};
  for (guint i = 0; order->names[i]; i++) {
    g_ptr_array_add(toolchains, resolve(context, order->names[i], error));
    if (!toolchains->pdata[i])
      return FALSE;
  }
  for (guint i = 0; i < toolchains->len; i++) {
    Toolchain *toolchain = toolchains->pdata[i];
    context->are_compatibility_flags_final |= toolchain->revision != NULL;
    if (!assign_recipe(context, toolchain, order->needs, &recipe, error) ||
        (!toolchain->bin && !take_from_shelf(&places, toolchain, error)))
      return FALSE;
    g_autofree char *log = toolchain->bin ? NULL : get_log_path(&places, toolchain);
    g_autofree char *failure = log ? build_log_recall_failure(log) : NULL;
    if (failure) {
      if (!order->ready(i, NULL, failure, order->data, error))
        return FALSE;
    } else if (!toolchain->bin) {
      g_ptr_array_add(requests, build_request(context, &places, recipe, toolchain));
      g_array_append_val(indices, i);
    } else if (!hand_over(&builds, i, error)) {
      return FALSE;
    }
  }
  if (requests->len == 0)
    return TRUE;
  if (!folder_make(places.logs, error) ||
      !engine_run(context,
                  &(Batch){&build_job, requests, finish_build, is_wanted, &builds, order->is_light},
                  error))
    return FALSE;
  shelf_trim(places.shelf, settings_number(context->settings, "store-size"));
  return TRUE;
}

static gboolean take_one(G_GNUC_UNUSED guint index, Toolchain *toolchain, const char *failure,
                         gpointer slot, GError **error) {
  *(Toolchain **)slot = toolchain;
  return toolchain || FAIL(error, ERROR_UNBUILDABLE, "%s", failure);
}

Toolchain *toolchain_get(Context *context, const char *name, const Needs *needs, GError **error) {
  Toolchain *toolchain = NULL;
  if (!toolchain_get_many(context, &(ToolchainOrder){STRV(name), needs, take_one, NULL, &toolchain},
                          error) &&
      error && error_is(*error, ERROR_UNBUILDABLE))
    g_prefix_error(error, "%s does not build:\n", name);
  return toolchain;
}

void toolchain_peek_clear(ToolchainPeek *peek) {
  g_clear_pointer(&peek->revision, g_free);
}

gboolean toolchain_peek(Context *context, const char *name, const Needs *needs, ToolchainPeek *peek,
                        GError **error) {
  g_auto(Places) places = places_of(context);
  g_autoptr(cJSON) recipe = NULL;
  g_autoptr(Toolchain) toolchain = resolve(context, name, error);
  if (!toolchain || !assign_recipe(context, toolchain, needs, &recipe, error))
    return FALSE;
  *peek = (ToolchainPeek){g_strdup(toolchain->revision), toolchain->major,
                          toolchain->bin || shelf_has(places.shelf, places.copies, toolchain->id)};
  return TRUE;
}

void toolchain_declare_revision(Context *context, const char *commit) {
  if (commit)
    context->compatibility_flags |= compatibility_detect(
        context->history, commit, settings_text(context->settings, "recipe.source-dir"));
}

gboolean toolchain_oldest_major(Context *context, const char *const *names, guint *major,
                                GError **error) {
  context->are_compatibility_flags_final = false;
  for (*major = 0; *names; names++) {
    g_autoptr(Toolchain) toolchain = resolve(context, *names, error);
    if (!toolchain)
      return FALSE;
    if (toolchain->major && (!*major || toolchain->major < *major))
      *major = toolchain->major;
  }
  return TRUE;
}
