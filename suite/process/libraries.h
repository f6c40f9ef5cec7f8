// The shared libraries that the dynamic loader maps for a program.
#pragma once

// Their paths; none for a script or a static program. The result is cached for the life of the
// process, so that ldd does not delay one side of a pair.
const char *const *libraries_list(const char *program);
