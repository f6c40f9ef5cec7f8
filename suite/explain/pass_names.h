// What the names in traces stand for, whatever the release and the pass manager.
#pragma once

#include <glib.h>

typedef enum {
  PHASE_FRONTEND,
  PHASE_LINK,
  PHASE_LTO_SETUP, // reading bitcode, the thin link, importing
  PHASE_OPTIMISE,
  PHASE_CODEGEN,
  PHASE_COUNT,
} Phase;

const char *phase_name(Phase phase);

typedef struct {
  char *name; // the same in every release; for g_free()
  Phase phase;
  gboolean is_wrapper;  // it only runs others
  gboolean is_analysis; // of the new pass manager, which traces them from LLVM 16 on
} PassName;

// `is_legacy`: the name is the detail of a RunPass event, rather than an event's own.
PassName pass_name_lookup(const char *raw_name, gboolean is_legacy);
// The function that an optimiser event's detail names, or NULL for a module, a loop or a group of
// functions. May change `detail`.
const char *pass_detail_function(char *detail);
