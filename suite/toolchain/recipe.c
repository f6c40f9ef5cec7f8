#include "suite/toolchain/recipe.h"

#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/key.h"
#include "results/support/text.h"
#include "suite/process/process.h"

// clang-format off
const char recipe_project_include[] = {
#embed "../build/project_include.cmake"
    , 0};
// clang-format on

// -O2 is what distributions ship, and builds sooner than CMake's -O3. Each function starts on a
// cache line, so that an edit elsewhere does not move its loops across one.
#define CODE_FLAGS "-O2 -DNDEBUG -falign-functions=64 -w"
static const char *const code_arguments[] = {
    "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_C_FLAGS_RELEASE=" CODE_FLAGS,
    "-DCMAKE_CXX_FLAGS_RELEASE=" CODE_FLAGS, "-DLLVM_ENABLE_ASSERTIONS=OFF", NULL};

// Arguments that do not bear on the speed of what is built, and so stay out of reports.
static const char *const quiet_arguments[] = {
    "-DLLVM_INCLUDE_TESTS=OFF", "-DLLVM_INCLUDE_BENCHMARKS=OFF", "-DLLVM_INCLUDE_EXAMPLES=OFF",
    "-DLLVM_INCLUDE_DOCS=OFF", "-DLLVM_ENABLE_BINDINGS=OFF", "-DLLVM_ENABLE_WARNINGS=OFF",
    // The revision string would change every binary.
    "-DLLVM_APPEND_VC_REV=OFF",
    // With fewer libraries, a stored toolchain runs on more hosts.
    "-DLLVM_ENABLE_TERMINFO=OFF", "-DLLVM_ENABLE_LIBXML2=OFF", "-DLLVM_ENABLE_LIBEDIT=OFF",
    "-DLLVM_ENABLE_ZSTD=OFF", "-DCLANG_ENABLE_STATIC_ANALYZER=OFF", "-DCLANG_ENABLE_ARCMT=OFF",
    // LLVM's own precompiled headers would defeat ccache and the dependency map; see pch_plan.h.
    "-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON", "-DCMAKE_C_COMPILER_LAUNCHER=ccache",
    "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache",
    // Thin archives: a changed file does not copy its whole library, twice.
    "-DCMAKE_CXX_ARCHIVE_CREATE=<CMAKE_AR> crT <TARGET> <OBJECTS>",
    "-DCMAKE_CXX_ARCHIVE_APPEND=<CMAKE_AR> rT <TARGET> <OBJECTS>",
    "-DCMAKE_CXX_ARCHIVE_FINISH=true", NULL};

// Checked out only when the recipe names them. With the tests, they are nine tenths of the files.
static const char *const optional_folders[] = {"bolt",        "clang",  "clang-tools-extra",
                                               "compiler-rt", "flang",  "flang-rt",
                                               "libclc",      "libcxx", "libcxxabi",
                                               "lldb",        "mlir",   "offload",
                                               "openmp",      "polly",  "pstl",
                                               NULL};

static char **merge(const char *const *names, const char *const *more) {
  g_autoptr(GPtrArray) all = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  for (; *names; names++)
    g_ptr_array_add(all, g_strdup(*names));
  for (; more && *more; more++)
    if (!g_strv_contains(CONST_STRV(all->pdata), *more))
      g_ptr_array_add(all, g_strdup(*more));
  return g_strdupv((char **)all->pdata);
}

static char **checkout_paths(const char *const *projects, const char *source_dir) {
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  g_strv_builder_add_many(paths, "/*", "!/*/test/", "!/*/unittests/", NULL);
  for (const char *const *folder = optional_folders; *folder; folder++)
    if (!g_strv_contains(projects, *folder) && !g_str_has_prefix(source_dir, *folder)) {
      g_autofree char *pattern = g_strdup_printf("!/%s/", *folder);
      g_strv_builder_add(paths, pattern);
    }
  return g_strv_builder_end(paths);
}

static void add_definition(GStrvBuilder *arguments, const char *name, const char *const *values) {
  g_autofree char *joined = g_strjoinv(";", (char **)values);
  g_autofree char *definition = g_strdup_printf("-D%s=%s", name, joined);
  g_strv_builder_add(arguments, definition);
}

// The ports other than ELF, with the program that selects each. MinGW is a front end to COFF.
static const struct {
  const char *program, *name;
} lld_ports[] = {
    {"lld-link", "COFF"}, {"lld-link", "MinGW"}, {"ld64.lld", "MachO"}, {"wasm-ld", "Wasm"}};

static bool is_lld_program(const char *tool) {
  return g_strv_contains(STRV("ld.lld", "ld64.lld", "lld-link", "wasm-ld"), tool);
}

static void add_port_definitions(GStrvBuilder *arguments, const char *const *tools) {
  g_autoptr(GPtrArray) unused = g_ptr_array_new_null_terminated(1, nullptr, true);
  g_autoptr(GPtrArray) programs = g_ptr_array_new_null_terminated(1, nullptr, true);
  g_ptr_array_add(programs, (char *)"ld.lld");
  for (guint i = 0; i < G_N_ELEMENTS(lld_ports); i++)
    if (!g_strv_contains(tools, lld_ports[i].program))
      g_ptr_array_add(unused, (char *)lld_ports[i].name);
    else if (!g_strv_contains(CONST_STRV(programs->pdata), lld_ports[i].program))
      g_ptr_array_add(programs, (char *)lld_ports[i].program);
  add_definition(arguments, "LTOWATCH_UNUSED_PORTS", CONST_STRV(unused->pdata));
  add_definition(arguments, "LLD_SYMLINKS_TO_CREATE", CONST_STRV(programs->pdata));
}

// The programs of lld are links to the one target.
static char **list_ninja_targets(const char *const *tools) {
  g_autoptr(GPtrArray) targets = g_ptr_array_new_null_terminated(1, nullptr, true);
  for (; *tools; tools++)
    g_ptr_array_add(targets, (char *)(is_lld_program(*tools) ? "lld" : *tools));
  return merge((const char *const[]){nullptr}, CONST_STRV(targets->pdata));
}

static char **cmake_arguments(const Context *context, const Needs *needs,
                              const char *const *projects, const char *const *tools) {
  const Settings *settings = context->settings;
  g_auto(GStrv) targets = merge(settings_list(settings, "recipe.targets"),
                                needs ? CONST_STRV(needs->targets->pdata) : NULL);
  g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
  g_strv_builder_addv(arguments, (const char **)code_arguments);
  g_strv_builder_addv(arguments, (const char **)quiet_arguments);
  add_definition(arguments, "LLVM_ENABLE_PROJECTS", projects);
  add_definition(arguments, "LLVM_TARGETS_TO_BUILD", CONST_STRV(targets));
  add_definition(arguments, "CMAKE_C_COMPILER", STRV(context->compiler->c));
  add_definition(arguments, "CMAKE_CXX_COMPILER", STRV(context->compiler->cxx));
  add_port_definitions(arguments, tools);
  g_auto(GStrv) flags = compatibility_list_flags(context->compatibility_flags);
  if (*flags)
    add_definition(arguments, "LTOWATCH_COMPATIBILITY_FLAGS", CONST_STRV(flags));
  // Every probe ends in a link, which takes GNU ld ten times as long.
  g_autofree char *lld = g_find_program_in_path("ld.lld");
  if (lld)
    g_strv_builder_add(arguments, "-DLLVM_USE_LINKER=lld");
  g_strv_builder_addv(arguments, (const char **)settings_list(settings, "recipe.cmake-args"));
  return g_strv_builder_end(arguments);
}

static constexpr size_t MAX_PATCH_BYTES = 64 << 20;

static gboolean add_patches(cJSON *recipe, const Settings *settings, GError **error) {
  cJSON *patches = cJSON_AddArrayToObject(recipe, "patches");
  for (const char *const *path = settings_list(settings, "recipe.patches"); *path; path++) {
    g_autofree char *text = file_read(*path, MAX_PATCH_BYTES, nullptr, error);
    if (!text)
      return FALSE;
    cJSON *patch = json_append_object(patches);
    g_autofree char *name = g_path_get_basename(*path);
    json_add_text(patch, "name", name);
    cJSON_AddStringToObject(patch, "text", text);
  }
  return TRUE;
}

cJSON *recipe_new(Context *context, const Needs *needs, GError **error) {
  const Settings *settings = context->settings;
  // A command asks for many recipes, and all must name the same compilers. Each build checks anew.
  if (!context->compiler && !(context->compiler = host_compiler_choose(
                                  settings_list(settings, "recipe.cmake-args"), error)))
    return NULL;
  const char *source_dir = settings_text(settings, "recipe.source-dir");
  g_auto(GStrv) tools = merge(settings_list(settings, "recipe.tools"),
                              needs ? CONST_STRV(needs->tools->pdata) : NULL);
  g_auto(GStrv) projects =
      merge(settings_list(settings, "recipe.projects"),
            g_strv_contains(CONST_STRV(tools), "clang") ? STRV("clang") : NULL);
  g_auto(GStrv) cmake = cmake_arguments(context, needs, CONST_STRV(projects), CONST_STRV(tools));
  g_auto(GStrv) targets = list_ninja_targets(CONST_STRV(tools));
  g_auto(GStrv) paths = checkout_paths(CONST_STRV(projects), source_dir);

  g_autoptr(cJSON) recipe = cJSON_CreateObject();
  json_add_strv(recipe, "cmake", CONST_STRV(cmake));
  json_add_strv(recipe, "tools", CONST_STRV(targets));
  json_add_text(recipe, "source_dir", source_dir);
  json_add_strv(recipe, "paths", CONST_STRV(paths));
  json_add_strv(recipe, "compilers", STRV(context->compiler->c, context->compiler->cxx));
  json_add_text(recipe, "compiler_id", context->compiler->id);
  return add_patches(recipe, settings, error) ? g_steal_pointer(&recipe) : NULL;
}

char *recipe_key(const cJSON *recipe, const char *source) {
  g_autofree char *text = json_to_text(recipe);
  g_autoptr(Key) key = key_new("toolchain 1");
  key_add(key, "recipe", text);
  key_add(key, "project include", recipe_project_include);
  key_add(key, "source", source);
  return key_finish(key);
}

char **recipe_get_list(const cJSON *recipe, const char *variable) {
  g_auto(GStrv) arguments = json_strv(recipe, "cmake");
  g_autofree char *prefix = g_strdup_printf("-D%s=", variable);
  const char *value = "";
  for (char **argument = arguments; *argument; argument++)
    if (g_str_has_prefix(*argument, prefix))
      value = *argument + strlen(prefix);
  return g_strsplit(value, ";", -1);
}

char *recipe_describe(const cJSON *recipe) {
  g_auto(GStrv) cmake = json_strv(recipe, "cmake");
  g_autoptr(GPtrArray) shown = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (char **word = cmake; *word; word++)
    if (!g_strv_contains(quiet_arguments, *word))
      g_ptr_array_add(shown, *word);
  g_autofree char *line = text_command(CONST_STRV(shown->pdata));
  GString *text = g_string_new(line);
  const cJSON *patch;
  cJSON_ArrayForEach (patch, json_get(recipe, "patches"))
    g_string_append_printf(text, "; patch %s", json_text(patch, "name"));
  g_string_append_printf(text, "; %s", json_text(recipe, "compiler_id"));
  return g_string_free(text, FALSE);
}

gboolean recipe_check_host(const cJSON *recipe, GError **error) {
  static const char *const tools[][2] = {
      {"git", "git"}, {"cmake", "cmake"}, {"ninja", "ninja-build"}, {"ccache", "ccache"}};
  for (guint i = 0; i < G_N_ELEMENTS(tools); i++) {
    g_autofree char *path = process_find_tool(tools[i][0], tools[i][1], error);
    if (!path)
      return FALSE;
  }
  g_auto(GStrv) compilers = json_strv(recipe, "compilers");
  g_autofree char *id = host_compiler_identify(compilers[0], compilers[1], error);
  return id && (g_strcmp0(id, json_text(recipe, "compiler_id")) == 0 ||
                FAIL(error, ERROR_FAILED,
                     "%s has other compilers (%s) than the job was planned with (%s)",
                     g_get_host_name(), id, json_text(recipe, "compiler_id")));
}
