// How revisions are built: the config's [recipe], a job's needs, and the host's compiler. It is
// JSON, since it travels in build jobs:
//
//   cmake       the arguments, less the folders     tools       Ninja's targets
//   source_dir  holds the top CMakeLists.txt        paths       sparse-checkout patterns
//   patches     their text                          compilers   C and C++, with `compiler_id`
#pragma once

#include "results/support/json.h"
#include "suite/toolchain/toolchain.h"

// The text of build/project_include.cmake, which is part of every recipe.
extern const char recipe_project_include[];

cJSON *recipe_new(Context *context, const Needs *needs, GError **error);
// The key of all that it builds from `source`, which is a tree's hash; or of the recipe alone.
char *recipe_key(const cJSON *recipe, const char *source);
// The value of the CMake list `variable` in its arguments; empty if they do not set it.
char **recipe_get_list(const cJSON *recipe, const char *variable);
// One line for reports.
char *recipe_describe(const cJSON *recipe);
// Fails unless this host has the build tools, and the very compilers that the recipe was made for.
gboolean recipe_check_host(const cJSON *recipe, GError **error);
