#include "bisect/changes.h"

#include "bisect/objects.h"

typedef struct {
  const Reads *reads;
  git_tree *ends[2];
  GHashTable *at_an_end; // path -> whether it is; saves opening large folders again and again
} Relevance;

static void relevance_clear(Relevance *relevance) {
  git_tree_free(relevance->ends[0]);
  git_tree_free(relevance->ends[1]);
  g_hash_table_unref(relevance->at_an_end);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Relevance, relevance_clear)

// The ends' builds can say nothing of what they never saw.
static gboolean is_mid_range_only(const Relevance *relevance, const char *path) {
  gpointer is_there;
  if (!g_hash_table_lookup_extended(relevance->at_an_end, path, NULL, &is_there)) {
    is_there = GINT_TO_POINTER(objects_entry(relevance->ends[1], path).mode ||
                               objects_entry(relevance->ends[0], path).mode);
    g_hash_table_insert(relevance->at_an_end, g_strdup(path), is_there);
  }
  return !is_there;
}

static gboolean may_enter(const char *folder, gconstpointer data) {
  const Relevance *relevance = data;
  return reads_enters(relevance->reads, folder) || is_mid_range_only(relevance, folder);
}

static void changeset_free(gpointer data) {
  Changeset *change = data;
  g_free(change->hash);
  g_free(change->parent);
  g_free(change->merged);
  g_ptr_array_unref(change->paths);
  steps_free(change->steps);
  g_free(change->reason);
  g_free(change);
}

static gboolean add_change(History *history, const Relevance *relevance, const char *hash,
                           GPtrArray *changes, GError **error) {
  g_auto(GStrv) parents = history_parents(history, hash, error);
  Scope scope = {may_enter, relevance};
  g_autoptr(GArray) edits = parents ? objects_diff(history, parents[0], hash, &scope, error) : NULL;
  if (!edits)
    return FALSE;
  Changeset *change = g_new(Changeset, 1);
  *change = (Changeset){.hash = g_strdup(hash),
                        .parent = g_strdup(parents[0]),
                        .merged = parents[0] ? g_strdup(parents[1]) : NULL,
                        .paths = g_ptr_array_new_with_free_func(g_free),
                        .steps = steps_new(),
                        .weight = 1};
  g_ptr_array_add(changes, change);
  for (guint i = 0; i < edits->len; i++) {
    const char *path = g_array_index(edits, Edit, i).path;
    const Steps *steps = reads_find(relevance->reads, path);
    if (steps)
      steps_unite(change->steps, steps);
    if (steps || is_mid_range_only(relevance, path))
      g_ptr_array_add(change->paths, g_strdup(path));
  }
  return TRUE;
}

GPtrArray *changes_list(History *history, const char *old, const char *new, const Reads *reads,
                        GError **error) {
  g_auto(Relevance) relevance = {
      reads, .at_an_end = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  g_autoptr(GPtrArray) hashes = history_first_parents(history, old, new, error);
  if (!hashes || !(relevance.ends[0] = objects_tree_of(history, old, error)) ||
      !(relevance.ends[1] = objects_tree_of(history, new, error)))
    return NULL;
  g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func(changeset_free);
  for (guint i = 0; i < hashes->len; i++)
    if (!add_change(history, &relevance, hashes->pdata[i], changes, error))
      return NULL;
  return g_steal_pointer(&changes);
}
