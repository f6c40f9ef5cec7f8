// Spots reverts and relands by the lines that commits add and remove.
#include "bisect/objects.h"
#include "bisect/reverts.h"

// A change often lands again with a small fix, so twins need only share this much of their lines.
static const double least_likeness = 0.7;

static int count_line(const git_diff_delta *delta, G_GNUC_UNUSED const git_diff_hunk *hunk,
                      const git_diff_line *line, void *lines) {
  g_autofree char *text = g_strndup(line->content, line->content_len);
  int sign = (line->origin == GIT_DIFF_LINE_ADDITION) - (line->origin == GIT_DIFF_LINE_DELETION);
  if (sign != 0 && *g_strstrip(text)) {
    char *key = g_strconcat(delta->new_file.path, "\n", text, NULL);
    int before = GPOINTER_TO_INT(g_hash_table_lookup(lines, key));
    g_hash_table_insert(lines, key, GINT_TO_POINTER(before + sign));
  }
  return 0;
}

// Path and line -> how many more times the file holds it after the commit.
static GHashTable *changed_lines(History *history, const GArray *edits, GError **error) {
  g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < edits->len; i++)
    if (!objects_diff_lines(history, &g_array_index(edits, Edit, i), count_line, lines, error))
      return NULL;
  return g_steal_pointer(&lines);
}

// The share of `one`'s lines that `other` changes in the same direction, or with `sign` -1 in the
// opposite one.
static double share_in(GHashTable *one, GHashTable *other, int sign) {
  GHashTableIter lines;
  gpointer line, count;
  int total = 0, shared = 0;
  g_hash_table_iter_init(&lines, one);
  while (g_hash_table_iter_next(&lines, &line, &count)) {
    int ours = GPOINTER_TO_INT(count);
    int theirs = sign * GPOINTER_TO_INT(g_hash_table_lookup(other, line));
    total += ABS(ours);
    shared += (ours > 0) == (theirs > 0) ? MIN(ABS(ours), ABS(theirs)) : 0;
  }
  return total > 0 ? (double)shared / total : 0;
}

static gboolean are_alike(GHashTable *one, GHashTable *other, int sign) {
  return MIN(share_in(one, other, sign), share_in(other, one, sign)) >= least_likeness;
}

// Spares reading the files of nearly every commit.
static gboolean may_be_twins(const Changeset *one, const Changeset *other) {
  guint most = MAX(one->paths->len, other->paths->len), shared = 0;
  if (2 * MIN(one->paths->len, other->paths->len) < most)
    return FALSE;
  for (guint i = 0; i < one->paths->len; i++)
    shared +=
        g_ptr_array_find_with_equal_func(other->paths, one->paths->pdata[i], g_str_equal, NULL);
  return shared > 0 && 2 * shared >= most;
}

// Fills `edits` with the Edits of the commit itself and of each that may be its twin, and fetches
// their files.
static gboolean gather(History *history, const GPtrArray *changes, guint index, GPtrArray *edits,
                       GError **error) {
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Edit));
  for (guint i = 0; i < changes->len; i++) {
    if (i != index && !may_be_twins(changes->pdata[index], changes->pdata[i]))
      continue;
    const GArray *own = edits->pdata[i] = objects_diff_change(history, changes->pdata[i], error);
    if (!own)
      return FALSE;
    g_array_append_vals(all, own->data, own->len);
  }
  return objects_prefetch(history, all, error);
}

static void edits_free(gpointer edits) {
  if (edits)
    g_array_unref(edits);
}

GArray *reverts_find_twins(History *history, const GPtrArray *changes, guint index,
                           GError **error) {
  g_autoptr(GPtrArray) edits = g_ptr_array_new_with_free_func(edits_free);
  g_ptr_array_set_size(edits, (int)changes->len);
  if (!gather(history, changes, index, edits, error))
    return NULL;
  g_autoptr(GHashTable) ours = changed_lines(history, edits->pdata[index], error);
  g_autoptr(GArray) twins = g_array_new(FALSE, FALSE, sizeof(Twin));
  for (guint i = 0; ours && i < changes->len; i++) {
    if (i == index || !edits->pdata[i])
      continue;
    g_autoptr(GHashTable) theirs = changed_lines(history, edits->pdata[i], error);
    if (!theirs)
      return NULL;
    Twin twin = {i, are_alike(ours, theirs, -1)};
    if (twin.is_revert || are_alike(ours, theirs, 1))
      g_array_append_val(twins, twin);
  }
  return ours ? g_steal_pointer(&twins) : NULL;
}
