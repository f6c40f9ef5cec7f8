// What one command works with. The store and the repository are opened on first use.
#pragma once

#include "suite/build/compatibility.h"
#include "suite/build/host_compiler.h"
#include "suite/progress.h"
#include "suite/settings/settings.h"

typedef struct Store Store;     // results/store/store.h
typedef struct Cluster Cluster; // suite/engine/cluster.h

typedef struct {
  Settings *settings;
  Progress *progress;
  char **arguments;       // the words that are no options
  char **command;         // the words after `--`, or NULL
  char *home;             // what cannot be made again: the store, reports, imported workloads
  char *cache;            // what can, and what jobs must reach: inputs, toolchains, our repository
  gint64 deadline;        // g_get_monotonic_time() after which no job starts; 0: none
  Store *store;           // through context_store()
  History *history;       // through source_history()
  Cluster *cluster;       // through the engine
  HostCompiler *compiler; // through recipe_new()
  // See toolchain_declare_revision(). Once the command uses a revision, a probe or another
  // revision that was not declared adds no flags.
  CompatibilityFlags compatibility_flags;
  bool are_compatibility_flags_final;
} Context;

void context_clear(Context *context);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Context, context_clear)

// The store belongs to the context.
Store *context_store(Context *context, GError **error);
// Fails with ERROR_OUT_OF_TIME once the deadline has passed.
gboolean context_has_time(const Context *context, GError **error);
// Makes the folder `name` under `root` (the home or the cache) and returns its path.
char *context_folder(const char *root, const char *name, GError **error);
