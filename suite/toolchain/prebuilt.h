// Toolchains that need no build: installed releases and folders.
#pragma once

#include "suite/toolchain/toolchain.h"

// The bin folder that `name` stands for, or NULL where it is neither a release nor such a folder.
char *prebuilt_find(const char *name);
// Fills in all but the name.
Toolchain *prebuilt_open(const char *bin);
