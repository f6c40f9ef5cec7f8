#include "bisect/origins.h"
#include "suite/explain/explain.h"
#include "suite/explain/ranking.h"
#include "suite/source/source.h"

#include <math.h>

static void add_symbol(GPtrArray *sources, const char *path, const Cost *symbol) {
  Cost *source = NULL;
  for (guint i = 0; i < sources->len && !source; i++)
    if (g_str_equal(((Cost *)sources->pdata[i])->name, path))
      source = sources->pdata[i];
  if (!source) {
    source = cost_new(path, NULL);
    source->seconds = source->old_seconds = source->delta_seconds = 0;
    g_ptr_array_add(sources, source);
  }
  source->seconds += symbol->seconds;
  source->old_seconds += symbol->old_seconds;
  source->delta_seconds += symbol->delta_seconds;
  source->is_clear |= symbol->is_clear;
}

gboolean explain_add_sources(Context *context, const Toolchain *toolchain, Explanation *explanation,
                             GError **error) {
  const GPtrArray *symbols = explanation->costs[COSTS_SYMBOLS];
  GPtrArray *sources = explanation->costs[COSTS_SOURCES];
  if (!toolchain->revision || !toolchain->reads_path || symbols->len == 0 || sources->len > 0)
    return TRUE;
  g_autofree Origin *origins = g_new0(Origin, symbols->len);
  for (guint i = 0; i < symbols->len; i++)
    origins[i].name = ((Cost *)symbols->pdata[i])->name;
  g_autoptr(Reads) reads = reads_new();
  History *history = source_history(context, error);
  if (!history || !reads_load(reads, toolchain->reads_path, error) ||
      !origins_find(history, toolchain->revision, reads, origins, symbols->len, error))
    return FALSE;
  for (guint i = 0; i < symbols->len; i++)
    if (origins[i].path)
      add_symbol(sources, origins[i].path, symbols->pdata[i]);
  ranking_sort(sources);
  return TRUE;
}
