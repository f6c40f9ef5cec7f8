// Replays commits file by file. libgit2's own revert builds an index of the whole tree each time.
#include "bisect/reverts.h"

#include "bisect/objects.h"
#include "bisect/splice.h"
#include "results/support/text.h"

typedef struct {
  History *history;
  git_tree *base;
  GHashTable *files; // path -> Entry, for each that has been looked at
  Replay direction;
  gboolean has_conflict;
} Draft;

static Entry *draft_entry(Draft *draft, const char *path) {
  Entry *entry = g_hash_table_lookup(draft->files, path);
  if (!entry) {
    Entry held = objects_entry(draft->base, path);
    entry = g_memdup2(held.mode == GIT_FILEMODE_TREE ? &(Entry){0} : &held, sizeof held);
    g_hash_table_insert(draft->files, g_strdup(path), entry);
  }
  return entry;
}

// Returns a libgit2 status. `text` is left NULL by a conflict.
static int merge_as_git(History *history, const Entry *const sides[3], GString **text) {
  git_index_entry inputs[3];
  for (guint i = 0; i < 3; i++)
    inputs[i] = (git_index_entry){.id = sides[i]->id, .mode = sides[i]->mode, .path = "file"};
  git_merge_file_result result = {0};
  int status =
      git_merge_file_from_index(&result, history->own, &inputs[0], &inputs[1], &inputs[2], NULL);
  if (status == 0 && result.automergeable)
    *text = g_string_new_len(result.ptr, (gssize)result.len);
  git_merge_file_result_free(&result);
  return status;
}

static gboolean merge_file(Draft *draft, const Entry *from, const Entry *to, Entry *ours,
                           GError **error) {
  History *history = draft->history;
  draft->has_conflict = !entry_is_file(from) || !entry_is_file(to) || !entry_is_file(ours);
  if (draft->has_conflict)
    return TRUE;
  g_autoptr(git_blob) base = objects_blob(history, &from->id, error);
  g_autoptr(git_blob) one = base ? objects_blob(history, &ours->id, error) : NULL;
  g_autoptr(git_blob) other = one ? objects_blob(history, &to->id, error) : NULL;
  g_autoptr(GString) text = NULL;
  if (!other || !objects_check(merge_as_git(history, (const Entry *[]){from, ours, to}, &text),
                               "merge a file", error))
    return FALSE;
  text = text ? text : splice_edits(base, one, other);
  draft->has_conflict = !text;
  ours->mode = from->mode == to->mode ? ours->mode : to->mode;
  return !text || objects_check(
                      git_odb_write(&ours->id, history->odb, text->str, text->len, GIT_OBJECT_BLOB),
                      "write a file", error);
}

static gboolean replay_change(Draft *draft, const Changeset *change, GError **error) {
  g_autoptr(GArray) edits = objects_diff(draft->history, change->parent, change->hash, NULL, error);
  for (guint i = 0; edits && i < edits->len && !draft->has_conflict; i++) {
    const Edit *edit = &g_array_index(edits, Edit, i);
    const Entry *from = draft->direction == REPLAY_APPLY ? &edit->old : &edit->new;
    const Entry *to = draft->direction == REPLAY_APPLY ? &edit->new : &edit->old;
    Entry *ours = draft_entry(draft, edit->path);
    if (entry_equal(ours, from) || entry_equal(ours, to))
      *ours = *to;
    else if ((!changeset_is_relevant(change) ||
              g_ptr_array_find_with_equal_func(change->paths, edit->path, g_str_equal, NULL)) &&
             !merge_file(draft, from, to, ours, error))
      return FALSE;
  }
  return edits != NULL;
}

static gboolean prefetch(History *history, const Changeset *const *group, guint count,
                         GError **error) {
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Edit)); // without their paths
  for (guint i = 0; i < count && history->fetch; i++) {
    g_autoptr(GArray) edits = objects_diff_change(history, group[i], error);
    if (!edits)
      return FALSE;
    g_array_append_vals(all, edits->data, edits->len);
  }
  return objects_prefetch(history, all, error);
}

// Makes the draft's removals, or else its other changes.
static git_tree *update_tree(const Draft *draft, git_tree *tree, gboolean is_removing,
                             GError **error) {
  g_autoptr(GArray) updates = g_array_new(FALSE, FALSE, sizeof(git_tree_update));
  GHashTableIter files;
  gpointer path, value;
  g_hash_table_iter_init(&files, draft->files);
  while (g_hash_table_iter_next(&files, &path, &value)) {
    const Entry *entry = value;
    git_tree_update update = {is_removing ? GIT_TREE_UPDATE_REMOVE : GIT_TREE_UPDATE_UPSERT,
                              entry->id, entry->mode, path};
    git_filemode_t held = entry->mode ? 0 : objects_entry(tree, path).mode;
    if (is_removing ? held && held != GIT_FILEMODE_TREE : entry->mode != 0)
      g_array_append_val(updates, update);
  }
  git_oid id = *git_tree_id(tree);
  int status = updates->len == 0
                   ? 0
                   : git_tree_create_updated(&id, draft->history->own, tree, updates->len,
                                             (git_tree_update *)updates->data);
  return objects_check(status, "write a tree", error) ? objects_tree(draft->history, &id, error)
                                                      : NULL;
}

// Removals go first, since a file may give way to a folder of its name.
static char *commit_draft(const Draft *draft, const char *base, const char *message,
                          GError **error) {
  g_autoptr(git_tree) thinned = update_tree(draft, draft->base, TRUE, error);
  g_autoptr(git_tree) tree = thinned ? update_tree(draft, thinned, FALSE, error) : NULL;
  if (!tree)
    return NULL;
  if (git_oid_equal(git_tree_id(tree), git_tree_id(draft->base)))
    return g_strdup(base);
  g_autofree char *hash = objects_hash(git_tree_id(tree));
  return history_commit_tree(draft->history, hash, base, message, error);
}

char *reverts_replay(History *history, const char *base, const Changeset *const *group, guint count,
                     Replay replay, guint *conflict, GError **error) {
  g_autoptr(git_tree) tree = objects_tree_of(history, base, error);
  if (!tree || !prefetch(history, group, count, error))
    return NULL;
  g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr(GString) message = g_string_new(NULL);
  g_string_printf(message, "%s %s\n", replay == REPLAY_APPLY ? "Apply" : "Revert",
                  text_count(count, "commit").text);
  Draft draft = {history, tree, files, replay};
  for (guint done = 0; done < count; done++) {
    guint i = replay == REPLAY_APPLY ? done : count - 1 - done;
    if (!replay_change(&draft, group[i], error))
      return NULL;
    if (draft.has_conflict) {
      if (conflict)
        *conflict = i;
      return NULL;
    }
    g_string_append_printf(message, "\n%s", group[i]->hash);
  }
  return commit_draft(&draft, base, message->str, error);
}
