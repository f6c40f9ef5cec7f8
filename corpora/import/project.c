#include "corpora/import/project.h"

#include "corpora/case.h"
#include "corpora/import/build_command.h"
#include "corpora/import/response.h"
#include "results/support/error.h"
#include "results/support/text.h"
#include "results/support/typed.h"

typedef struct {
  const Project *project;
  GPtrArray *line;
  GHashTable *units;  // by CompileCommand, since a library may be named twice
  GPtrArray *folders; // of -L
  guint64 states;     // a stack of WHOLE_ARCHIVE and STATIC_ONLY bits, for --push-state
} Substitution;

enum { WHOLE_ARCHIVE = 1, STATIC_ONLY = 2, STATE_BITS = 2 };

static ClangFlags *command_flags(const Project *project, const CompileCommand *command,
                                 gboolean *is_cxx_driver, GError **error) {
  g_auto(GStrv) typed = typed_words(command->command, error);
  g_auto(GStrv) trimmed = typed ? command_trim(CONST_STRV(typed)) : NULL;
  if (!trimmed || !*trimmed)
    return trimmed ? FAIL_NULL(error, ERROR_INPUT, "its command is empty") : NULL;
  g_auto(GStrv) expanded =
      response_expand(CONST_STRV(trimmed + 1), command->directory, FALSE, error);
  if (!expanded)
    return NULL;
  g_auto(GStrv) words = strv_concat(CONST_STRV(expanded), project->extra_flags);
  ClangFlags *flags = clang_flags_parse(CONST_STRV(words), project->draft->removals, error);
  if (flags && !flags->target)
    flags->target = program_target(trimmed[0]);
  *is_cxx_driver = program_is_cxx(trimmed[0]);
  return flags;
}

// Leaves `*unit` NULL for a source that clang makes no bitcode of, such as assembly.
static gboolean unit_find(Substitution *work, const CompileCommand *command, Unit **unit,
                          GError **error) {
  if ((*unit = g_hash_table_lookup(work->units, command)))
    return TRUE;
  gboolean is_cxx_driver;
  g_autoptr(ClangFlags) flags = command_flags(work->project, command, &is_cxx_driver, error);
  if (!flags) {
    g_prefix_error(error, "%s: ", command->source);
    return FALSE;
  }
  const Language *language = language_of(command->source, flags->language, is_cxx_driver);
  if (!language || language->is_ir)
    return TRUE;
  g_autofree char *name = g_path_get_basename(command->source);
  g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-.", '_');
  g_autofree char *stem = g_strdup_printf("src/%u-%.100s", work->project->units->len + 1, name);
  *unit = unit_new(g_steal_pointer(&flags), language, command->directory, command->source, stem);
  g_ptr_array_add(work->project->units, *unit);
  g_hash_table_insert(work->units, (gpointer)command, *unit);
  return TRUE;
}

static gboolean add_object(Substitution *work, const CompileCommand *command, GError **error) {
  Unit *unit;
  if (!unit_find(work, command, &unit, error))
    return FALSE;
  g_autofree char *object = unit ? case_object_name(unit->name) : g_strdup(command->object);
  LinkArgument *argument = link_argument_new(NULL, object);
  argument->is_ours = unit != NULL;
  g_ptr_array_add(work->line, argument);
  return TRUE;
}

static gboolean add_library(Substitution *work, const GPtrArray *members, GError **error) {
  gboolean is_lazy = !(work->states & WHOLE_ARCHIVE);
  if (is_lazy)
    g_ptr_array_add(work->line, link_argument_new("start-lib", NULL));
  for (guint i = 0; i < members->len; i++)
    if (!add_object(work, members->pdata[i], error))
      return FALSE;
  if (is_lazy)
    g_ptr_array_add(work->line, link_argument_new("end-lib", NULL));
  return TRUE;
}

// As lld does, for the value of -l.
static char *library_search(const Substitution *work, const char *name) {
  static const char *const extensions[] = {".so", ".a"};
  for (guint i = 0; i < work->folders->len; i++)
    for (guint j = work->states & STATIC_ONLY ? 1 : 0; j < G_N_ELEMENTS(extensions); j++) {
      g_autofree char *file =
          *name == ':' ? g_strdup(name + 1) : g_strconcat("lib", name, extensions[j], NULL);
      g_autofree char *path = g_build_filename(work->folders->pdata[i], file, NULL);
      if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    }
  return NULL;
}

static void follow_state(Substitution *work, const char *name) {
  if (g_str_equal(name, "whole-archive"))
    work->states |= WHOLE_ARCHIVE;
  else if (g_str_equal(name, "no-whole-archive"))
    work->states &= ~(guint64)WHOLE_ARCHIVE;
  else if (g_strv_contains(STRV("Bstatic", "static", "dn", "non_shared"), name))
    work->states |= STATIC_ONLY;
  else if (g_strv_contains(STRV("Bdynamic", "dy", "call_shared"), name))
    work->states &= ~(guint64)STATIC_ONLY;
  else if (g_str_equal(name, "push-state"))
    work->states = work->states << STATE_BITS | (work->states & (WHOLE_ARCHIVE | STATIC_ONLY));
  else if (g_str_equal(name, "pop-state"))
    work->states >>= STATE_BITS;
}

// Takes the argument out of `*slot` if it stays.
static gboolean substitute(Substitution *work, gpointer *slot, GError **error) {
  const LinkArgument *argument = *slot;
  const CompileCommands *commands = work->project->commands;
  g_autofree char *path =
      !argument->name ? g_canonicalize_filename(argument->value, work->project->directory)
      : link_argument_is(argument, "library") ? library_search(work, argument->value)
                                              : NULL;
  const CompileCommand *command = path ? compile_commands_find(commands, path) : NULL;
  if (command)
    return add_object(work, command, error);
  g_autoptr(GPtrArray) members = path ? compile_commands_of_library(commands, path) : NULL;
  if (members)
    return add_library(work, members, error);
  if (path && g_str_has_prefix(path, work->project->directory) &&
      (g_str_has_suffix(path, ".o") || g_str_has_suffix(path, ".a")))
    g_ptr_array_add(work->project->draft->as_built, text_printable(path));
  if (argument->name)
    follow_state(work, argument->name);
  // Groups mean nothing to lld, and --start-lib may not stand in one.
  if (!link_argument_is(argument, "start-group") && !link_argument_is(argument, "end-group"))
    g_ptr_array_add(work->line, g_steal_pointer(slot));
  return TRUE;
}

GPtrArray *project_substitute(const Project *project, GPtrArray *line, GError **error) {
  g_autoptr(GPtrArray) result = link_line_new();
  g_autoptr(GHashTable) units = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < line->len; i++) {
    const LinkArgument *argument = line->pdata[i];
    if (link_argument_is(argument, "library-path"))
      g_ptr_array_add(folders, g_canonicalize_filename(argument->value, project->directory));
  }
  Substitution work = {project, result, units, folders};
  for (guint i = 0; i < line->len; i++)
    if (!substitute(&work, &line->pdata[i], error))
      return NULL;
  g_ptr_array_set_size(line, 0);
  if (project->units->len == 0)
    return FAIL_NULL(error, ERROR_INPUT,
                     "none of its commands makes an object of the link line, read from %s: build "
                     "the project first, or give --link-directory",
                     project->directory);
  return g_steal_pointer(&result);
}
