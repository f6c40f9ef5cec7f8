#include "suite/toolchain/tree.h"

#include "results/support/key.h"
#include "results/support/text.h"
#include "suite/source/git.h"
#include "suite/toolchain/shelf.h"

#include <stdlib.h>
#include <utime.h>

// In each tree from its creation: the path at which it was made.
#define LOCATION_FILE "place"

// Changed files. A probe that reverts a commit or two is near; a day of LLVM's history is not.
enum { NEAR = 16, UNKNOWN_DISTANCE = 1 << 30 };

void tree_free(Tree *tree) {
  if (!tree)
    return;
  lock_release(tree->lock);
  g_free(tree->path);
  g_free(tree->git_dir);
  g_free(tree->configured);
  g_free(tree);
}

static char *mark_path(const char *tree) {
  return g_build_filename(tree, "build", "configured-commit", NULL);
}

// NULL with no error where another build has it.
static Tree *tree_try(const char *root, guint number, const char *git_dir, GError **error) {
  g_autofree char *lock_path = g_strdup_printf("%s/%u.lock", root, number);
  Lock *lock = lock_take(lock_path, LOCK_MODE_TRY, error);
  if (!lock)
    return NULL;
  Tree *tree = g_new(Tree, 1);
  *tree = (Tree){g_strdup_printf("%s/%u", root, number), g_strdup(git_dir), NULL, lock};
  g_autofree char *mark = mark_path(tree->path);
  g_file_get_contents(mark, &tree->configured, NULL, NULL);
  return tree;
}

// How many files that match a pattern differ between the tree and a commit.
static guint count_changes(const Tree *tree, const char *commit, const char *const *patterns) {
  g_auto(GStrv) paths = tree->configured && commit
                            ? git_changed_paths(tree->git_dir, tree->configured, commit)
                            : NULL;
  if (!paths)
    return UNKNOWN_DISTANCE;
  guint count = 0;
  for (char **path = paths; *path; path++)
    for (const char *const *pattern = patterns; *pattern; pattern++)
      count += g_pattern_match_simple(*pattern, *path);
  return count;
}

static guint distance(const Tree *tree, const char *commit) {
  return count_changes(tree, commit, STRV("*.c", "*.cpp", "*.h", "*.def", "*.td"));
}

static guint choose(const GPtrArray *trees, const char *commit) {
  guint nearest = 0, least = UNKNOWN_DISTANCE;
  for (guint i = 0; i < trees->len; i++) {
    guint changes = distance(trees->pdata[i], commit);
    if (changes < least) {
      least = changes;
      nearest = i;
    }
  }
  if (least <= NEAR || least == UNKNOWN_DISTANCE || trees->len != 2)
    return nearest;
  const Tree *near = trees->pdata[nearest], *far = trees->pdata[1 - nearest];
  guint range_size = distance(far, near->configured);
  // A probe that reverts a group of commits also lies beyond the two trees, but close to one.
  if (range_size != UNKNOWN_DISTANCE && least <= range_size / 3)
    return nearest;
  // Any other commit beyond them starts a new range: the nearest tree is its old end, and stays.
  return distance(far, commit) >= range_size ? 1 - nearest : nearest;
}

static void clear(Tree *tree) {
  path_remove(tree->path);
  g_clear_pointer(&tree->configured, g_free);
}

// Ninja goes by files' times, so after the clock has jumped back it would take changed sources for
// built. The time now is read from a file too, since a file server has a clock of its own.
static void clear_if_from_the_future(Tree *tree) {
  g_autofree char *lock = g_strconcat(tree->path, ".lock", NULL);
  g_autofree char *log = g_build_filename(tree->path, "build", ".ninja_log", NULL);
  g_autofree char *head = g_build_filename(tree->path, "git", "HEAD", NULL);
  utime(lock, NULL);
  GTimeSpan now = path_age(lock);
  if (MIN(path_age(log), path_age(head)) < now)
    clear(tree);
}

// CMake writes absolute paths, so a tree that was moved would not build, and a copy would build the
// original's source.
static gboolean settle_in_place(Tree *tree, GError **error) {
  g_autofree char *note = g_build_filename(tree->path, LOCATION_FILE, NULL);
  g_autofree char *place = NULL;
  g_file_get_contents(note, &place, NULL, NULL);
  if (g_strcmp0(place, tree->path) == 0)
    return TRUE;
  if (place)
    clear(tree);
  return folder_make(tree->path, error) && file_put(note, tree->path, -1, 0666, error);
}

Tree *tree_take(const char *root, const char *git_dir, const char *commit, GError **error) {
  if (!folder_make(root, error))
    return NULL;
  // ccache makes paths relative only where they start with its base folder, letter for letter.
  g_autofree char *real_root = realpath(root, NULL);
  g_autofree char *lock_path = g_build_filename(root, "lock", NULL);
  g_autoptr(Lock) choosing = lock_take(lock_path, LOCK_MODE_WAIT, error);
  if (!choosing)
    return NULL;
  g_autoptr(GPtrArray) idle = g_ptr_array_new_with_free_func((GDestroyNotify)tree_free);
  for (guint number = 0;; number++) {
    g_autofree char *path = g_strdup_printf("%s/%u", root, number);
    if (number >= 2 && idle->len > 0 && !g_file_test(path, G_FILE_TEST_EXISTS))
      break;
    GError *failure = NULL;
    Tree *tree = tree_try(real_root, number, git_dir, &failure);
    if (failure) {
      g_propagate_error(error, failure);
      return NULL;
    }
    if (tree)
      g_ptr_array_add(idle, tree);
  }
  g_autoptr(Tree) tree = g_ptr_array_steal_index(idle, choose(idle, commit));
  g_ptr_array_set_size(idle, 0);
  clear_if_from_the_future(tree);
  return settle_in_place(tree, error) ? g_steal_pointer(&tree) : NULL;
}

// What stays is the results of checks on the host, which take most of a first run's time.
static gboolean forget_options(const char *cache_path) {
  g_autofree char *text = NULL;
  if (!g_file_get_contents(cache_path, &text, NULL, NULL))
    return FALSE;
  g_autoptr(GString) kept = g_string_new(NULL);
  g_autoptr(GRegex) regex = g_regex_new("^([^#/\n][^=\n]*:INTERNAL|CMAKE_\\w+:FILEPATH)=.*\n",
                                        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *line = g_match_info_fetch(match, 0);
    // A property, NAME-ADVANCED, would bring its option back, empty.
    if (!memchr(line, '-', strcspn(line, ":")))
      g_string_append(kept, line);
  }
  return file_put(cache_path, kept->str, -1, 0666, NULL);
}

gboolean tree_reset_if_cmake_changed(Tree *tree, const char *commit) {
  if (count_changes(tree, commit, STRV("*CMakeLists.txt", "*.cmake")) == 0)
    return FALSE;
  g_autofree char *mark = mark_path(tree->path);
  g_autofree char *cache = g_build_filename(tree->path, "build", "CMakeCache.txt", NULL);
  path_remove(mark);
  // With no mark, the last run of CMake failed or was killed, and its checks cannot be trusted.
  if (!tree->configured || !forget_options(cache))
    path_remove(cache);
  return TRUE;
}

gboolean tree_mark_configured(Tree *tree, const char *commit, GError **error) {
  g_autofree char *mark = mark_path(tree->path);
  return file_put(mark, commit, -1, 0666, error);
}

GPtrArray *trees_list_built_commits(const char *root) {
  GPtrArray *commits = g_ptr_array_new_with_free_func(g_free);
  g_auto(GStrv) names = folder_list(root);
  for (char **name = names; *name; name++) {
    g_autofree char *tree = g_build_filename(root, *name, NULL);
    g_autofree char *reads = g_build_filename(tree, "build", SHELF_READS, NULL);
    g_autofree char *mark = mark_path(tree);
    char *commit;
    if (g_file_test(reads, G_FILE_TEST_EXISTS) && g_file_get_contents(mark, &commit, NULL, NULL))
      g_ptr_array_add(commits, commit);
  }
  return commits;
}

void trees_remove_idle(const char *root, GTimeSpan age) {
  g_auto(GStrv) recipes = folder_list(root);
  for (char **recipe = recipes; *recipe; recipe++) {
    g_autofree char *folder = g_build_filename(root, *recipe, NULL);
    g_auto(GStrv) names = folder_list(folder);
    for (char **name = names; *name; name++) {
      guint64 number;
      g_autofree char *path = g_build_filename(folder, *name, NULL);
      if (!key_is_in_name(*recipe, "") || !directory_has(path, LOCATION_FILE) ||
          !g_ascii_string_to_unsigned(*name, 10, 0, G_MAXINT, &number, NULL))
        continue;
      g_autoptr(Tree) tree = tree_try(folder, (guint)number, NULL, NULL);
      g_autofree char *mark = tree ? mark_path(tree->path) : NULL;
      if (tree && path_age(mark) >= age) {
        path_remove(mark);
        path_remove(tree->path);
      }
    }
  }
}
