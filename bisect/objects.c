#include "bisect/objects.h"

#include "results/support/error.h"

gboolean objects_check(int status, const char *doing, GError **error) {
  const git_error *cause = git_error_last();
  return status >= 0 || FAIL(error, ERROR_FAILED, "cannot %s: %s", doing,
                             cause ? cause->message : "libgit2 gives no reason");
}

const char *objects_deepen_hint(const History *history) {
  return history->is_shallow ? "; the clone is shallow, so get more of its history with "
                               "`git fetch --deepen=1000` or `git fetch --unshallow`"
                             : "";
}

char *objects_hash(const git_oid *id) {
  return g_strdup(git_oid_tostr_s(id));
}

git_commit *objects_commit(History *history, const char *hash, GError **error) {
  git_oid id;
  git_commit *commit = NULL;
  int status = git_oid_fromstrp(&id, hash);
  if (status == 0)
    status = git_commit_lookup(&commit, history->own, &id);
  if (status == GIT_ENOTFOUND)
    return FAIL_NULL(error, ERROR_INPUT, "the clone has no commit %s%s", hash,
                     objects_deepen_hint(history));
  return objects_check(status, "read a commit", error) ? commit : NULL;
}

static void add_if_missing(History *history, const git_oid *id, GStrvBuilder *missing) {
  if (!git_odb_exists_ext(history->odb, id, GIT_ODB_LOOKUP_NO_REFRESH))
    g_strv_builder_add(missing, git_oid_tostr_s(id));
}

static gboolean fetch(History *history, GStrvBuilder *missing, GError **error) {
  g_auto(GStrv) hashes = g_strv_builder_end(missing);
  return !hashes[0] || (history->fetch(history->git_dir, (const char *const *)hashes, error) &&
                        objects_check(git_odb_refresh(history->odb), "read new objects", error));
}

static void *lookup(History *history, const git_oid *id, git_object_t type, GError **error) {
  git_object *object = NULL;
  int status = git_object_lookup(&object, history->own, id, type);
  if (status == GIT_ENOTFOUND && history->fetch) {
    g_autoptr(GStrvBuilder) missing = g_strv_builder_new();
    add_if_missing(history, id, missing);
    if (!fetch(history, missing, error))
      return NULL;
    status = git_object_lookup(&object, history->own, id, type);
  }
  return objects_check(status, "read the clone's files", error) ? object : NULL;
}

git_tree *objects_tree(History *history, const git_oid *id, GError **error) {
  return lookup(history, id, GIT_OBJECT_TREE, error);
}

git_blob *objects_blob(History *history, const git_oid *id, GError **error) {
  return lookup(history, id, GIT_OBJECT_BLOB, error);
}

git_tree *objects_tree_of(History *history, const char *commit, GError **error) {
  g_autoptr(git_commit) object = objects_commit(history, commit, error);
  return object ? objects_tree(history, git_commit_tree_id(object), error) : NULL;
}

gboolean objects_prefetch(History *history, const GArray *edits, GError **error) {
  if (!history->fetch)
    return TRUE;
  git_odb_refresh(history->odb); // a checkout may have fetched some of them
  g_autoptr(GStrvBuilder) missing = g_strv_builder_new();
  for (guint i = 0; i < edits->len; i++) {
    const Edit *edit = &g_array_index(edits, Edit, i);
    if (entry_is_file(&edit->old))
      add_if_missing(history, &edit->old.id, missing);
    if (entry_is_file(&edit->new))
      add_if_missing(history, &edit->new.id, missing);
  }
  return fetch(history, missing, error);
}

static Entry entry_of(const git_tree_entry *entry) {
  return entry ? (Entry){*git_tree_entry_id(entry), git_tree_entry_filemode(entry)} : (Entry){0};
}

Entry objects_entry(const git_tree *tree, const char *path) {
  git_tree_entry *found = NULL;
  git_tree_entry_bypath(&found, tree, path);
  Entry entry = entry_of(found);
  git_tree_entry_free(found);
  return entry;
}

gboolean entry_is_file(const Entry *entry) {
  return entry->mode == GIT_FILEMODE_BLOB || entry->mode == GIT_FILEMODE_BLOB_EXECUTABLE;
}

gboolean entry_equal(const Entry *one, const Entry *other) {
  return one->mode == other->mode && git_oid_equal(&one->id, &other->id);
}

typedef struct {
  History *history;
  const Scope *scope;
  GString *path;
  GArray *edits;
} Diff;

static gboolean diff_trees(Diff *diff, const git_tree *old, const git_tree *new, GError **error);

static gboolean diff_entries(Diff *diff, Entry old, Entry new, GError **error) {
  if (old.mode != GIT_FILEMODE_TREE && new.mode != GIT_FILEMODE_TREE) {
    Edit edit = {g_strdup(diff->path->str), old, new};
    g_array_append_val(diff->edits, edit);
    return TRUE;
  }
  if (diff->scope && !diff->scope->enters(diff->path->str, diff->scope->data))
    return TRUE;
  g_autoptr(git_tree) old_tree = NULL;
  g_autoptr(git_tree) new_tree = NULL;
  if ((old.mode && !(old_tree = objects_tree(diff->history, &old.id, error))) ||
      (new.mode && !(new_tree = objects_tree(diff->history, &new.id, error))))
    return FALSE;
  g_string_append_c(diff->path, '/');
  return diff_trees(diff, old_tree, new_tree, error);
}

// Git sorts a folder apart from a file of the same name, so the two never form a pair.
static gboolean diff_trees(Diff *diff, const git_tree *old, const git_tree *new, GError **error) {
  gsize folder_length = diff->path->len;
  for (size_t i = 0, j = 0;;) {
    const git_tree_entry *left = old ? git_tree_entry_byindex(old, i) : NULL;
    const git_tree_entry *right = new ? git_tree_entry_byindex(new, j) : NULL;
    if (!left && !right)
      return TRUE;
    int order = !left ? 1 : !right ? -1 : git_tree_entry_cmp(left, right);
    Entry from = entry_of(order <= 0 ? left : NULL), to = entry_of(order >= 0 ? right : NULL);
    i += order <= 0;
    j += order >= 0;
    if (entry_equal(&from, &to))
      continue;
    g_string_truncate(diff->path, folder_length);
    g_string_append(diff->path, git_tree_entry_name(order <= 0 ? left : right));
    if (!diff_entries(diff, from, to, error))
      return FALSE;
  }
}

static void edit_clear(gpointer edit) {
  g_free(((Edit *)edit)->path);
}

GArray *objects_diff(History *history, const char *old, const char *new, const Scope *scope,
                     GError **error) {
  g_autoptr(git_tree) old_tree = NULL;
  g_autoptr(git_tree) new_tree = objects_tree_of(history, new, error);
  if (!new_tree || (old && !(old_tree = objects_tree_of(history, old, error))))
    return NULL;
  g_autoptr(GString) path = g_string_new(NULL);
  g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(Edit));
  g_array_set_clear_func(edits, edit_clear);
  Diff diff = {history, scope, path, edits};
  return diff_trees(&diff, old_tree, new_tree, error) ? g_steal_pointer(&edits) : NULL;
}

static GArray *keep_read(GArray *edits, const Reads *reads) {
  guint kept = 0;
  for (guint i = 0; edits && i < edits->len; i++) {
    Edit edit = g_array_index(edits, Edit, i);
    if (reads_find(reads, edit.path)) {
      g_array_index(edits, Edit, i) = g_array_index(edits, Edit, kept);
      g_array_index(edits, Edit, kept++) = edit;
    }
  }
  return edits ? g_array_set_size(edits, kept) : NULL;
}

static gboolean is_entered(const char *folder, gconstpointer reads) {
  return reads_enters(reads, folder);
}

GArray *objects_diff_read(History *history, const char *old, const char *new, const Reads *reads,
                          GError **error) {
  return keep_read(objects_diff(history, old, new, &(Scope){is_entered, reads}, error), reads);
}

GArray *objects_diff_change(History *history, const Changeset *change, GError **error) {
  if (!changeset_is_relevant(change))
    return objects_diff(history, change->parent, change->hash, NULL, error);
  g_autoptr(Reads) reads = reads_new();
  for (guint i = 0; i < change->paths->len; i++)
    reads_add(reads, change->paths->pdata[i]);
  return objects_diff_read(history, change->parent, change->hash, reads, error);
}

gboolean objects_diff_lines(History *history, const Edit *edit, git_diff_line_cb line, void *data,
                            GError **error) {
  g_autoptr(git_blob) old = NULL;
  g_autoptr(git_blob) new = NULL;
  if ((entry_is_file(&edit->old) && !(old = objects_blob(history, &edit->old.id, error))) ||
      (entry_is_file(&edit->new) && !(new = objects_blob(history, &edit->new.id, error))))
    return FALSE;
  git_diff_options options = GIT_DIFF_OPTIONS_INIT;
  options.context_lines = 0;
  return objects_check(
      git_diff_blobs(old, edit->path, new, edit->path, &options, NULL, NULL, NULL, line, data),
      "compare two versions of a file", error);
}
