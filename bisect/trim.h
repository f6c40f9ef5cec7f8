// Leaves folders out of a commit's tree. Checking that out takes a tenth of the time of a sparse
// checkout of llvm-project, whose index lists every file that is left out.
#pragma once

#include <glib.h>

// The hash of the smaller tree, which is written to the repository at `git_dir`. `patterns` are a
// sparse checkout's: "/*", and then "!/GLOB/" for the folders to leave out.
char *trim_commit(const char *git_dir, const char *commit, const char *const *patterns,
                  GError **error);
