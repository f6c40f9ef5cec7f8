// Who packaged two toolchains and how they were built, which changes their speed and size as much
// as a commit can.
#pragma once

#include "suite/toolchain/toolchain.h"

// A sentence on the known differences, or nullptr if there are none. It holds no path.
[[nodiscard]] char *provenance_describe_difference(const Toolchain *old, const Toolchain *new);
