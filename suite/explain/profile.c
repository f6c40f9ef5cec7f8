#include "suite/explain/profile.h"

#include <string.h>

static void tally_free(gpointer data) {
  Tally *tally = data;
  g_free(tally->raw_name);
  g_clear_pointer(&tally->functions, g_hash_table_unref);
  g_free(tally);
}

GHashTable *tallies_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, tally_free);
}

Tally *tallies_get(GHashTable *tallies, const char *name) {
  Tally *tally = g_hash_table_lookup(tallies, name);
  if (tally)
    return tally;
  // One block holds both, since a large trace makes millions.
  gsize size = strlen(name) + 1;
  tally = g_malloc(sizeof *tally + size);
  *tally = (Tally){.name = memcpy(tally + 1, name, size)};
  g_hash_table_insert(tallies, tally + 1, tally);
  return tally;
}

const Tally *tallies_find(GHashTable *tallies, const char *name) {
  return tallies ? g_hash_table_lookup(tallies, name) : NULL;
}

static gboolean is_below(G_GNUC_UNUSED gpointer name, gpointer tally, gpointer seconds) {
  return ((Tally *)tally)->seconds < *(double *)seconds;
}

void tallies_drop_below(GHashTable *tallies, double seconds) {
  g_hash_table_foreach_remove(tallies, is_below, &seconds);
}

void tally_add(Tally *tally, double seconds, gboolean is_serial) {
  tally->seconds += seconds;
  tally->serial_seconds += is_serial ? seconds : 0;
}

Profile *profile_new(void) {
  Profile *profile = g_new0(Profile, 1);
  explained_side_init(&profile->side);
  for (CostKind kind = 0; kind < COSTS_COUNT; kind++)
    profile->tallies[kind] = tallies_new();
  for (Pipeline i = 0; i < PIPELINE_COUNT; i++)
    profile->pipelines[i] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  profile->notes = g_ptr_array_new_with_free_func(g_free);
  return profile;
}

void profile_free(Profile *profile) {
  if (!profile)
    return;
  explained_side_clear(&profile->side);
  for (CostKind kind = 0; kind < COSTS_COUNT; kind++)
    g_hash_table_unref(profile->tallies[kind]);
  for (Pipeline i = 0; i < PIPELINE_COUNT; i++)
    g_hash_table_unref(profile->pipelines[i]);
  g_clear_error(&profile->trace_error);
  profile_free(profile->memory);
  g_ptr_array_unref(profile->notes);
  g_free(profile);
}
