// What a bitcode file says of itself, read without LLVM: who wrote it, for which target, and for
// which kind of LTO. Bitcode reads forward only, so its writer is the oldest linker that takes it.
#pragma once

#include <glib.h>

typedef struct {
  char producer[64]; // "LLVM13.0.1"; empty before LLVM 3.8
  guint major;       // 0 where the producer is not LLVM's own numbering
  char triple[128];  // or empty
  gboolean is_thin;  // has a ThinLTO summary
} Bitcode;

gboolean bitcode_has_magic(const char *bytes, gsize length);
// Reads the first module. Function bodies and metadata are skipped, so this is quick at any size.
gboolean bitcode_read(const char *bytes, gsize length, Bitcode *bitcode, GError **error);

// The sum over a link's files. Start from {0}.
typedef struct {
  guint modules;
  guint thin_modules;
  Bitcode newest; // the module with the highest major version
} BitcodeSurvey;

// Adds a bitcode file, or the bitcode members of a static library. Any other file adds nothing.
gboolean bitcode_survey_file(BitcodeSurvey *survey, const char *path, GError **error);

// LLVM's name for a triple's back end, as in LLVM_TARGETS_TO_BUILD; NULL for one not known.
const char *triple_target(const char *triple);
