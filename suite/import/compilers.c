#include "suite/import/compilers.h"

#include "corpora/import/unit.h"
#include "results/support/text.h"
#include "suite/inputs/frozen_clang.h"
#include "suite/process/process.h"

static void clang_clear(gpointer clang) {
  g_free(((FrozenClang *)clang)->path);
}

// Oldest first; with --clang, that one alone.
static GArray *clangs_find(Context *context, GError **error) {
  g_autoptr(GArray) clangs = g_array_new(FALSE, TRUE, sizeof(FrozenClang));
  g_array_set_clear_func(clangs, clang_clear);
  for (guint least = 0;;) {
    FrozenClang clang = {0};
    if (!frozen_clang_find(context, least, &clang, least ? NULL : error)) {
      clang_clear(&clang);
      return least ? g_steal_pointer(&clangs) : NULL;
    }
    g_array_append_val(clangs, clang);
    least = clang.major + 1;
  }
}

char *compilers_complaints(const char *const *argv, const char *directory, GError **error) {
  g_autoptr(Process) process = process_start(&(Launch){argv, directory}, error);
  if (!process)
    return NULL;
  process_wait(process);
  return process_stderr(process);
}

static char *ask_about_flags(const GPtrArray *units, const char *clang, GError **error) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, clang, "-###", NULL);
  for (guint i = 0; i < units->len; i++)
    for (char **flag = (char **)((Unit *)units->pdata[i])->flags->compile->pdata; *flag; flag++)
      if (g_hash_table_add(seen, *flag))
        g_strv_builder_add(builder, *flag);
  g_auto(GStrv) argv = g_strv_builder_end(builder);
  return compilers_complaints(CONST_STRV(argv), NULL, error);
}

// A database is often written for gcc.
static gboolean remove_foreign_flags(const GPtrArray *units, const char *newest_clang,
                                     Removals *removals, GError **error) {
  g_autofree char *complaints = ask_about_flags(units, newest_clang, error);
  for (guint i = 0; complaints && i < units->len; i++) {
    GPtrArray *flags = ((Unit *)units->pdata[i])->flags->compile;
    for (guint j = flags->len; j-- > 0;) {
      const char *flag = flags->pdata[j];
      g_autofree char *plain = g_strdup_printf("unknown argument: '%s'", flag);
      g_autofree char *hinted = g_strdup_printf("unknown argument '%s'", flag);
      if (strstr(complaints, plain) || strstr(complaints, hinted)) {
        removals_add(removals, flag, "clang does not know it");
        g_ptr_array_remove_index(flags, j);
      }
    }
  }
  return complaints != NULL;
}

static gboolean learn_triple(Draft *draft, const Unit *unit, const char *clang, GError **error) {
  if (draft->triple)
    return TRUE;
  g_auto(GStrv) argv =
      strv_concat(STRV(clang, "-dumpmachine"), CONST_STRV(unit->flags->compile->pdata));
  draft->triple = process_run(&(Launch){CONST_STRV(argv)}, error);
  return draft->triple && g_strstrip(draft->triple);
}

static gboolean run_all(const Import *import, const GPtrArray *units, const char *clang,
                        gboolean preprocesses, GError **error) {
  const Draft *draft = import->draft;
  g_autoptr(GPtrArray) commands = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
  g_autofree Launch *launches = g_new0(Launch, units->len);
  for (guint i = 0; i < units->len; i++) {
    const Unit *unit = units->pdata[i];
    if (preprocesses && !unit->language->is_raw)
      continue;
    g_auto(GStrv) command =
        (preprocesses ? unit_preprocess_argv : unit_check_argv)(unit, draft, clang);
    // Headers may be anywhere.
    char **argv =
        import_confine_command(import, CONST_STRV(command), STRV(preprocesses ? "/" : NULL), error);
    if (!argv)
      return FALSE;
    launches[commands->len] =
        (Launch){CONST_STRV(argv), preprocesses ? unit->directory : draft->folder};
    g_ptr_array_add(commands, argv);
  }
  return process_do_all(launches, commands->len, error);
}

gboolean compilers_take(const Import *import, const GPtrArray *units, GError **error) {
  Draft *draft = import->draft;
  g_autoptr(GArray) clangs = clangs_find(import->context, error);
  const FrozenClang *newest = clangs ? &g_array_index(clangs, FrozenClang, clangs->len - 1) : NULL;
  if (!newest || !remove_foreign_flags(units, newest->path, draft->removals, error))
    return FALSE;
  for (guint i = 0; i < units->len; i++)
    if (!unit_stage(units->pdata[i], draft, error))
      return FALSE;
  if (!learn_triple(draft, units->pdata[0], newest->path, error))
    return FALSE;
  draft->sources = units->len;
  for (const FrozenClang *clang = (FrozenClang *)clangs->data; clang <= newest; clang++) {
    if (clang < newest && clang->major < draft->min_clang)
      continue;
    progress_status(import->context->progress, "Reading the sources with clang %u", clang->major);
    GError **last_error = clang == newest ? error : NULL;
    if (run_all(import, units, clang->path, TRUE, last_error) &&
        run_all(import, units, clang->path, FALSE, last_error)) {
      draft->min_clang = clang->major;
      return TRUE;
    }
  }
  return FALSE;
}
