// The commits of a range as a build sees them: which can matter, and what each costs to build.
#pragma once

#include "bisect/history.h"
#include "bisect/reads.h"

// One commit, against its first parent.
typedef struct {
  char *hash;
  char *parent;
  char *merged;     // a merge's second parent; else NULL
  GPtrArray *paths; // the changed files that the build reads, or may have read in mid-range
  Steps *steps;     // what those make run again. Unite them to price a group or a stretch.
  double weight;    // from suspects_rank(): its odds of being the culprit; 1 with nothing known
  char *reason;     // why the weight is above 1, for people; or NULL
} Changeset;

// A commit that is not relevant cannot change the programs, as far as the build tells.
static inline gboolean changeset_is_relevant(const Changeset *change) {
  return change->paths->len > 0;
}

// The Changesets of history_first_parents(), oldest first. Reads no file's contents. The first
// one's `parent` is not `old` where `old` came in through a merge. A file that neither end has
// counts as read, unless it lies in a folder that an end has and the build does not enter.
GPtrArray *changes_list(History *history, const char *old, const char *new, const Reads *reads,
                        GError **error);
