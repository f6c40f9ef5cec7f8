// C++ symbols, for people. A name that is not mangled comes back as it is.
#pragma once

char *demangle(const char *symbol);
// Without its parameters, or a suffix such as `.cold`: the same after a change of signature, and
// for each of the compiler's clones.
char *demangle_bare(const char *symbol);
