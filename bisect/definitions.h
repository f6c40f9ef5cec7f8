// Spots where C++ text defines passes and functions, without parsing it.
#pragma once

#include <glib.h>

typedef struct {
  const char *name; // a pass as a trace calls it, or a demangled symbol
  gboolean is_pass;
  // Set by definitions_scan():
  const char *path; // the file that defines it; NULL where none does
  int certainty;    // of that; 0 at the start
} Origin;

typedef struct Definitions Definitions;

// The origins must outlive the search for them.
Definitions *definitions_new(Origin *origins, guint count);
void definitions_free(Definitions *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Definitions, definitions_free)

// Gives `path`, which is kept, to each origin that `text` defines more surely than any before.
void definitions_scan(const Definitions *search, const char *path, const char *text);

// The last part of a demangled symbol's name: "run" for "llvm::GVNPass::run(llvm::Function&)".
char *origin_function_name(const char *symbol);
