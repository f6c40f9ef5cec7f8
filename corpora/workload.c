#include "corpora/workload.h"

#include "corpora/manifest.h"
#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/text.h"

#include <string.h>

// Names become parts of file names, which hold 255 bytes.
enum { NAME_LIMIT = 100 };

gboolean workload_name_check(const char *name, GError **error) {
  gsize length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._+-");
  return (g_ascii_isalnum(*name) && !name[length] && length <= NAME_LIMIT &&
          !g_str_has_suffix(name, ".part")) ||
         FAIL(error, ERROR_INPUT,
              "'%s' is no good as a name: use up to %d letters, digits and . _ + -, starting with "
              "a letter or digit and not ending in .part",
              name, NAME_LIMIT);
}

static gboolean is_workload(const char *folder) {
  g_autofree char *path = g_build_filename(folder, MANIFEST_FILE, NULL);
  return g_file_test(path, G_FILE_TEST_EXISTS);
}

static gboolean add_manifest(GTree *manifests, const char *folder, GError **error) {
  g_autoptr(Manifest) manifest = manifest_read(folder, error);
  if (!manifest)
    return FALSE;
  char *name = manifest->name;
  const Manifest *other = g_tree_lookup(manifests, name);
  if (!other)
    g_tree_insert(manifests, name, g_steal_pointer(&manifest));
  return !other || g_str_equal(other->folder, folder) ||
         FAIL(error, ERROR_INPUT, "two workloads are called '%s': rename %s or %s", name,
              other->folder, folder);
}

static gboolean add_root(GTree *manifests, const char *root, GError **error) {
  if (is_workload(root))
    return add_manifest(manifests, root, error);
  g_auto(GStrv) names = folder_list(root);
  for (char **name = names; *name; name++) {
    g_autofree char *folder = g_build_filename(root, *name, NULL);
    if (**name != '.' && !g_str_has_suffix(*name, ".part") && is_workload(folder) &&
        !add_manifest(manifests, folder, error))
      return FALSE;
  }
  return TRUE;
}

static char *suggest_workload(GTree *manifests, const char *name) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (GTreeNode *node = g_tree_node_first(manifests); node; node = g_tree_node_next(node))
    g_ptr_array_add(names, g_tree_node_key(node));
  return text_suggest(name, CONST_STRV(names->pdata));
}

static gboolean add_workload(GTree *manifests, Manifest *manifest, GPtrArray *cases,
                             GError **error) {
  g_autoptr(GPtrArray) lineage = g_ptr_array_new();
  g_ptr_array_add(lineage, manifest);
  while (manifest->like) {
    Manifest *parent = g_tree_lookup(manifests, manifest->like);
    if (!parent) {
      g_autofree char *hint = suggest_workload(manifests, manifest->like);
      return FAIL(error, ERROR_INPUT, "%s: 'like' names the unknown workload '%s'%s",
                  manifest->path, manifest->like, hint);
    }
    if (g_ptr_array_find(lineage, parent, NULL))
      return FAIL(error, ERROR_INPUT, "%s: 'like' leads in a circle", manifest->path);
    g_ptr_array_insert(lineage, 0, parent);
    manifest = parent;
  }
  return manifest_add_cases(lineage, cases, error);
}

static int compare_names(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data) {
  return strcmp(a, b);
}

GPtrArray *workloads_read(const char *const *roots, GError **error) {
  g_autoptr(GTree) manifests =
      g_tree_new_full(compare_names, NULL, NULL, (GDestroyNotify)manifest_free);
  for (; *roots; roots++)
    if (!add_root(manifests, *roots, error))
      return NULL;
  g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func((GDestroyNotify)case_unref);
  for (GTreeNode *node = g_tree_node_first(manifests); node; node = g_tree_node_next(node))
    if (!add_workload(manifests, g_tree_node_value(node), cases, error))
      return NULL;
  return g_steal_pointer(&cases);
}
