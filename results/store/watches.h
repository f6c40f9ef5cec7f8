// What the bot remembers of a case on a branch from one night to the next: the commits to compare
// it with. It remembers no measurement to judge by, since those differ from host to host.
#pragma once

#include "results/store/regressions.h"

typedef struct {
  char *metric;
  double anchor_value; // the scale of its history; NAN until the anchor is next measured
  // The night on which it last moved, up or down. Creep counts from there, since the anchor no
  // longer shows it. Unnamed while the metric is level with the anchor.
  Landmark reference;
} Level;

typedef struct {
  char *branch, *case_name;
  char *case_version; // that the anchor's values belong to
  char *pin;          // the commit that --anchor named when it was last given, or NULL
  Landmark anchor;    // unnamed for a case that has had no night
  Landmark last;      // the last night on which the case ran
  GPtrArray *levels;  // of Level
  // Consecutive nightly runs in which the case failed with one of these baselines.
  guint baseline_failure_count;
} Watch;

// The store's watch, or a blank one. Its landmarks have no subject or author.
Watch *watches_get(Store *store, const char *branch, const char *case_name, GError **error);
gboolean watches_save(Store *store, const Watch *watch, GError **error);
void watch_free(Watch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Watch, watch_free)

// Adds the level if need be.
Level *watch_level(Watch *watch, const char *metric);
// Forgets the references that are no newer than the new anchor. Where that had a night, its points
// become the anchor's values, so that the history has no jump. Saves nothing.
gboolean watch_move_anchor(Store *store, Watch *watch, const Landmark *anchor, GError **error);
// A changed workload starts a new history, so the anchor's values are forgotten.
void watch_set_version(Watch *watch, const char *case_version);
