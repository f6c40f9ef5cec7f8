#include "suite/inputs/preparation.h"

#include "corpora/generators/generator.h"
#include "corpora/manifest.h"
#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/key.h"
#include "results/support/text.h"
#include "suite/inputs/file_list.h"
#include "suite/process/sandbox.h"

void preparation_clear(Preparation *preparation) {
  g_free(preparation->clang.path);
  g_strfreev(preparation->sources);
  g_strfreev(preparation->objects);
  g_strfreev(preparation->ready_made);
}

static char **filled(const Preparation *preparation, char **words) {
  return words_fill(CONST_STRV(words), STRV("{llvm-source}", preparation->llvm_source));
}

static char **all_but(char **files, const char *const *unwanted) {
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  for (; *unwanted; unwanted++)
    g_hash_table_add(names, (gpointer)*unwanted);
  g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
  for (; *files; files++)
    if (!g_hash_table_contains(names, *files))
      g_strv_builder_add(kept, *files);
  return g_strv_builder_end(kept);
}

// A manifest counts through what it says, so that a new comment does not start a new series.
static char **workload_files(const char *folder, GError **error) {
  g_auto(GStrv) files = folder_files(folder, error);
  return files ? all_but(files, STRV(MANIFEST_FILE)) : NULL;
}

static gboolean key_add_folder(Key *key, const char *folder, const InputCache *cache,
                               GError **error) {
  g_auto(GStrv) files = workload_files(folder, error);
  g_autofree char *digest =
      files ? file_list_digest(folder, CONST_STRV(files), cache->digests, error) : NULL;
  if (digest && *files)
    key_add(key, "folder", digest);
  return digest != NULL;
}

static char *sources_key(const Preparation *preparation, const Generated *generated,
                         const InputCache *cache, GError **error) {
  const Case *a_case = preparation->a_case;
  g_autoptr(Key) key = key_new("input sources 1");
  for (char **folder = a_case->folders; *folder; folder++)
    if (!key_add_folder(key, *folder, cache, error))
      return NULL;
  for (guint i = 0; generated && i < generated->names->len; i++)
    key_add(key, generated->names->pdata[i], ((GString *)generated->texts->pdata[i])->str);
  for (guint i = 0; i < a_case->prepare->len; i++) {
    g_auto(GStrv) command = filled(preparation, a_case->prepare->pdata[i]);
    key_add(key, "command", NULL);
    key_add_strv(key, "argument", CONST_STRV(command));
  }
  g_auto(GStrv) needs = filled(preparation, a_case->needs);
  for (char **path = needs; *path; path++)
    key_add_stamp(key, "needs", *path);
  return key_finish(key);
}

// Queues a command that writes into the entry. In a sandbox, it may read its working directory and
// what the manifest `needs`.
static bool add_command(const Preparation *preparation, char **argv, GError **error) {
  CacheEntry *entry = preparation->entry;
  g_auto(GStrv) needs = filled(preparation, preparation->a_case->needs);
  g_auto(GStrv) readable_paths = strv_concat(CONST_STRV(needs), STRV(entry->workplace));
  char **command =
      preparation->is_sandboxed
          ? sandbox_wrap_command(CONST_STRV(argv), entry->part, CONST_STRV(readable_paths), error)
          : g_strdupv(argv);
  if (command)
    g_ptr_array_add(entry->commands, command);
  return command != nullptr;
}

static gboolean fill_sources(const Preparation *preparation, const Generated *generated,
                             GError **error) {
  const Case *a_case = preparation->a_case;
  CacheEntry *entry = preparation->entry;
  for (guint i = 0; generated && i < generated->names->len; i++) {
    g_autofree char *path = g_build_filename(entry->part, generated->names->pdata[i], NULL);
    const GString *text = generated->texts->pdata[i];
    if (!file_put(path, text->str, -1, 0666, error))
      return FALSE;
  }
  for (char **folder = a_case->folders; *folder; folder++) {
    g_auto(GStrv) files = workload_files(*folder, error);
    if (!files || !file_list_copy(*folder, CONST_STRV(files), entry->part, error))
      return FALSE;
  }
  for (guint i = 0; i < a_case->prepare->len; i++) {
    g_auto(GStrv) argv = filled(preparation, a_case->prepare->pdata[i]);
    if (!add_command(preparation, argv, error))
      return FALSE;
  }
  return TRUE;
}

gboolean preparation_open_sources(Preparation *preparation, InputCache *cache, GError **error) {
  const Case *a_case = preparation->a_case;
  g_autoptr(Generated) generated =
      a_case->generator ? generator_run(a_case->generator, preparation->size, error) : NULL;
  if (a_case->generator && !generated)
    return FALSE;
  g_autofree char *key = sources_key(preparation, generated, cache, error);
  // Named after the first of the lineage, so that workloads which only differ in flags share it.
  g_autofree char *family = g_path_get_basename(a_case->folders[0]);
  gboolean is_new = FALSE;
  preparation->entry = key ? input_cache_open(cache, family, key, &is_new, error) : NULL;
  return preparation->entry && (!is_new || fill_sources(preparation, generated, error));
}

static gboolean check_inside(char **files, const char *what, GError **error) {
  for (; *files; files++)
    if (g_path_is_absolute(*files))
      return FAIL(error, ERROR_INPUT, "%s must be inside the workload, and %s is not", what,
                  *files);
  return TRUE;
}

static gboolean choose_files(Preparation *preparation, GError **error) {
  const Case *a_case = preparation->a_case;
  char **files = preparation->entry->files;
  g_auto(GStrv) sources = filled(preparation, a_case->sources);
  preparation->sources = file_list_match(CONST_STRV(files), CONST_STRV(sources), error);
  if (!preparation->sources)
    return FALSE;
  if (case_is_compile(a_case) && preparation->sources[1])
    return FAIL(error, ERROR_INPUT, "a compile takes one source, and 'sources' names several");
  if (case_is_compile(a_case) && !check_inside(preparation->sources, "a compile's source", error))
    return FALSE;
  g_auto(GStrv) read = a_case->files
                           ? file_list_match(CONST_STRV(files), CONST_STRV(a_case->files), error)
                           : g_strdupv(files);
  if (!read || !check_inside(read, "'files'", error))
    return FALSE;
  preparation->ready_made = all_but(read, CONST_STRV(preparation->sources));
  return TRUE;
}

static gboolean name_objects(Preparation *preparation, GError **error) {
  char **sources = preparation->sources;
  preparation->objects = g_new0(char *, g_strv_length(sources) + 1);
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; preparation->clang.path && sources[i]; i++) {
    preparation->objects[i] = case_object_name(sources[i]);
    if (!g_hash_table_add(taken, preparation->objects[i]))
      return FAIL(error, ERROR_INPUT, "two sources would both be compiled to %s",
                  preparation->objects[i]);
  }
  return TRUE;
}

static char **compile_command(const Preparation *preparation, guint index, const char *object) {
  g_auto(GStrv) argv = case_compile_argv(preparation->a_case, preparation->clang.path,
                                         preparation->sources[index], object);
  return filled(preparation, argv);
}

static char *objects_key(const Preparation *preparation) {
  g_autoptr(Key) key = key_new("input objects 1");
  key_add(key, "sources", preparation->entry->digest);
  key_add_stamp(key, "clang", preparation->clang.path);
  key_add_strv(key, "file", CONST_STRV(preparation->ready_made));
  for (guint i = 0; preparation->sources[i]; i++) {
    g_auto(GStrv) command = compile_command(preparation, i, preparation->objects[i]);
    key_add_strv(key, "argument", CONST_STRV(command));
    if (g_path_is_absolute(preparation->sources[i]))
      key_add_stamp(key, "source", preparation->sources[i]);
  }
  return key_finish(key);
}

static gboolean fill_objects(const Preparation *preparation, const char *from, GError **error) {
  CacheEntry *entry = preparation->entry;
  entry->workplace = g_strdup(from);
  for (guint i = 0; preparation->objects[i]; i++) {
    g_autofree char *object = g_build_filename(entry->part, preparation->objects[i], NULL);
    g_auto(GStrv) argv = compile_command(preparation, i, object);
    if (!parent_make(object, error) || !add_command(preparation, argv, error))
      return FALSE;
  }
  return file_list_copy(from, CONST_STRV(preparation->ready_made), entry->part, error);
}

gboolean preparation_open_objects(Preparation *preparation, InputCache *cache, GError **error) {
  if (!choose_files(preparation, error) || !name_objects(preparation, error))
    return FALSE;
  if (!preparation->clang.path)
    return TRUE;
  const char *from = preparation->entry->path;
  g_autofree char *key = objects_key(preparation);
  gboolean is_new;
  preparation->entry = input_cache_open(cache, preparation->a_case->workload, key, &is_new, error);
  return preparation->entry && (!is_new || fill_objects(preparation, from, error));
}
