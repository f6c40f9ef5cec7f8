#include "suite/build/pch_plan.h"

#include "results/support/files.h"
#include "results/support/key.h"
#include "results/support/text.h"
#include "suite/build/include_graph.h"

// The overhead of one more PCH, in bytes of source that take as long to parse.
typedef struct {
  double write_bytes; // once
  double load_bytes;  // for each translation unit that uses it
} PchOverhead;

// Clang chains a PCH to its parent; GCC writes a complete image of 100 MB or more each time.
static constexpr PchOverhead clang_overhead = {250e3, 10e3};
static constexpr PchOverhead gcc_overhead = {20e6, 100e3};
// Precompiling a header takes this many times as long as including it.
static constexpr double precompile_factor = 1.5;

typedef struct {
  const BuildFile *object;
  GPtrArray *headers; // of Header, in the order of inclusion
} TranslationUnit;

typedef struct {
  const GPtrArray *headers; // of Header, by index
  PchOverhead overhead;
  char *build_directory;
  GString *index;
  GHashTable *ids; // of the planned PCHs
} Planner;

// A node of the tree. The root stands for no PCH, and has no `id`.
typedef struct {
  const char *id;
  const char *chain;    // the IDs from the root down
  const Steps *headers; // its own and its ancestors'
} PchNode;

static void translation_unit_free(gpointer data) {
  g_ptr_array_unref(((TranslationUnit *)data)->headers);
  g_free(data);
}

// For each header's index, how many of `units` include it.
static guint *count_includers(const Planner *planner, const GPtrArray *units) {
  guint *counts = g_new0(guint, planner->headers->len);
  for (guint i = 0; i < units->len; i++) {
    const GPtrArray *headers = ((const TranslationUnit *)units->pdata[i])->headers;
    for (guint j = 0; j < headers->len; j++)
      counts[((const Header *)headers->pdata[j])->index]++;
  }
  return counts;
}

static double sum_new_weight(const Planner *planner, const Header *header, const PchNode *parent) {
  double weight = 0;
  for (int i = steps_next(header->closure, 0); i >= 0; i = steps_next(header->closure, i + 1))
    if (!steps_contains(parent->headers, i))
      weight += ((const Header *)planner->headers->pdata[i])->weight;
  return weight;
}

// The header whose includers among `units` gain most from a child of `parent`; nullptr if none
// gain.
static const Header *choose_pivot(const Planner *planner, const GPtrArray *units,
                                  const PchNode *parent) {
  g_autofree guint *counts = count_includers(planner, units);
  const Header *best = nullptr;
  double best_gain = 0;
  for (guint i = 0; i < planner->headers->len; i++) {
    if (counts[i] < 2 || steps_contains(parent->headers, i))
      continue;
    const Header *header = planner->headers->pdata[i];
    double gain = (counts[i] - precompile_factor) * sum_new_weight(planner, header, parent) -
                  counts[i] * planner->overhead.load_bytes - planner->overhead.write_bytes;
    if (gain > best_gain) {
      best_gain = gain;
      best = header;
    }
  }
  return best;
}

// Moves the includers of `pivot` from `units` to a new array.
static GPtrArray *extract_includers(GPtrArray *units, const Header *pivot) {
  GPtrArray *includers = g_ptr_array_new();
  for (guint i = 0; i < units->len;)
    if (g_ptr_array_find(((const TranslationUnit *)units->pdata[i])->headers, pivot, nullptr))
      g_ptr_array_add(includers, g_ptr_array_steal_index(units, i));
    else
      i++;
  return includers;
}

// The source of a PCH with the headers that all `units` include. Adds them to `headers`.
static char *format_common_headers(const Planner *planner, const GPtrArray *units, Steps *headers) {
  g_autofree guint *counts = count_includers(planner, units);
  const GPtrArray *ordered = ((const TranslationUnit *)units->pdata[0])->headers;
  GString *text = g_string_new(nullptr);
  for (guint i = 0; i < ordered->len; i++) {
    const Header *header = ordered->pdata[i];
    if (counts[header->index] == units->len && !steps_contains(headers, header->index)) {
      g_string_append_printf(text, "#include %s\n", header->spelling);
      steps_unite(headers, header->closure);
    }
  }
  return g_string_free(text, false);
}

static bool plan_subtree(Planner *planner, GPtrArray *units, const PchNode *node, GError **error);

static bool add_child(Planner *planner, GPtrArray *units, const PchNode *parent, GError **error) {
  g_autoptr(Steps) headers = steps_new();
  steps_unite(headers, parent->headers);
  g_autofree char *text = format_common_headers(planner, units, headers);
  g_autoptr(Key) key = key_new("precompiled header 1");
  key_add(key, "flags", ((const TranslationUnit *)units->pdata[0])->object->flags);
  key_add(key, "parent", parent->id);
  key_add(key, "text", text);
  char *id = key_finish(key);
  g_hash_table_add(planner->ids, id);
  g_autofree char *chain = parent->id ? g_strjoin(" ", parent->chain, id, nullptr) : g_strdup(id);
  g_autofree char *path =
      g_strdup_printf("%s/" PCH_DIRECTORY "/%s.h", planner->build_directory, id);
  // The ID fixes the text, and rewriting the file would make the PCH stale.
  return (g_file_test(path, G_FILE_TEST_EXISTS) || file_replace(path, text, error)) &&
         plan_subtree(planner, units, &(PchNode){id, chain, headers}, error);
}

// Greedily splits off the group of `units` that gains most, until the rest use `node` itself.
static bool plan_subtree(Planner *planner, GPtrArray *units, const PchNode *node, GError **error) {
  for (const Header *pivot; (pivot = choose_pivot(planner, units, node));) {
    g_autoptr(GPtrArray) includers = extract_includers(units, pivot);
    if (!add_child(planner, includers, node, error))
      return false;
  }
  for (guint i = 0; i < units->len && node->id; i++) {
    const char *path = ((const TranslationUnit *)units->pdata[i])->object->path;
    g_string_append_printf(planner->index, "%s\t%s\n", path + strlen(planner->build_directory) + 1,
                           node->chain);
  }
  return true;
}

static char **parse_include_directories(const char *options) {
  g_auto(GStrv) arguments = nullptr;
  g_autoptr(GStrvBuilder) directories = g_strv_builder_new();
  if (options && g_shell_parse_argv(options, nullptr, &arguments, nullptr))
    for (char **argument = arguments; *argument; argument++)
      if (g_str_has_prefix(*argument, "-I"))
        g_strv_builder_add(directories, *argument + 2);
  return g_strv_builder_end(directories);
}

// Also removes the records of PCHs that failed, since the source has changed.
static void remove_unused_files(const char *directory, GHashTable *ids) {
  g_auto(GStrv) names = folder_list(directory);
  for (char **name = names; *name; name++) {
    g_autofree char *id = g_strndup(*name, strcspn(*name, "."));
    g_autofree char *path = g_build_filename(directory, *name, nullptr);
    if (!g_hash_table_contains(ids, id) || g_str_has_suffix(*name, ".failed"))
      path_remove(path);
  }
}

bool pch_plan_write(const char *tree, const GPtrArray *objects, bool is_clang, GError **error) {
  g_autofree char *source_directory = g_build_filename(tree, "source", nullptr);
  g_autofree char *build_directory = g_build_filename(tree, "build", nullptr);
  g_autoptr(IncludeGraph) graph = include_graph_new(source_directory);
  g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(translation_unit_free);
  // A PCH is valid only for the flags that it was compiled with.
  g_autoptr(GHashTable) units_by_flags =
      g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, (GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < objects->len; i++) {
    const BuildFile *object = objects->pdata[i];
    const char *source = ((const BuildFile *)object->inputs->pdata[0])->path;
    if (!object->flags || !g_str_has_suffix(source, ".cpp") ||
        !g_str_has_prefix(object->path, build_directory))
      continue;
    g_auto(GStrv) directories = parse_include_directories(object->include_options);
    TranslationUnit unit = {object, include_graph_scan(graph, source, CONST_STRV(directories))};
    g_ptr_array_add(units, g_memdup2(&unit, sizeof unit));
    if (!g_hash_table_contains(units_by_flags, object->flags))
      g_hash_table_insert(units_by_flags, object->flags, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(units_by_flags, object->flags),
                    units->pdata[units->len - 1]);
  }

  g_autoptr(GString) index = g_string_new("\n");
  g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  g_autoptr(Steps) no_headers = steps_new();
  Planner planner = {include_graph_get_headers(graph), is_clang ? clang_overhead : gcc_overhead,
                     build_directory, index, ids};
  g_autofree char *directory = g_build_filename(build_directory, PCH_DIRECTORY, nullptr);
  g_autofree char *index_path = g_build_filename(build_directory, PCH_INDEX, nullptr);
  if (!folder_make(directory, error))
    return false;
  g_autoptr(GList) groups = g_hash_table_get_values(units_by_flags);
  for (const GList *group = groups; group; group = group->next)
    if (!plan_subtree(&planner, group->data, &(PchNode){.headers = no_headers}, error))
      return false;
  remove_unused_files(directory, ids);
  return file_replace(index_path, index->str, error);
}
