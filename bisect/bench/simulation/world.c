#include "bisect/bench/simulation/world.h"

#include <math.h>

// LLVM at -O2 on two cores.
static const double compile_seconds = 2.1, cache_hit_seconds = 0.02, link_seconds = 3;
// Code layout was seen to move a link by half a percent at most.
static const double layout_bias = 0.005;

struct Builder {
  const World *world;
  guint32 in_folder[FILES];
  GHashTable *cache;
};

Tree tree_at(const World *world, guint position) {
  Tree tree = {0};
  for (guint at = 1; at <= position; at++)
    tree.versions[world->edits[at].line] = world->edits[at].to;
  return tree;
}

gboolean tree_replay(Tree *tree, const Edit *edit, gboolean is_revert) {
  guint8 *version = &tree->versions[edit->line];
  if (*version != edit->from && *version != edit->to)
    return FALSE;
  *version = is_revert ? edit->from : edit->to;
  return TRUE;
}

Health tree_health(const World *world, const Tree *tree) {
  Health worst = HEALTH_SOUND;
  for (guint line = 1; line <= world->line_count; line++) {
    const Version *version = &world->lines[line].versions[tree->versions[line]];
    if (version->builds_with && !tree->versions[version->builds_with])
      return HEALTH_UNBUILDABLE;
    if (version->health != HEALTH_SOUND && (worst == HEALTH_SOUND || version->health < worst))
      worst = version->health;
  }
  return worst;
}

static guint32 mix(guint32 number) {
  number = (number ^ number >> 16) * 0x45d9f3b;
  number = (number ^ number >> 16) * 0x45d9f3b;
  return number ^ number >> 16;
}

static guint32 hash_of(const World *world, const Tree *tree, guint line) {
  return tree->versions[line] ? mix(world->seed + line * MOST_VERSIONS + tree->versions[line]) : 0;
}

double tree_seconds(const World *world, const Tree *tree) {
  double seconds = 1;
  guint32 hash = world->seed;
  for (guint line = 1; line <= world->line_count; line++) {
    const Version *version = &world->lines[line].versions[tree->versions[line]];
    if (!version->hurts_with || tree->versions[version->hurts_with])
      seconds += version->seconds;
    hash += hash_of(world, tree, line);
  }
  return seconds * (1 + layout_bias * ((double)mix(hash) / G_MAXUINT32 - 0.5));
}

Builder *builder_new(const World *world) {
  Builder *builder = g_new0(Builder, 1);
  builder->world = world;
  builder->cache = g_hash_table_new(NULL, NULL);
  Tree new = tree_at(world, COMMITS);
  builder_build(builder, &new, &(Spent){0});
  return builder;
}

void builder_free(Builder *builder) {
  g_hash_table_unref(builder->cache);
  g_free(builder);
}

Health builder_build(Builder *builder, const Tree *tree, Spent *spent) {
  const World *world = builder->world;
  guint32 steps[FILES + 1] = {0}; // the change from each file's hash to the next one's
  for (guint line = 1; line <= world->line_count; line++) {
    steps[world->lines[line].first_file] += hash_of(world, tree, line);
    steps[world->lines[line].first_file + world->lines[line].file_count] -=
        hash_of(world, tree, line);
  }
  guint32 hash = 0;
  gboolean has_changed = FALSE;
  for (guint file = 0; file < FILES; file++) {
    hash += steps[file];
    if (builder->in_folder[file] == hash)
      continue;
    builder->in_folder[file] = hash;
    has_changed = TRUE;
    // A hash of 0 is the old end's file.
    gboolean is_new = hash && g_hash_table_add(builder->cache, GUINT_TO_POINTER(hash + mix(file)));
    spent->files += is_new;
    spent->build_seconds += is_new ? compile_seconds : cache_hit_seconds;
  }
  spent->builds++;
  spent->build_seconds += has_changed ? link_seconds : 0;
  return tree_health(world, tree);
}
