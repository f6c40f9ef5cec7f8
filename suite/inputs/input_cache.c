#include "suite/inputs/input_cache.h"

#include "results/support/files.h"
#include "results/support/key.h"
#include "results/support/text.h"
#include "suite/inputs/file_list.h"
#include "suite/process/machine.h"
#include "suite/process/process.h"

#include <utime.h>

static void entry_free(CacheEntry *entry) {
  if (entry->part)
    path_remove(entry->part);
  g_free(entry->workload);
  g_free(entry->path);
  g_free(entry->part);
  g_ptr_array_unref(entry->commands);
  g_free(entry->workplace);
  g_strfreev(entry->files);
  g_free(entry->digest);
  g_free(entry);
}

InputCache *input_cache_new(Context *context, GError **error) {
  char *root = context_folder(context->cache, "inputs", error);
  if (!root)
    return NULL;
  InputCache *cache = g_new(InputCache, 1);
  *cache = (InputCache){.progress = context->progress,
                        .root = root,
                        .digests = g_build_filename(root, "digests", NULL),
                        .entries = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free)};
  return cache;
}

void input_cache_free(InputCache *cache) {
  if (!cache)
    return;
  g_ptr_array_unref(cache->entries);
  lock_release(cache->lock);
  g_free(cache->root);
  g_free(cache->digests);
  g_free(cache);
}

static gboolean take_stock(const InputCache *cache, CacheEntry *entry, GError **error) {
  g_clear_pointer(&entry->digest, g_free);
  g_strfreev(entry->files);
  entry->files = folder_files(entry->path, error);
  if (entry->files)
    entry->digest = file_list_digest(entry->path, CONST_STRV(entry->files), cache->digests, error);
  return entry->digest != NULL;
}

// The seal holds the digest that the entry had when it was made. Its time is that of the last use.
static char *seal_path(const CacheEntry *entry) {
  return g_strconcat(entry->path, ".seal", NULL);
}

static gboolean is_intact(const InputCache *cache, CacheEntry *entry) {
  g_autofree char *path = seal_path(entry);
  g_autofree char *seal = NULL;
  utime(path, NULL);
  return g_file_get_contents(path, &seal, NULL, NULL) && take_stock(cache, entry, NULL) &&
         g_str_equal(seal, entry->digest);
}

static gboolean keep(const InputCache *cache, CacheEntry *entry, GError **error) {
  g_autofree char *seal = seal_path(entry);
  path_remove(entry->path);
  if (!path_rename(entry->part, entry->path, error))
    return FALSE;
  g_clear_pointer(&entry->part, g_free);
  return take_stock(cache, entry, error) && file_put(seal, entry->digest, -1, 0666, error);
}

// With the lock held, every part is a killed run's.
static void sweep_parts(const InputCache *cache) {
  g_auto(GStrv) names = folder_list(cache->root);
  for (char **name = names; *name; name++) {
    g_autofree char *path = g_build_filename(cache->root, *name, NULL);
    if (key_is_in_name(*name, ".part"))
      path_remove(path);
  }
}

static gboolean take_lock(InputCache *cache, GError **error) {
  g_autofree char *path = g_build_filename(cache->root, "lock", NULL);
  cache->lock = lock_take(path, LOCK_MODE_TRY, NULL);
  if (!cache->lock) {
    progress_status(cache->progress, "Waiting for another ltowatch to prepare its inputs");
    cache->lock = lock_take(path, LOCK_MODE_WAIT, error);
  }
  if (cache->lock)
    sweep_parts(cache);
  return cache->lock != NULL;
}

static gboolean has_path(gconstpointer entry, gconstpointer path) {
  return g_str_equal(((const CacheEntry *)entry)->path, path);
}

CacheEntry *input_cache_open(InputCache *cache, const char *workload, const char *key,
                             gboolean *is_new, GError **error) {
  g_autofree char *path = g_strdup_printf("%s/%s-%s", cache->root, workload, key);
  *is_new = FALSE;
  guint index;
  if (g_ptr_array_find_with_equal_func(cache->entries, path, has_path, &index))
    return cache->entries->pdata[index];
  CacheEntry *entry = g_new(CacheEntry, 1);
  *entry = (CacheEntry){.workload = g_strdup(workload),
                        .path = g_steal_pointer(&path),
                        .commands = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
  g_ptr_array_add(cache->entries, entry);
  if (is_intact(cache, entry))
    return entry;
  if (!cache->lock && !take_lock(cache, error))
    return NULL;
  if (is_intact(cache, entry)) // made while we waited
    return entry;
  *is_new = TRUE;
  entry->part = g_strconcat(entry->path, ".part", NULL);
  return folder_make_fresh(entry->part, error) ? entry : NULL;
}

// The commands that run now, and the entry of each.
typedef struct {
  GPtrArray *processes;
  GPtrArray *entries;
  guint cores, done, total;
} Pool;

static gboolean is_complete(const Pool *pool, const CacheEntry *entry) {
  return entry->part && entry->commands->len == 0 && !g_ptr_array_find(pool->entries, entry, NULL);
}

static gboolean collect_one(const InputCache *cache, Pool *pool, GError **error) {
  const CacheEntry *oldest = pool->entries->pdata[0];
  progress_status(cache->progress, "Preparing %s, once (%u of %u commands done)", oldest->workload,
                  pool->done, pool->total);
  int ended = process_wait_any((Process **)pool->processes->pdata, pool->processes->len, -1);
  if (ended < 0)
    return TRUE;
  g_autoptr(Process) process = g_ptr_array_steal_index(pool->processes, (guint)ended);
  CacheEntry *entry = g_ptr_array_steal_index(pool->entries, (guint)ended);
  pool->done++;
  if (!process_check(process, error)) {
    g_prefix_error(error, "cannot prepare %s: ", entry->workload);
    return FALSE;
  }
  return !is_complete(pool, entry) || keep(cache, entry, error);
}

static gboolean start_commands(const InputCache *cache, Pool *pool, CacheEntry *entry,
                               GError **error) {
  while (entry->commands->len > 0) {
    while (pool->processes->len >= pool->cores)
      if (!collect_one(cache, pool, error))
        return FALSE;
    g_auto(GStrv) argv = g_ptr_array_steal_index(entry->commands, 0);
    Launch launch = {CONST_STRV(argv), entry->workplace ? entry->workplace : entry->part};
    Process *process = process_start(&launch, error);
    if (!process)
      return FALSE;
    g_ptr_array_add(pool->processes, process);
    g_ptr_array_add(pool->entries, entry);
  }
  return !is_complete(pool, entry) || keep(cache, entry, error);
}

gboolean input_cache_finish(InputCache *cache, GError **error) {
  g_autoptr(GPtrArray) processes = g_ptr_array_new_with_free_func((GDestroyNotify)process_free);
  g_autoptr(GPtrArray) entries = g_ptr_array_new();
  Pool pool = {processes, entries, machine_core_count()};
  for (guint i = 0; i < cache->entries->len; i++)
    pool.total += ((CacheEntry *)cache->entries->pdata[i])->commands->len;
  for (guint i = 0; i < cache->entries->len; i++)
    if (!start_commands(cache, &pool, cache->entries->pdata[i], error))
      return FALSE;
  while (processes->len > 0)
    if (!collect_one(cache, &pool, error))
      return FALSE;
  return TRUE;
}
