// Runs the search along one line of first parents, with real commits, builds and runs.
#pragma once

#include "bisect/changes.h"
#include "suite/drivers/bisect/inquiry.h"

typedef struct {
  Inquiry *inquiry;
  History *history;
  const Input *input;
  const GPtrArray *changes; // of Changeset, ranked. Position N is the one at index N - 1.
  const Change *change;     // between the first one's parent and the last one
} Line;

SearchResult *line_search(const Line *line, GError **error);
// The commit that a variant of that search stands for, and why it is broken or NULL.
const char *variant_commit(const Variant *variant);
const char *variant_failure(const Variant *variant);

// The changes as the search takes them, for g_free().
Candidate *candidates_of(const GPtrArray *changes);
Revision *revision_of_commit(History *history, const char *commit, GError **error);
