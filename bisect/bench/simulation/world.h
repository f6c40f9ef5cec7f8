// A made-up history, with what it costs to build and what its links take.
//
// A commit changes one line from one version to another, so reverts conflict, cancel and repeat as
// they do in git. A line is compiled into a run of files, and the compiler cache knows a file by
// the versions of all its lines.
#pragma once

#include "bisect/reads.h"

enum { COMMITS = 150, FILES = 1487, MOST_VERSIONS = 8 };

typedef enum { HEALTH_SOUND, HEALTH_UNBUILDABLE, HEALTH_FAILS, HEALTH_HANGS } Health;

typedef struct {
  double seconds; // added to a link of one second
  Health health;
  guint hurts_with;  // a line that must have been edited for `seconds` to count, or 0
  guint builds_with; // a line that must have been edited for this to compile, or 0
} Version;

typedef struct {
  guint first_file, file_count;
  Version versions[MOST_VERSIONS]; // the first is the old end's
} Line;

typedef struct {
  guint line; // 0: the build does not read it
  guint8 from, to;
  double weight;      // what the explanation makes of it
  gboolean is_guilty; // a right answer names it, or a range with it
  gboolean is_hidden; // the build reads it without saying so
} Edit;

typedef struct {
  Edit edits[COMMITS + 1]; // by position
  Line lines[COMMITS + 1];
  guint line_count;
  guint required;                // the commit that the guilty one needs, or 0
  guint merge_first, merge_last; // these came in by one merge; 0 for none
  gboolean is_for_fix, is_memory, is_drift, has_fork;
  guint32 seed;
} World;

// The version of each line.
typedef struct {
  guint8 versions[COMMITS + 1];
} Tree;

Tree tree_at(const World *world, guint position);
// FALSE on a conflict.
gboolean tree_replay(Tree *tree, const Edit *edit, gboolean is_revert);
Health tree_health(const World *world, const Tree *tree);
// What its link truly takes, with the small bias that each binary has from its layout.
double tree_seconds(const World *world, const Tree *tree);

typedef struct {
  double build_seconds;
  guint builds, files, runs;
} Spent;

// One build folder with a compiler cache that holds both ends.
typedef struct Builder Builder;

Builder *builder_new(const World *world);
void builder_free(Builder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Builder, builder_free)
Health builder_build(Builder *builder, const Tree *tree, Spent *spent);

// What a contender makes of a world.
typedef struct {
  Spent spent;
  guint rounds;
  gboolean named[COMMITS + 1];
  gboolean in_range[COMMITS + 1];
  guint required;
  gboolean says_drift;
} Answer;
