// Compiler flags that old revisions of LLVM need with current compilers and standard libraries.
#pragma once

#include "bisect/history.h"

// A bit for each flag. The flags for several revisions are the union of theirs.
typedef unsigned CompatibilityFlags;

// Inspects the files of `commit`. `source_dir` holds its top CMakeLists.txt.
CompatibilityFlags compatibility_detect(History *history, const char *commit,
                                        const char *source_dir);
// Whether the build of `commit` may read the libc project, whose headers recent revisions share
// with LLVM's Support library. Otherwise its thousands of files are not checked out.
bool compatibility_needs_libc(History *history, const char *commit);
// One string for each flag, in shell syntax.
char **compatibility_list_flags(CompatibilityFlags flags);
