#include "suite/source/ninja_graph.h"

#include "results/support/error.h"
#include "suite/build/depfile.h"

struct NinjaGraph {
  char *folder;
  GPtrArray *files;
  GHashTable *by_path; // under each spelling that has been seen
};

static void build_file_free(gpointer data) {
  BuildFile *file = data;
  if (file->inputs)
    g_ptr_array_unref(file->inputs);
  if (file->order_only_inputs)
    g_ptr_array_unref(file->order_only_inputs);
  g_free(file->flags);
  g_free(file->include_options);
  g_free(file->path);
  g_free(file);
}

void ninja_graph_free(NinjaGraph *graph) {
  if (!graph)
    return;
  g_hash_table_unref(graph->by_path);
  g_ptr_array_unref(graph->files);
  g_free(graph->folder);
  g_free(graph);
}

BuildFile *ninja_graph_file(NinjaGraph *graph, const char *path) {
  BuildFile *file = g_hash_table_lookup(graph->by_path, path);
  if (file)
    return file;
  g_autofree char *absolute = g_canonicalize_filename(path, graph->folder);
  if (!(file = g_hash_table_lookup(graph->by_path, absolute))) {
    file = g_memdup2(&(BuildFile){g_strdup(absolute), graph->files->len}, sizeof *file);
    g_ptr_array_add(graph->files, file);
    g_hash_table_insert(graph->by_path, g_steal_pointer(&absolute), file);
  }
  g_hash_table_insert(graph->by_path, g_strdup(path), file);
  return file;
}

guint ninja_graph_size(const NinjaGraph *graph) {
  return graph->files->len;
}

// Reads a word of a manifest line, up to a space or a colon that no `$` escapes. CMake's one
// variable in paths stands for the build folder, so it is dropped.
static const char *read_word(const char *at, const char *stops, GString *word) {
  g_string_truncate(word, 0);
  at += strspn(at, " ");
  for (;;) {
    gsize plain = strcspn(at, stops);
    g_string_append_len(word, at, (gssize)plain);
    at += plain;
    if (at[0] != '$' || !at[1])
      return at;
    if (at[1] != '{')
      g_string_append_c(word, at[1]);
    at += at[1] == '{' && strchr(at, '}') ? strchr(at, '}') + 1 - at : 2;
  }
}

static Maker maker_of(const char *rule) {
  if (g_str_equal(rule, "phony"))
    return MADE_BY_ALIAS;
  if (strstr(rule, "_COMPILER_"))
    return MADE_BY_COMPILER;
  return strstr(rule, "_LINKER_") ? MADE_BY_LINKER : MADE_BY_GENERATOR;
}

// Reads "OUTPUTS | MORE: RULE INPUTS | MORE || ORDER", and returns the first output, if any.
static BuildFile *read_edge(NinjaGraph *graph, const char *at) {
  g_autoptr(GString) word = g_string_new(NULL);
  g_autoptr(GPtrArray) outputs = g_ptr_array_new();
  while (at = read_word(at, "$ :", word), word->len > 0)
    if (!g_str_equal(word->str, "|"))
      g_ptr_array_add(outputs, ninja_graph_file(graph, word->str));
  at = read_word(at + (*at == ':'), "$ ", word);
  Maker maker = maker_of(word->str);
  g_autoptr(GPtrArray) inputs = g_ptr_array_new();
  g_autoptr(GPtrArray) order_only_inputs = g_ptr_array_new();
  for (GPtrArray *list = inputs; at = read_word(at, "$ ", word), word->len > 0;)
    if (g_str_equal(word->str, "||"))
      list = order_only_inputs;
    else if (!g_str_equal(word->str, "|"))
      g_ptr_array_add(list, ninja_graph_file(graph, word->str));
  for (guint i = 0; i < outputs->len; i++) {
    BuildFile *output = outputs->pdata[i];
    output->maker = maker;
    if (!output->inputs) {
      output->inputs = g_ptr_array_ref(inputs);
      output->order_only_inputs = g_ptr_array_ref(order_only_inputs);
    }
  }
  return outputs->len > 0 ? outputs->pdata[0] : NULL;
}

static void append_value(char **field, const char *value) {
  char *joined = g_strjoin(" ", *field ? *field : "", value, nullptr);
  g_free(*field);
  *field = joined;
}

// Reads "NAME = VALUE", a variable of the edge that makes `output`.
static void read_variable(NinjaGraph *graph, const char *line, BuildFile *output) {
  bool is_depfile = g_str_has_prefix(line, "depfile = ");
  char **field = g_str_has_prefix(line, "INCLUDES = ") ? &output->include_options
                 : g_str_has_prefix(line, "FLAGS = ") || g_str_has_prefix(line, "DEFINES = ")
                     ? &output->flags
                     : nullptr;
  if (!is_depfile && !field)
    return;
  g_autoptr(GString) value = g_string_new(nullptr);
  read_word(strchr(line, '=') + 1, "$", value);
  if (field) {
    append_value(field, value->str);
    return;
  }
  // A generator's own list of what it read. One that has not run has none.
  g_auto(GStrv) paths = depfile_read(ninja_graph_file(graph, value->str)->path);
  for (char **path = paths; path && *path; path++)
    g_ptr_array_add(output->inputs, ninja_graph_file(graph, *path));
}

// CMake writes every edge to the one file, each on one line.
static gboolean read_manifest(NinjaGraph *graph, GError **error) {
  g_autofree char *text = NULL;
  if (!g_file_get_contents(ninja_graph_file(graph, "build.ninja")->path, &text, NULL, error))
    return FALSE;
  BuildFile *output = NULL;
  char *rest = text;
  for (const char *line; (line = strsep(&rest, "\n"));)
    if (g_str_has_prefix(line, "build "))
      output = read_edge(graph, line + strlen("build "));
    else if (output && g_str_has_prefix(line, "  "))
      read_variable(graph, line + 2, output);
  return TRUE;
}

static void collect_objects(BuildFile *file, bool *is_visited, GPtrArray *objects) {
  if (is_visited[file->index])
    return;
  is_visited[file->index] = true;
  if (file->maker == MADE_BY_COMPILER && file->inputs->len > 0)
    g_ptr_array_add(objects, file);
  for (guint i = 0; file->inputs && i < file->inputs->len; i++)
    collect_objects(file->inputs->pdata[i], is_visited, objects);
  for (guint i = 0; file->order_only_inputs && i < file->order_only_inputs->len; i++)
    collect_objects(file->order_only_inputs->pdata[i], is_visited, objects);
}

GPtrArray *ninja_graph_list_objects(NinjaGraph *graph, const char *const *targets) {
  g_autoptr(GPtrArray) roots = g_ptr_array_new();
  for (; *targets; targets++)
    g_ptr_array_add(roots, ninja_graph_file(graph, *targets));
  g_autofree bool *is_visited = g_new0(bool, graph->files->len);
  GPtrArray *objects = g_ptr_array_new();
  for (guint i = 0; i < roots->len; i++)
    collect_objects(roots->pdata[i], is_visited, objects);
  return objects;
}

// An output's number, two words of time, and its inputs' numbers.
static void add_logged_inputs(const GPtrArray *known, const guint32 *record, gsize words) {
  BuildFile *output = record[0] < known->len ? known->pdata[record[0]] : NULL;
  for (gsize i = 3; output && output->inputs && i < words; i++)
    if (record[i] < known->len)
      g_ptr_array_add(output->inputs, known->pdata[record[i]]);
}

// The compilers' lists of headers. After a 16-byte header, each record is a word of size and then
// either a path, which takes the next number, or (top bit set) one output's inputs. An output that
// was built again has several records, and the last one holds.
static gboolean read_deps_log(NinjaGraph *graph, GError **error) {
  const char *path = ninja_graph_file(graph, ".ninja_deps")->path;
  g_autofree guint32 *log = NULL;
  gsize size;
  if (!g_file_test(path, G_FILE_TEST_EXISTS))
    return TRUE;
  if (!g_file_get_contents(path, (char **)&log, &size, error))
    return FALSE;
  if (size < 16 || memcmp(log, "# ninjadeps\n", 12) != 0 || log[3] != 4)
    return FAIL(error, ERROR_FAILED, "%s is not in version 4 of Ninja's format, as from Ninja 1.9",
                path);
  g_autoptr(GPtrArray) known = g_ptr_array_new();
  g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
  for (gsize at = 4, words; at < size / 4; at += 1 + words) {
    words = (log[at] & G_MAXINT32) / 4;
    if (words < 2 || at + words >= size / 4)
      break;
    if (log[at] >> 31) {
      g_hash_table_insert(latest, GUINT_TO_POINTER(log[at + 1]), &log[at]);
    } else {
      g_autofree char *name = g_strndup((char *)&log[at + 1], (words - 1) * 4);
      g_ptr_array_add(known, ninja_graph_file(graph, name));
    }
  }
  for (guint i = 0; i < known->len; i++) {
    const guint32 *record = g_hash_table_lookup(latest, GUINT_TO_POINTER(i));
    if (record)
      add_logged_inputs(known, record + 1, (*record & G_MAXINT32) / 4);
  }
  return TRUE;
}

// No edge makes a file that CMake configures, such as config.h. Its template is among CMake's
// inputs, under the same name with a suffix.
static void link_templates(NinjaGraph *graph) {
  const GPtrArray *inputs = ninja_graph_file(graph, "build.ninja")->inputs;
  g_autoptr(GHashTable) templates = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; inputs && i < inputs->len; i++) {
    const char *name = strrchr(((BuildFile *)inputs->pdata[i])->path, '/');
    if (g_str_has_suffix(name, ".cmake") || g_str_has_suffix(name, ".in"))
      g_hash_table_insert(templates, g_strndup(name, strrchr(name, '.') - name), inputs->pdata[i]);
  }
  for (guint i = 0; i < graph->files->len; i++) {
    BuildFile *file = graph->files->pdata[i];
    BuildFile *template = g_hash_table_lookup(templates, strrchr(file->path, '/'));
    if (template && !file->inputs && g_str_has_prefix(file->path, graph->folder)) {
      file->inputs = g_ptr_array_new();
      g_ptr_array_add(file->inputs, template);
    }
  }
}

NinjaGraph *ninja_graph_read(const char *folder, GError **error) {
  g_autoptr(NinjaGraph) graph = g_new(NinjaGraph, 1);
  graph->folder = g_canonicalize_filename(folder, NULL);
  graph->files = g_ptr_array_new_with_free_func(build_file_free);
  graph->by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  if (!read_manifest(graph, error) || !read_deps_log(graph, error))
    return NULL;
  link_templates(graph);
  return g_steal_pointer(&graph);
}
