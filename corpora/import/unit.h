// One source file of an import, with its flags, and the clang commands that bring it into a draft.
#pragma once

#include "corpora/import/clang_flags.h"
#include "corpora/import/draft.h"

typedef struct {
  const char *name;      // for clang's -x
  const char *extension; // in the workload
  gboolean is_raw;       // has still to be preprocessed
  gboolean is_ir;
} Language;

typedef struct {
  ClangFlags *flags;
  const Language *language;
  char *directory; // where its command ran
  char *source;
  char *name; // in the workload
} Unit;

// By the -x flag, else by the name; NULL for what clang does not make bitcode of.
const Language *language_of(const char *source, const char *x_flag, gboolean is_cxx_driver);

// Takes over `flags`. `stem` is the name in the workload, less its extension.
Unit *unit_new(ClangFlags *flags, const Language *language, const char *directory,
               const char *source, const char *stem);
void unit_free(Unit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unit, unit_free)

// Copies the source, unless it is raw, and the profiles and lists that its flags name, and writes
// the flags. For IR, also sets the draft's triple and min_clang as far as the file tells them.
gboolean unit_stage(Unit *unit, Draft *draft, GError **error);
// Whether its flags are refused without -flto.
gboolean unit_needs_lto(const Unit *unit);

// The first runs in the unit's directory and writes a raw source into the draft. The second runs in
// the draft's folder, and fails if this clang cannot read what is there.
char **unit_preprocess_argv(const Unit *unit, const Draft *draft, const char *clang);
char **unit_check_argv(const Unit *unit, const Draft *draft, const char *clang);
