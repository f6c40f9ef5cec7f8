#include "bisect/trim.h"

#include "bisect/objects.h"

#include <fnmatch.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_treebuilder, git_treebuilder_free)

// In rising order of precedence.
typedef enum { FATE_KEPT, FATE_TRIMMED, FATE_LEFT_OUT } Fate;

// `folder` is written as a pattern would be: "!/llvm/test/".
static Fate fate_of(const char *folder, const char *const *patterns) {
  Fate fate = FATE_KEPT;
  for (; *patterns; patterns++)
    for (const char *slash = *patterns; (slash = strchr(slash, '/')); slash++) {
      g_autofree char *start = g_strndup(*patterns, slash + 1 - *patterns);
      if (fnmatch(start, folder, FNM_PATHNAME) == 0)
        fate = MAX(fate, slash[1] ? FATE_TRIMMED : FATE_LEFT_OUT);
    }
  return fate;
}

// Replaces `id`, and returns a libgit2 status.
static int trim_tree(git_repository *repository, git_oid *id, const char *folder,
                     const char *const *patterns) {
  g_autoptr(git_tree) tree = NULL;
  g_autoptr(git_treebuilder) builder = NULL;
  int status = git_tree_lookup(&tree, repository, id);
  if (status == 0)
    status = git_treebuilder_new(&builder, repository, tree);
  for (size_t i = 0; status == 0 && i < git_tree_entrycount(tree); i++) {
    const git_tree_entry *entry = git_tree_entry_byindex(tree, i);
    const char *name = git_tree_entry_name(entry);
    git_oid inner = *git_tree_entry_id(entry);
    g_autofree char *path = g_strconcat(folder, name, "/", NULL);
    Fate fate = git_tree_entry_type(entry) == GIT_OBJECT_TREE ? fate_of(path, patterns) : FATE_KEPT;
    if (fate == FATE_LEFT_OUT)
      status = git_treebuilder_remove(builder, name);
    if (fate == FATE_TRIMMED && (status = trim_tree(repository, &inner, path, patterns)) == 0)
      status = git_treebuilder_insert(NULL, builder, name, &inner, GIT_FILEMODE_TREE);
  }
  return status == 0 ? git_treebuilder_write(id, builder) : status;
}

static int trim_in(git_repository *repository, const char *commit, const char *const *patterns,
                   git_oid *id) {
  g_autoptr(git_commit) object = NULL;
  int status = git_oid_fromstrp(id, commit);
  if (status < 0 || (status = git_commit_lookup(&object, repository, id)) < 0)
    return status;
  *id = *git_commit_tree_id(object);
  return trim_tree(repository, id, "!/", patterns);
}

char *trim_commit(const char *git_dir, const char *commit, const char *const *patterns,
                  GError **error) {
  if (!objects_check(git_libgit2_init(), "start libgit2", error))
    return NULL;
  git_repository *repository = NULL;
  git_oid id;
  gboolean is_done =
      objects_check(git_repository_open_bare(&repository, git_dir), "open our repository", error) &&
      objects_check(trim_in(repository, commit, patterns, &id), "list a commit's folders", error);
  char *hash = is_done ? objects_hash(&id) : NULL;
  git_repository_free(repository);
  git_libgit2_shutdown();
  return hash;
}
