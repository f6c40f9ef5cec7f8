#include "corpora/import/removals.h"

#include "results/support/text.h"

#include <string.h>

static void removal_free(gpointer data) {
  Removal *removal = data;
  g_free(removal->option);
  g_free(removal->reason);
  g_free(removal);
}

Removals *removals_new(void) {
  Removals *removals = g_new(Removals, 1);
  removals->list = g_ptr_array_new_with_free_func(removal_free);
  removals->seen = g_hash_table_new(g_str_hash, g_str_equal);
  return removals;
}

void removals_free(Removals *removals) {
  if (!removals)
    return;
  g_hash_table_unref(removals->seen);
  g_ptr_array_unref(removals->list);
  g_free(removals);
}

void removals_add(Removals *removals, const char *option, const char *reason) {
  g_autofree char *shown = text_printable(option);
  if (g_hash_table_contains(removals->seen, shown))
    return;
  Removal *removal = g_new(Removal, 1);
  *removal = (Removal){g_steal_pointer(&shown), g_strdup(reason)};
  g_hash_table_add(removals->seen, removal->option);
  g_ptr_array_add(removals->list, removal);
}

gboolean value_is_plain(const char *value) {
  return !value[strspn(value, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-.:=_")] &&
         !strstr(value, "..");
}

static gboolean has_any(const char *const *parts, const char *const *wanted) {
  for (; *parts; parts++)
    if (g_strv_contains(wanted, *parts))
      return TRUE;
  return FALSE;
}

// LLVM has thousands of these, and new ones every week, so those that would spoil a measurement are
// recognized by the words in their names.
const char *llvm_option_fault(const char *option) {
  g_auto(GStrv) halves = g_strsplit(option, "=", 2);
  if (*option != '-')
    return REASON_UNKNOWN;
  const char *name = halves[0] + strspn(halves[0], "-");
  g_auto(GStrv) words = g_strsplit_set(name, "-_", -1);
  if (g_str_equal(name, "load"))
    return REASON_RUNS;
  if (g_str_equal(name, "threads"))
    return REASON_THREADS;
  if (g_strv_contains(STRV("debug", "version"), name) || g_str_has_prefix(name, "debug-only") ||
      g_str_has_prefix(name, "debug-pass") || g_str_has_prefix(name, "time-") ||
      has_any(CONST_STRV(words),
              STRV("print", "dump", "dot", "view", "stats", "remarks", "track", "help")))
    return REASON_TRACE;
  return strchr(option, '/') ? REASON_PATH : *name ? NULL : REASON_UNKNOWN;
}
