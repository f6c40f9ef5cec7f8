// What every libFuzzer target defines. suite/tests/fuzz/run builds and runs them.
#pragma once

#include "results/support/files.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t length);

// For a parser that reads files. Each target runs in an empty folder of its own.
static inline void fuzz_write(const char *path, const char *bytes, size_t length) {
  if (!file_put(path, bytes, (gssize)length, 0666, NULL))
    g_error("cannot write %s", path);
}
