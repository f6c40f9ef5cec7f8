// A workload in the making: its folder, what its manifest will say, and what the user is told.
#pragma once

#include "corpora/import/bitcode.h"
#include "corpora/import/link_line.h"

typedef struct {
  char *folder;
  Removals *removals;
  BitcodeSurvey bitcode; // of the files that came ready-made
  char *triple;          // or NULL where nothing says
  guint min_clang;       // of the clang that took the sources; 0: there are none
  guint sources;
  GPtrArray *as_built; // paths of a project's own objects and libraries that have no sources
  guint oldest_lld;    // that can run the link; set it beforehand to give up older ones
  GPtrArray *modes;    // the cases' names
  GString *cases;      // their sections of the manifest
} Draft;

// The folder must exist.
Draft *draft_new(const char *folder);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

// Each `name` is relative to the draft's folder; folders on the way are made.
gboolean draft_write_words(Draft *draft, const char *name, const char *const *words,
                           GError **error);
gboolean draft_copy(Draft *draft, const char *name, const char *from, GError **error);

// Finishes the link, whose outside files lie in root/ by now, and writes it to link.rsp. See
// link_line_confine() for `directory`.
gboolean draft_set_link(Draft *draft, GPtrArray *line, const char *directory, GError **error);
// Adds the cases of that link: `full` and `thin` from the sources that the glob matches, or with
// NULL the one case that its ready-made bitcode allows.
void draft_add_link_cases(Draft *draft, const char *sources);
// A source's flags are in the file SOURCE.flags.
void draft_add_compile_case(Draft *draft, const char *source, gboolean needs_lto);
gboolean draft_write_manifest(Draft *draft, const char *why, GError **error);
// Whether `folder` holds exactly the draft's files.
gboolean draft_equals(const Draft *draft, const char *folder);
