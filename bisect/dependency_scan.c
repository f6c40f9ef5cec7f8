#include "bisect/dependency_scan.h"

#include "bisect/objects.h"
#include "results/support/text.h"

// Directories that neither lld, opt, llc nor clang needs.
static const char unused_directories[] =
    "^[^/]+/(test|unittests|docs|examples|benchmarks|bindings|www)$|^llvm/utils/(?!TableGen)|"
    "^llvm/lib/(DebugInfo/(GSYM|LogicalView)|Debuginfod|DWARFLinker\\w*|DWP|ExecutionEngine|"
    "FileCheck|FuzzMutate|InterfaceStub|LineEditor|MCA|ObjCopy|ObjectYAML|Target/\\w+/MCA|Testing|"
    "ToolDrivers|XRay)$|^clang/tools/(?!driver)|"
    "^clang/lib/(ARCMigrate|CIR|Format|Headers|Interpreter|StaticAnalyzer|Testing|Tooling)$";

typedef struct {
  const BuildScope *scope;
  GRegex *unused_directories;
} DirectoryFilter;

typedef struct {
  const Edit *edit;
  double bytes;
  GPtrArray *includes; // of ScannedFile; nullptr until the file has been read
  Steps *steps;
} ScannedFile;

typedef struct {
  History *history;
  Reads *reads;
  GHashTable *files;  // path -> ScannedFile
  GHashTable *tables; // directory -> its TableGen files (ScannedFile)
} Scanner;

// The last component of `path` if `parent` is the rest; otherwise nullptr.
static const char *get_child_name(const char *path, const char *parent) {
  return g_str_has_prefix(path, parent) && !strchr(path + strlen(parent), '/')
             ? path + strlen(parent)
             : nullptr;
}

static gboolean is_built_directory(const char *path, gconstpointer data) {
  const DirectoryFilter *filter = data;
  const BuildScope *scope = filter->scope;
  const char *name;
  if ((name = get_child_name(path, "")))
    return g_strv_contains(STRV("llvm", "cmake"), name) || g_strv_contains(scope->projects, name);
  if ((name = get_child_name(path, "llvm/lib/Target/")))
    return g_strv_contains(scope->targets, name) || g_strv_contains(scope->targets, "all");
  if ((name = get_child_name(path, "llvm/tools/")))
    return g_strv_contains(scope->tools, name);
  if ((name = get_child_name(path, "lld/")))
    for (const char *const *port = scope->unused_ports; *port; port++)
      if (g_ascii_strcasecmp(name, *port) == 0)
        return false;
  return !g_regex_match(filter->unused_directories, path, 0, nullptr);
}

static bool has_extension(const char *path, const char *const *extensions) {
  const char *dot = strrchr(path, '.');
  return dot && g_strv_contains(extensions, dot + 1);
}

// Looks for `name` in the includer's directory, in each of its ancestors, and in each project's
// include directory. A name that is not found is taken for the output of the TableGen files there.
static void resolve_include(const Scanner *scanner, ScannedFile *includer, const char *name) {
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  const char *own_path = includer->edit->path;
  for (const char *const *project = STRV("llvm", "lld", "clang"); *project; project++)
    if (g_str_has_prefix(name, *project) && strchr(name, '/'))
      g_ptr_array_add(paths, g_strconcat(*project, "/include/", name, nullptr));
  for (gsize length = strlen(own_path); length > 0; length--)
    if (own_path[length - 1] == '/')
      g_ptr_array_add(paths, g_strdup_printf("%.*s%s", (int)length, own_path, name));
  for (guint i = 0; i < paths->len; i++) {
    ScannedFile *file = g_hash_table_lookup(scanner->files, paths->pdata[i]);
    if (file) {
      g_ptr_array_add(includer->includes, file);
      return;
    }
  }
  for (guint i = 0; i < paths->len; i++) {
    g_autofree char *directory = g_path_get_dirname(paths->pdata[i]);
    GPtrArray *tables = g_hash_table_lookup(scanner->tables, directory);
    if (tables) {
      g_ptr_array_extend(includer->includes, tables, nullptr, nullptr);
      return;
    }
  }
}

// Conditional includes count too. TableGen's directive has no `#`.
static bool read_includes(const Scanner *scanner, ScannedFile *file, GError **error) {
  file->includes = g_ptr_array_new();
  file->steps = reads_add(scanner->reads, file->edit->path);
  g_autoptr(git_blob) blob = objects_blob(scanner->history, &file->edit->new.id, error);
  if (!blob)
    return false;
  file->bytes = git_blob_rawsize(blob);
  g_autofree char *text = g_strndup(git_blob_rawcontent(blob), git_blob_rawsize(blob));
  for (const char *at = text; (at = strstr(at, "include \""));) {
    bool is_directive = at == text || at[-1] == '#' || at[-1] == '\n';
    at += strlen("include \"");
    g_autofree char *name = g_strndup(at, strcspn(at, "\"\n"));
    if (is_directive)
      resolve_include(scanner, file, name);
  }
  return true;
}

static bool add_step(const Scanner *scanner, ScannedFile *file, guint step, GError **error) {
  if (!file->includes && !read_includes(scanner, file, error))
    return false;
  if (steps_contains(file->steps, step))
    return true;
  steps_add(file->steps, step);
  for (guint i = 0; i < file->includes->len; i++)
    if (!add_step(scanner, file->includes->pdata[i], step, error))
      return false;
  return true;
}

static void scanned_file_free(gpointer data) {
  g_clear_pointer(&((ScannedFile *)data)->includes, g_ptr_array_unref);
  g_free(data);
}

static void index_file(const Scanner *scanner, const Edit *edit) {
  ScannedFile *file = g_memdup2(&(ScannedFile){edit}, sizeof *file);
  g_hash_table_insert(scanner->files, edit->path, file);
  if (g_str_has_suffix(edit->path, "CMakeLists.txt") ||
      has_extension(edit->path, STRV("cmake", "in")))
    reads_add(scanner->reads, edit->path);
  if (!has_extension(edit->path, STRV("td")))
    return;
  g_autofree char *directory = g_path_get_dirname(edit->path);
  if (!g_hash_table_contains(scanner->tables, directory))
    g_hash_table_insert(scanner->tables, g_strdup(directory), g_ptr_array_new());
  g_ptr_array_add(g_hash_table_lookup(scanner->tables, directory), file);
}

static void source_file_clear(gpointer file) {
  g_free(((SourceFile *)file)->path);
}

GArray *scan_dependencies(History *history, const char *commit, const BuildScope *scope,
                          Reads *reads, GError **error) {
  g_autoptr(GRegex) unused = g_regex_new(unused_directories, G_REGEX_RAW, 0, nullptr);
  Scope directories = {is_built_directory, &(DirectoryFilter){scope, unused}};
  g_autoptr(GArray) edits = objects_diff(history, nullptr, commit, &directories, error);
  if (!edits || !objects_prefetch(history, edits, error))
    return nullptr;
  g_autoptr(GHashTable) files =
      g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, scanned_file_free);
  g_autoptr(GHashTable) tables =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  Scanner scanner = {history, reads, files, tables};
  for (guint i = 0; i < edits->len; i++)
    if (entry_is_file(&g_array_index(edits, Edit, i).new))
      index_file(&scanner, &g_array_index(edits, Edit, i));

  g_autoptr(GArray) sources = g_array_new(false, false, sizeof(SourceFile));
  g_array_set_clear_func(sources, source_file_clear);
  for (guint i = 0; i < edits->len; i++) {
    const char *path = g_array_index(edits, Edit, i).path;
    ScannedFile *file = g_hash_table_lookup(files, path);
    if (!file || !has_extension(path, STRV("c", "cc", "cpp")))
      continue;
    if (!add_step(&scanner, file, reads_step(reads, path), error))
      return nullptr;
    SourceFile source = {g_strdup(path), file->bytes};
    g_array_append_val(sources, source);
  }
  return g_steal_pointer(&sources);
}

Steps *find_changed_steps(History *history, const char *old, const char *new, const Reads *reads,
                          GError **error) {
  g_autoptr(GArray) edits = objects_diff_read(history, old, new, reads, error);
  Steps *steps = edits ? steps_new() : nullptr;
  for (guint i = 0; edits && i < edits->len; i++)
    steps_unite(steps, reads_find(reads, g_array_index(edits, Edit, i).path));
  return steps;
}
