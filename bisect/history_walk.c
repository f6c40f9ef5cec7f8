// Ancestry. libgit2's own walks fail at the edge of a shallow clone, and hold every commit that
// they pass.
#include "bisect/objects.h"
#include "results/support/error.h"
#include "results/support/order.h"

// FALSE past a commit's last parent, and for one beyond the edge of a shallow clone.
static gboolean has_parent(History *history, const git_commit *commit, guint index) {
  const git_oid *parent = git_commit_parent_id(commit, index);
  return parent && (!history->is_shallow || git_odb_exists(history->odb, parent));
}

enum { FROM_ONE = 1, FROM_OTHER = 2, FROM_BOTH = 3, BELOW_A_BASE = 4 };

typedef struct {
  char *hash;
  gint64 time;
  guint marks;
  gboolean is_queued;
} Node;

// git's way to a merge base: marks flow down from two commits, newest first, until they meet.
typedef struct {
  History *history;
  GHashTable *nodes;
  GSequence *queue;
  guint open; // queued nodes that are not below a base
} Flow;

static void node_free(gpointer node) {
  g_free(((Node *)node)->hash);
  g_free(node);
}

static int newest_first(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data) {
  gint64 one = ((const Node *)a)->time, other = ((const Node *)b)->time;
  return COMPARE(other, one);
}

static gboolean is_open(const Node *node) {
  return node->is_queued && !(node->marks & BELOW_A_BASE);
}

static gboolean mark(Flow *flow, const char *hash, guint marks, GError **error) {
  Node *node = g_hash_table_lookup(flow->nodes, hash);
  if (!node) {
    g_autoptr(git_commit) commit = objects_commit(flow->history, hash, error);
    if (!commit)
      return FALSE;
    node = g_memdup2(&(Node){g_strdup(hash), git_commit_time(commit)}, sizeof(Node));
    g_hash_table_insert(flow->nodes, node->hash, node);
  }
  if ((node->marks & marks) == marks)
    return TRUE;
  flow->open -= is_open(node);
  if (!node->is_queued)
    g_sequence_insert_sorted(flow->queue, node, newest_first, NULL);
  node->marks |= marks;
  node->is_queued = TRUE;
  flow->open += is_open(node);
  return TRUE;
}

static gboolean mark_parents(Flow *flow, const char *hash, guint marks, GError **error) {
  g_autoptr(git_commit) commit = objects_commit(flow->history, hash, error);
  for (guint i = 0; commit && i < git_commit_parentcount(commit); i++) {
    g_autofree char *parent = objects_hash(git_commit_parent_id(commit, i));
    if (has_parent(flow->history, commit, i) && !mark(flow, parent, marks, error))
      return FALSE;
  }
  return commit != NULL;
}

// The common ancestors at which the marks met, newest first. Where dates are out of order, one of
// them may be an ancestor of another.
static GPtrArray *meeting_points(History *history, const char *one, const char *other,
                                 GError **error) {
  g_autoptr(GHashTable) nodes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, node_free);
  g_autoptr(GSequence) queue = g_sequence_new(NULL);
  g_autoptr(GPtrArray) met = g_ptr_array_new_with_free_func(g_free);
  Flow flow = {history, nodes, queue};
  if (!mark(&flow, one, FROM_ONE, error) || !mark(&flow, other, FROM_OTHER, error))
    return NULL;
  while (flow.open > 0) {
    Node *node = g_sequence_get(g_sequence_get_begin_iter(queue));
    g_sequence_remove(g_sequence_get_begin_iter(queue));
    flow.open -= is_open(node);
    node->is_queued = FALSE;
    gboolean is_base = node->marks == FROM_BOTH;
    if (is_base)
      g_ptr_array_add(met, g_strdup(node->hash));
    if (!mark_parents(&flow, node->hash, node->marks | (is_base ? BELOW_A_BASE : 0), error))
      return NULL;
  }
  return g_steal_pointer(&met);
}

static gboolean is_ancestor(History *history, const char *commit, const char *of, gboolean *answer,
                            GError **error) {
  g_autoptr(GPtrArray) met = meeting_points(history, commit, of, error);
  *answer = met && g_ptr_array_find_with_equal_func(met, commit, g_str_equal, NULL);
  return met != NULL;
}

char *history_merge_base(History *history, const char *one, const char *other, GError **error) {
  g_autoptr(GPtrArray) met = meeting_points(history, one, other, error);
  if (!met)
    return NULL;
  if (met->len == 0)
    return FAIL_NULL(error, ERROR_INPUT, "%.10s and %.10s have no common ancestor%s", one, other,
                     objects_deepen_hint(history));
  const char *best = met->pdata[0];
  for (guint i = 1; i < met->len; i++) {
    gboolean is_older;
    if (!is_ancestor(history, best, met->pdata[i], &is_older, error))
      return NULL;
    best = is_older ? met->pdata[i] : best;
  }
  return g_strdup(best);
}

// `line` runs from new to old and ends in an ancestor of `old`. Cuts off all such ancestors.
static gboolean cut_ancestors(History *history, GPtrArray *line, const char *old, GError **error) {
  guint low = 0, high = line->len - 1;
  while (low < high) {
    guint middle = (low + high) / 2;
    gboolean is_behind;
    if (!is_ancestor(history, line->pdata[middle], old, &is_behind, error))
      return FALSE;
    low = is_behind ? low : middle + 1;
    high = is_behind ? middle : high;
  }
  g_ptr_array_set_size(line, (int)low);
  return TRUE;
}

// Fills `line` from new to old. A walk that misses `old` would go on to the root, so once it is
// further back in time it asks, at doubling distances, whether it has passed.
static gboolean walk_back(History *history, const git_commit *old_commit, const char *new,
                          GPtrArray *line, GError **error) {
  g_autofree char *old = old_commit ? objects_hash(git_commit_id(old_commit)) : NULL;
  g_autofree char *next = g_strdup(new);
  for (guint ask_at = 0; g_strcmp0(next, old) != 0;) {
    g_autoptr(git_commit) commit = objects_commit(history, next, error);
    if (!commit)
      return FALSE;
    const char *hash = g_steal_pointer(&next);
    g_ptr_array_add(line, (char *)hash);
    gboolean is_last = !has_parent(history, commit, 0), is_behind = FALSE;
    if (old && (is_last ||
                (git_commit_time(commit) < git_commit_time(old_commit) && line->len >= ask_at))) {
      ask_at = 2 * line->len;
      if (!is_ancestor(history, hash, old, &is_behind, error))
        return FALSE;
    }
    if (is_behind)
      return cut_ancestors(history, line, old, error);
    if (is_last)
      return !old || git_commit_parentcount(commit) == 0 ||
             FAIL(error, ERROR_INPUT, "the commits between %.10s and %.10s are missing%s", old, new,
                  objects_deepen_hint(history));
    next = objects_hash(git_commit_parent_id(commit, 0));
  }
  return TRUE;
}

GPtrArray *history_first_parents(History *history, const char *old, const char *new,
                                 GError **error) {
  g_autoptr(git_commit) old_commit = old ? objects_commit(history, old, error) : NULL;
  g_autoptr(GPtrArray) line = g_ptr_array_new_with_free_func(g_free);
  if ((old && !old_commit) || !walk_back(history, old_commit, new, line, error))
    return NULL;
  for (guint i = 0; i < line->len / 2; i++) {
    gpointer newer = line->pdata[i];
    line->pdata[i] = line->pdata[line->len - 1 - i];
    line->pdata[line->len - 1 - i] = newer;
  }
  return g_steal_pointer(&line);
}
