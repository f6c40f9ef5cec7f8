// Applies a recipe's patches in git, not in the build tree, so that a patched file is recompiled
// only when it changes.
#pragma once

#include "results/support/json.h"

// A commit in `git_dir` with the patches ({name, text}) applied to `commit`; `commit` itself where
// there are none. One that the source already holds is passed over, and one that does not fit is
// ERROR_UNBUILDABLE.
char *patches_apply(const cJSON *patches, const char *git_dir, const char *commit, GError **error);
