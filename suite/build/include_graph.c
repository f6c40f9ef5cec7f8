#include "suite/build/include_graph.h"

#include "suite/build/preamble.h"

// The weight of a header that is not scanned: a system header, or a table included in mid-file.
static constexpr double unscanned_header_bytes = 30e3;

typedef struct {
  Header header;
  GPtrArray *includes; // of Node
  guint visit_stamp;
} Node;

struct IncludeGraph {
  char *source_prefix;
  GPtrArray *nodes;
  GHashTable *nodes_by_path; // nullptr for a file that has no include guard
  guint visit_stamp;
};

static void node_free(gpointer data) {
  Node *node = data;
  g_free(node->header.spelling);
  steps_free(node->header.closure);
  g_ptr_array_unref(node->includes);
  g_free(node);
}

IncludeGraph *include_graph_new(const char *source_directory) {
  IncludeGraph *graph = g_new(IncludeGraph, 1);
  *graph = (IncludeGraph){g_strconcat(source_directory, "/", nullptr),
                          g_ptr_array_new_with_free_func(node_free),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr)};
  return graph;
}

void include_graph_free(IncludeGraph *graph) {
  g_free(graph->source_prefix);
  g_ptr_array_unref(graph->nodes);
  g_hash_table_unref(graph->nodes_by_path);
  g_free(graph);
}

const GPtrArray *include_graph_get_headers(const IncludeGraph *graph) {
  return graph->nodes;
}

static Node *add_node(IncludeGraph *graph, const char *key, char *spelling, double weight) {
  Node *node = g_new(Node, 1);
  *node = (Node){{graph->nodes->len, spelling, weight, steps_new()}, g_ptr_array_new()};
  steps_add(node->header.closure, node->header.index);
  g_ptr_array_add(graph->nodes, node);
  g_hash_table_insert(graph->nodes_by_path, g_strdup(key), node);
  return node;
}

static char *find_in_directory(const IncludeGraph *graph, const char *directory, const char *name) {
  if (!g_str_has_prefix(directory, graph->source_prefix))
    return nullptr;
  g_autofree char *path = g_canonicalize_filename(name, directory);
  return g_hash_table_contains(graph->nodes_by_path, path) ||
                 g_file_test(path, G_FILE_TEST_IS_REGULAR)
             ? g_steal_pointer(&path)
             : nullptr;
}

static char *resolve_include(const IncludeGraph *graph, const char *spelling, const char *includer,
                             const char *const *directories) {
  g_autofree char *name = g_strndup(spelling + 1, strlen(spelling) - 2);
  g_autofree char *includer_directory = g_path_get_dirname(includer);
  char *path = *spelling == '"' ? find_in_directory(graph, includer_directory, name) : nullptr;
  for (; !path && *directories; directories++)
    path = find_in_directory(graph, *directories, name);
  return path;
}

static Node *scan_header(IncludeGraph *graph, const char *path, const char *const *directories);

static void scan_includes(IncludeGraph *graph, const Preamble *preamble, const char *includer,
                          const char *const *directories, GPtrArray *includes) {
  for (char **spelling = preamble->includes; *spelling; spelling++) {
    g_autofree char *path = resolve_include(graph, *spelling, includer, directories);
    Node *node = path ? scan_header(graph, path, directories)
                      : g_hash_table_lookup(graph->nodes_by_path, *spelling);
    // A file without a guard is part of its includer, and may configure the headers that follow.
    if (path && !node)
      return;
    if (!node && **spelling == '<')
      node = add_node(graph, *spelling, g_strdup(*spelling), unscanned_header_bytes);
    if (node)
      g_ptr_array_add(includes, node);
  }
}

static Node *scan_header(IncludeGraph *graph, const char *path, const char *const *directories) {
  gpointer known;
  if (g_hash_table_lookup_extended(graph->nodes_by_path, path, nullptr, &known))
    return known;
  g_autofree char *text = nullptr;
  gsize size = 0;
  g_file_get_contents(path, &text, &size, nullptr);
  g_auto(Preamble) preamble = preamble_parse(text ? text : "");
  if (!preamble.has_guard) {
    g_hash_table_insert(graph->nodes_by_path, g_strdup(path), nullptr);
    return nullptr;
  }
  Node *node = add_node(graph, path, g_strdup_printf("\"%s\"", path),
                        size + preamble.later_include_count * unscanned_header_bytes);
  scan_includes(graph, &preamble, path, directories, node->includes);
  for (guint i = 0; i < node->includes->len; i++)
    steps_unite(node->header.closure, ((const Header *)node->includes->pdata[i])->closure);
  return node;
}

static void visit_in_preorder(const GPtrArray *includes, guint stamp, GPtrArray *headers) {
  for (guint i = 0; i < includes->len; i++) {
    Node *node = includes->pdata[i];
    if (node->visit_stamp != stamp) {
      node->visit_stamp = stamp;
      g_ptr_array_add(headers, node);
      visit_in_preorder(node->includes, stamp, headers);
    }
  }
}

GPtrArray *include_graph_scan(IncludeGraph *graph, const char *path,
                              const char *const *directories) {
  g_autofree char *text = nullptr;
  g_file_get_contents(path, &text, nullptr, nullptr);
  g_auto(Preamble) preamble = preamble_parse(text ? text : "");
  g_autoptr(GPtrArray) includes = g_ptr_array_new();
  scan_includes(graph, &preamble, path, directories, includes);
  GPtrArray *headers = g_ptr_array_new();
  visit_in_preorder(includes, ++graph->visit_stamp, headers);
  return headers;
}
