// The build job.
//   in:  git_dir, commit, recipe, needs_libc, key, trees, shelf, log, times, seconds_left
//   (optional) out: files_compiled, seconds; or `failure`, where the source does not build
// The programs go onto the shelf under the key.
#include "results/support/clock.h"
#include "results/support/error.h"
#include "results/support/text.h"
#include "suite/build/build_times.h"
#include "suite/build/pch_plan.h"
#include "suite/engine/engine.h"
#include "suite/process/machine.h"
#include "suite/process/process.h"
#include "suite/process/scratch.h"
#include "suite/source/build_reads.h"
#include "suite/source/source.h"
#include "suite/toolchain/build_log.h"
#include "suite/toolchain/patch.h"
#include "suite/toolchain/recipe.h"
#include "suite/toolchain/shelf.h"
#include "suite/toolchain/tree.h"

#include <math.h>
#include <sys/statvfs.h>
#include <sys/wait.h>

enum { LEAST_FREE_BYTES = 256 << 10 };

typedef struct {
  const cJSON *request;
  const cJSON *recipe;
  const char *log;
  Progress *progress;
  Tree *tree;
  char **environment;
  gint64 started;
  double step_cpu_seconds; // of the latest step
} Build;

static char **build_environment(const char *tree, const char *ccache_log, bool is_clang) {
  // ccache splits its prefix command at spaces, so the wrapper is found through the PATH.
  g_autofree char *libexec = process_installed_path("libexec");
  g_autofree char *path = g_strjoin(":", libexec, g_getenv("PATH"), NULL);
  const char *const settings[][2] = {
      // ccache hashes the locale, and we read the messages.
      {"LANG", "C.UTF-8"},
      {"NINJA_STATUS", "[%f/%t] "},
      // These two let ccache's hits survive a change of the tree's path.
      {"CCACHE_BASEDIR", tree},
      {"CCACHE_NOHASHDIR", "1"},
      // ccache distrusts files written a moment ago; nobody else writes to this tree.
      {"CCACHE_SLOPPINESS", "include_file_mtime,include_file_ctime"},
      // Without this, ccache preprocesses each file that it misses.
      {"CCACHE_DEPEND", "1"},
      {"CCACHE_STATSLOG", ccache_log},
      {"PATH", path},
      {PCH_FORMAT_VARIABLE, is_clang ? "clang" : "gcc"}};
  char **environment = process_environment();
  // A user's own prefix, such as distcc, takes the place of precompiled headers.
  environment = g_environ_setenv(environment, "CCACHE_PREFIX", "ltowatch-compile", FALSE);
  for (guint i = 0; i < G_N_ELEMENTS(settings); i++)
    environment = g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE);
  // Flags would shape the programs without being part of their key.
  for (const char *const *name = STRV("CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "LC_ALL",
                                      "LC_CTYPE", "LC_MESSAGES", "LANGUAGE");
       *name; name++)
    environment = g_environ_unsetenv(environment, *name);
  return environment;
}

// CMake says nothing of a file that it could not write whole, so nothing that it left can stay.
static gboolean check_room(const Build *build, GError **error) {
  struct statvfs disk;
  if (statvfs(build->tree->path, &disk) != 0 || disk.f_bavail * disk.f_frsize >= LEAST_FREE_BYTES)
    return TRUE;
  path_remove(build->tree->path);
  return FAIL(error, ERROR_FAILED, "No space left on the disk that holds %s", build->tree->path);
}

// A failure is ERROR_UNBUILDABLE only where the log shows no trouble with the machine.
static gboolean run_step(Build *build, const char *const *argv, GError **error) {
  double left = json_number(build->request, "seconds_left") - clock_seconds_since(build->started);
  gsize from = build_log_begin_step(build->log, argv);
  g_autoptr(Process) process =
      process_start(&(Launch){.argv = argv,
                              .directory = build->tree->path,
                              .environment = CONST_STRV(build->environment),
                              .log_path = build->log,
                              .timeout_seconds = isnan(left) ? 0 : MAX(left, 0.001),
                              .grace_seconds = 2},
                    error);
  if (!process)
    return FALSE;
  gint64 started = g_get_monotonic_time();
  while (process_wait_any(&process, 1, 0.25) < 0) {
    g_autofree char *state = build_log_state(build->log, from, clock_seconds_since(started));
    progress_status(build->progress, "building %.10s: %s", json_text(build->request, "commit"),
                    state ? state : argv[0]);
  }
  const GuardReport *report = process_wait(process);
  build->step_cpu_seconds = report->cpu_seconds;
  if (report->timed_out)
    return FAIL(error, ERROR_OUT_OF_TIME, "the time budget ended during a build");
  if (!check_room(build, error))
    return FALSE;
  if (report->start_errno || !WIFEXITED(report->wait_status) || report->wait_status == 0)
    return process_check(process, error);
  return build_log_explain_failure(build->log, from, error);
}

static gboolean configure(Build *build, const char *commit, GError **error) {
  const char *source_dir = json_text(build->recipe, "source_dir");
  g_autofree char *source = g_build_filename("source", source_dir, NULL);
  g_autofree char *top = g_build_filename(build->tree->path, source, "CMakeLists.txt", NULL);
  if (!g_file_test(top, G_FILE_TEST_EXISTS))
    return FAIL(error, ERROR_UNBUILDABLE,
                "it has no %s/CMakeLists.txt; is this an llvm-project clone? For another layout, "
                "set source-dir in the config's [recipe]",
                source_dir);
  g_auto(GStrv) arguments = json_strv(build->recipe, "cmake");
  g_autofree char *include = g_build_filename(build->tree->path, "project_include.cmake", NULL);
  g_autofree char *option = g_strconcat("-DCMAKE_PROJECT_LLVM_INCLUDE=", include, NULL);
  g_auto(GStrv) argv = strv_concat(
      STRV("cmake", "-G", "Ninja", "-S", source, "-B", "build", option), CONST_STRV(arguments));
  return (!tree_reset_if_cmake_changed(build->tree, commit) ||
          (file_put(include, recipe_project_include, -1, 0666, error) &&
           run_step(build, CONST_STRV(argv), error))) &&
         tree_mark_configured(build->tree, commit, error);
}

static gboolean run_ninja(Build *build, guint jobs, GError **error) {
  g_auto(GStrv) tools = json_strv(build->recipe, "tools");
  g_autofree char *width = g_strdup_printf("-j%u", jobs);
  g_auto(GStrv) argv = strv_concat(STRV("ninja", "-C", "build", width, "--"), CONST_STRV(tools));
  return run_step(build, CONST_STRV(argv), error);
}

// A compiler that was killed for memory may well succeed with fewer beside it.
static gboolean compile(Build *build, GError **error) {
  for (guint jobs = machine_core_count(); jobs > 1; jobs /= 2) {
    g_autoptr(GError) failure = NULL;
    if (run_ninja(build, jobs, &failure))
      return TRUE;
    if (!error_is(failure, ERROR_FAILED)) {
      g_propagate_error(error, g_steal_pointer(&failure));
      return FALSE;
    }
  }
  return run_ninja(build, 1, error);
}

// Generators are left behind: only the build itself runs them.
static char **products(const char *folder, const char *const *tools) {
  g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
  g_strv_builder_add(kept, SHELF_READS);
  for (const char *const *part = STRV("bin", "lib"); *part; part++) {
    g_autofree char *path = g_build_filename(folder, *part, NULL);
    g_auto(GStrv) names = folder_list(path);
    for (char **name = names; *name; name++) {
      gboolean is_kept = g_str_equal(*part, "lib")
                             ? g_str_equal(*name, "clang") || strstr(*name, ".so")
                             : !strstr(*name, "-tblgen") || g_strv_contains(tools, *name);
      g_autofree char *relative = g_build_filename(*part, *name, NULL);
      if (is_kept)
        g_strv_builder_add(kept, relative);
    }
  }
  return g_strv_builder_end(kept);
}

static gboolean keep(const Build *build, GError **error) {
  g_auto(GStrv) tools = json_strv(build->recipe, "tools");
  g_autofree char *folder = g_build_filename(build->tree->path, "build", NULL);
  g_autofree char *reads = g_build_filename(folder, SHELF_READS, NULL);
  g_auto(GStrv) paths = products(folder, CONST_STRV(tools));
  if (!paths[1] || !g_str_has_prefix(paths[1], "bin/"))
    return FAIL(error, ERROR_INPUT,
                "the build left no program in %s/bin: check the config's [recipe]", folder);
  return build_reads_write(build->tree->path, CONST_STRV(tools), reads, error) &&
         shelf_put(json_text(build->request, "shelf"), json_text(build->request, "key"), folder,
                   CONST_STRV(paths), error);
}

// Compiles and stores a configured tree.
static bool build_targets(Build *build, const char *ccache_log, bool is_cold, GError **error) {
  g_auto(GStrv) tools = json_strv(build->recipe, "tools");
  g_autofree char *directory = g_build_filename(build->tree->path, "build", NULL);
  g_autoptr(NinjaGraph) graph = ninja_graph_read(directory, error);
  if (!graph)
    return false;
  g_autoptr(GPtrArray) objects = ninja_graph_list_objects(graph, CONST_STRV(tools));
  if (!pch_plan_write(build->tree->path, objects,
                      host_compiler_is_clang(json_text(build->recipe, "compiler_id")), error) ||
      !compile(build, error) || !keep(build, error))
    return false;
  g_auto(GStrv) compiled = build_log_list_compiled_sources(ccache_log);
  g_autofree char *entry =
      g_build_filename(json_text(build->request, "shelf"), json_text(build->request, "key"), NULL);
  build_times_record(json_text(build->request, "times"),
                     &(FinishedBuild){build->tree->path, objects, compiled, is_cold,
                                      machine_core_count(), clock_seconds_since(build->started),
                                      build->step_cpu_seconds, path_bytes(entry)});
  return true;
}

static gboolean build_commit(const cJSON *request, Progress *progress, cJSON *result,
                             GError **error) {
  const cJSON *recipe = json_get(request, "recipe");
  const char *git_dir = json_text(request, "git_dir");
  g_autofree char *commit =
      patches_apply(json_get(recipe, "patches"), git_dir, json_text(request, "commit"), error);
  g_autofree char *recipe_id = recipe_key(recipe, NULL);
  g_autofree char *root = g_build_filename(json_text(request, "trees"), recipe_id, NULL);
  g_autoptr(Tree) tree = commit ? tree_take(root, git_dir, commit, error) : NULL;
  // A compiler that is killed leaves its temporary files behind.
  g_autoptr(Scratch) temporary = tree ? scratch_new(NULL, error) : NULL;
  if (!temporary)
    return FALSE;
  g_autofree char *ccache_log = g_build_filename(tree->path, "ccache.log", NULL);
  g_auto(GStrv) environment = build_environment(
      tree->path, ccache_log, host_compiler_is_clang(json_text(recipe, "compiler_id")));
  environment = g_environ_setenv(environment, "TMPDIR", scratch_path(temporary), TRUE);
  g_auto(GStrv) recipe_paths = json_strv(recipe, "paths");
  g_auto(GStrv) paths = strv_concat(CONST_STRV(recipe_paths),
                                    json_flag(request, "needs_libc") ? NULL : STRV("!/libc/"));
  Build build = {request, recipe,      json_text(request, "log"), progress,
                 tree,    environment, g_get_monotonic_time()};
  path_remove(ccache_log);
  path_remove(build.log);
  progress_status(progress, "building %.10s: checking out", json_text(request, "commit"));
  bool is_cold = !tree->configured;
  gboolean is_built = source_checkout(git_dir, commit, CONST_STRV(paths), tree->path, error) &&
                      configure(&build, commit, error) &&
                      build_targets(&build, ccache_log, is_cold, error);
  g_auto(GStrv) compiled = build_log_list_compiled_sources(ccache_log);
  json_add_number(result, "files_compiled", g_strv_length(compiled));
  json_add_number(result, "seconds", clock_seconds_since(build.started));
  return is_built;
}

static cJSON *run(const cJSON *request, Progress *progress, GError **error) {
  if (!recipe_check_host(json_get(request, "recipe"), error))
    return NULL;
  g_autoptr(cJSON) result = json_document_new();
  g_autoptr(GError) failure = NULL;
  if (!build_commit(request, progress, result, &failure)) {
    if (!error_is(failure, ERROR_UNBUILDABLE)) {
      g_propagate_error(error, g_steal_pointer(&failure));
      return NULL;
    }
    build_log_remember_failure(json_text(request, "log"), failure->message);
    json_add_text(result, "failure", failure->message);
  }
  return g_steal_pointer(&result);
}

const JobKind build_job = {"build", run};
