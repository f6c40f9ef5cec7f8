// Checks the outputs that two toolchains wrote for one input against each other.
#pragma once

#include "suite/measure/plan.h"

// Returns why one of the two files, indexed by OLD and NEW, is not the result of the work that the
// other shows, and sets `*invalid_side`; or nullptr. Where two valid files are incompatible, OLD is
// the reference. The reason names no symbol or path, so it needs no redaction.
[[nodiscard]] char *output_check_find_defect(const char *const paths[2], guint *invalid_side);
