// The preamble of a C++ file: the #include directives that precede its first macro definition and
// its first line of code. The file cannot have influenced those headers, so they can be
// precompiled.
#pragma once

#include <glib.h>

typedef struct {
  char **includes; // as spelled, with their quotes or angle brackets; conditional ones are excluded
  bool has_guard;  // an include guard or #pragma once
  guint later_include_count; // #include directives after the preamble
} Preamble;

Preamble preamble_parse(const char *text);
void preamble_clear(Preamble *preamble);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Preamble, preamble_clear)
