// What a build reads, and which of its steps each file makes run again. A step is one compile or
// one run of a generator such as TableGen. Paths are relative to the top of the repository.
#pragma once

#include <glib.h>

typedef struct Reads Reads;

Reads *reads_new(void);
void reads_free(Reads *reads);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reads, reads_free)

// The number of the step with this name, which is added if need be.
guint reads_step(Reads *reads, const char *name);
// Notes that the build reads `path`, and returns the set of its steps for the caller to add to.
typedef struct Steps Steps;
Steps *reads_add(Reads *reads, const char *path);

gboolean reads_save(const Reads *reads, const char *path, GError **error);
// Adds a saved file's contents. Load both ends of a range into one Reads.
gboolean reads_load(Reads *reads, const char *path, GError **error);

// The steps that a change to the file reruns; NULL where the build does not read it.
const Steps *reads_find(const Reads *reads, const char *path);
// Whether the build reads anything below the folder.
gboolean reads_enters(const Reads *reads, const char *folder);
// Every file, sorted. Free only the vector.
const char **reads_paths(const Reads *reads);
guint reads_step_count(const Reads *reads);

// A set of steps: a few hundred bytes for LLVM, so that uniting thousands takes microseconds each.
Steps *steps_new(void);
void steps_free(Steps *steps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Steps, steps_free)
void steps_add(Steps *steps, guint step);
void steps_unite(Steps *steps, const Steps *more);
void steps_intersect(Steps *steps, const Steps *other);
bool steps_contains(const Steps *steps, guint step);
// The lowest member that is at least `step`, or -1.
int steps_next(const Steps *steps, guint step);
guint steps_count(const Steps *steps);
// The lowest step's number; 0 where there is none.
guint steps_first(const Steps *steps);
guint steps_count_shared(const Steps *one, const Steps *other);
