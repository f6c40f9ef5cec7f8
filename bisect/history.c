// Single commits: their names, files and authors.
#include "bisect/objects.h"
#include "results/support/error.h"
#include "results/support/text.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)

static int add_ref_name(const char *name, void *names) {
  const char *kind_end = g_str_has_prefix(name, "refs/") ? strchr(name + 5, '/') : NULL;
  g_strv_builder_add(names, kind_end ? kind_end + 1 : name);
  return 0;
}

static char *suggest_ref(History *history, const char *revision) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  git_reference_foreach_name(history->clone, add_ref_name, builder);
  g_auto(GStrv) names = g_strv_builder_end(builder);
  return text_suggest(revision, CONST_STRV(names));
}

char *history_resolve(History *history, const char *revision, GError **error) {
  g_autoptr(git_object) named = NULL;
  g_autoptr(git_object) commit = NULL;
  int status = git_revparse_single(&named, history->clone, revision);
  if (status == GIT_ENOTFOUND)
    status = git_revparse_single(&named, history->own, revision);
  if (status == GIT_EAMBIGUOUS)
    return FAIL_NULL(error, ERROR_INPUT, "the revision '%s' is ambiguous: give more of its hash",
                     revision);
  if (status < 0) {
    const char *top = history_clone_work_tree(history);
    g_autofree char *suggestion = suggest_ref(history, revision);
    return FAIL_NULL(error, ERROR_INPUT, "unknown revision '%s' in %s%s%s", revision,
                     top ? top : history_clone_git_dir(history), suggestion,
                     objects_deepen_hint(history));
  }
  if (git_object_peel(&commit, named, GIT_OBJECT_COMMIT) < 0)
    return FAIL_NULL(error, ERROR_INPUT, "the revision '%s' is not a commit", revision);
  return objects_hash(git_object_id(commit));
}

char *history_tree(History *history, const char *commit, GError **error) {
  g_autoptr(git_commit) object = objects_commit(history, commit, error);
  return object ? objects_hash(git_commit_tree_id(object)) : NULL;
}

char *history_read_file(History *history, const char *commit, const char *path, GError **error) {
  g_autoptr(git_tree) tree = objects_tree_of(history, commit, error);
  Entry entry = tree ? objects_entry(tree, path) : (Entry){0};
  g_autoptr(git_blob) blob = entry_is_file(&entry) ? objects_blob(history, &entry.id, error) : NULL;
  return blob ? g_strndup(git_blob_rawcontent(blob), git_blob_rawsize(blob)) : NULL;
}

char *history_commit_tree(History *history, const char *tree, const char *parent,
                          const char *message, GError **error) {
  g_autoptr(git_commit) base = objects_commit(history, parent, error);
  if (!base)
    return NULL;
  // Walks go by date, and want a child to be no older than its parent.
  g_autofree char *signature =
      g_strdup_printf("ltowatch <> %" G_GINT64_FORMAT " +0000", (gint64)git_commit_time(base));
  g_autofree char *text = g_strdup_printf("tree %s\nparent %s\nauthor %s\ncommitter %s\n\n%s\n",
                                          tree, parent, signature, signature, message);
  git_oid id;
  int status = git_odb_write(&id, history->odb, text, strlen(text), GIT_OBJECT_COMMIT);
  return objects_check(status, "write a commit", error) ? objects_hash(&id) : NULL;
}

void commit_info_free(CommitInfo *info) {
  if (!info)
    return;
  g_free(info->hash);
  g_free(info->subject);
  g_free(info->author);
  g_free(info);
}

CommitInfo *history_commit_info(History *history, const char *commit, GError **error) {
  g_autoptr(git_commit) object = objects_commit(history, commit, error);
  if (!object)
    return NULL;
  const char *subject = git_commit_summary(object);
  CommitInfo *info = g_new(CommitInfo, 1);
  *info = (CommitInfo){.hash = objects_hash(git_commit_id(object)),
                       .subject = text_printable(subject ? subject : ""),
                       .author = text_printable(git_commit_author(object)->name),
                       .time = git_commit_time(object)};
  return info;
}

char **history_parents(History *history, const char *commit, GError **error) {
  g_autoptr(git_commit) object = objects_commit(history, commit, error);
  if (!object)
    return NULL;
  char **parents = g_new0(char *, git_commit_parentcount(object) + 1);
  for (guint i = 0; i < git_commit_parentcount(object); i++)
    parents[i] = objects_hash(git_commit_parent_id(object, i));
  return parents;
}
