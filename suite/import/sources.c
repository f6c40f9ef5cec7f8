#include "suite/import/sources.h"

#include "corpora/case.h"
#include "corpora/import/build_command.h"
#include "corpora/import/project.h"
#include "corpora/import/response.h"
#include "results/support/error.h"
#include "results/support/text.h"
#include "suite/import/compilers.h"
#include "suite/import/linker.h"
#include "suite/process/sandbox.h"

#include <stdlib.h>

char **import_confine_command(const Import *import, const char *const *argv,
                              const char *const *readable_paths, GError **error) {
  return settings_flag(import->context->settings, "no-sandbox")
             ? g_strdupv((char **)argv)
             : sandbox_wrap_command(argv, import->scratch, readable_paths, error);
}

static GPtrArray *units_new(void) {
  return g_ptr_array_new_with_free_func((GDestroyNotify)unit_free);
}

// An option's words and those after `--` are one list, with response files read from `directory`.
static char **given_words(const char *const *option, const char *const *command,
                          const char *directory, GError **error) {
  g_auto(GStrv) words = strv_concat(option, command);
  return response_expand(CONST_STRV(words), directory, FALSE, error);
}

static gboolean is_bitcode(const char *path) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
  return file &&
         bitcode_has_magic(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
}

// The flags may be a whole pasted command, whose compiler and inputs are passed over.
static Unit *file_unit(const Import *import, const char *path, const char *directory,
                       GError **error) {
  const ImportRequest *request = import->request;
  g_auto(GStrv) typed = given_words(request->flags, request->command, directory, error);
  if (!typed)
    return NULL;
  g_auto(GStrv) words = *typed ? command_trim(CONST_STRV(typed)) : g_strdupv((char **)STRV("-O2"));
  g_autoptr(ClangFlags) flags =
      clang_flags_parse(CONST_STRV(words), import->draft->removals, error);
  if (!flags)
    return NULL;
  const char *program = *words && **words != '-' ? *words : "";
  flags->target = flags->target ? flags->target : program_target(program);
  const Language *language =
      language_of(is_bitcode(path) ? ".bc" : path, flags->language, program_is_cxx(program));
  if (!language)
    return FAIL_NULL(error, ERROR_INPUT,
                     "it is not a tar from ld.lld --reproduce, bitcode, a .ll, .i, .ii, .c or "
                     ".cpp file, or a compile_commands.json");
  return unit_new(g_steal_pointer(&flags), language, directory, path, "input");
}

static gboolean is_elf(const char *triple) {
  return !g_regex_match_simple("apple|darwin|windows|mingw|wasm|aix|nvptx", triple, G_REGEX_RAW, 0);
}

// By default the link is -r, which keeps every function and asks for no other file.
static gboolean link_file(const Import *import, const char *object, const char *directory,
                          GError **error) {
  const char *const *given = import->request->link;
  g_auto(GStrv) words = response_expand(*given ? given : STRV("-r"), directory, FALSE, error);
  g_autoptr(GPtrArray) line =
      words ? link_line_parse(CONST_STRV(words), import->draft->removals, error) : NULL;
  if (!line)
    return FALSE;
  LinkArgument *input = link_argument_new(NULL, object);
  input->is_ours = TRUE;
  g_ptr_array_insert(line, 0, input);
  return (!*given || linker_collect(import, line, directory, error)) &&
         draft_set_link(import->draft, line, directory, error);
}

gboolean import_file(const Import *import, const char *path, GError **error) {
  Draft *draft = import->draft;
  g_autofree char *directory = realpath(".", NULL);
  g_autoptr(GPtrArray) units = units_new();
  Unit *unit = file_unit(import, path, directory ? directory : "/", error);
  if (!unit)
    return FALSE;
  g_ptr_array_add(units, unit);
  draft->triple = g_strdup(unit->flags->target);
  // Bitcode is linked as it came: compiling it again would run the pre-link passes twice.
  gboolean is_ready = g_str_equal(unit->language->extension, ".bc");
  if (!(is_ready ? unit_stage(unit, draft, error) : compilers_take(import, units, error)))
    return FALSE;
  if (is_elf(draft->triple)) {
    g_autofree char *object = is_ready ? g_strdup(unit->name) : case_object_name(unit->name);
    if (!link_file(import, object, unit->directory, error))
      return FALSE;
    draft_add_link_cases(draft, is_ready ? NULL : unit->name);
  }
  draft_add_compile_case(draft, unit->name, unit_needs_lto(unit));
  return TRUE;
}

static char *link_directory(const ImportRequest *request, GError **error) {
  g_autofree char *beside = g_path_get_dirname(request->file);
  const char *folder = request->link_directory ? request->link_directory : beside;
  char *real = realpath(folder, NULL);
  return real ? real : FAIL_NULL(error, ERROR_INPUT, "there is no folder %s", folder);
}

static char **link_command(const ImportRequest *request, const char *directory, GError **error) {
  g_auto(GStrv) typed = given_words(request->link, request->command, directory, error);
  g_auto(GStrv) words = typed ? command_trim(CONST_STRV(typed)) : NULL;
  if (words && !*words)
    return FAIL_NULL(error, ERROR_INPUT,
                     "it holds no link: add the link line, as in --link 'clang++ a.o b.o -o app'");
  return g_steal_pointer(&words);
}

static const char *source_globs(const GPtrArray *units) {
  gboolean has_c = FALSE, has_cxx = FALSE;
  for (guint i = 0; i < units->len; i++)
    *(g_str_has_suffix(((Unit *)units->pdata[i])->name, ".i") ? &has_c : &has_cxx) = TRUE;
  return has_c && has_cxx ? "src/*.i src/*.ii" : has_c ? "src/*.i" : "src/*.ii";
}

static gboolean check_one_target(const GPtrArray *units, GError **error) {
  const Unit *first = units->pdata[0];
  for (guint i = 1; i < units->len; i++) {
    const Unit *unit = units->pdata[i];
    if (g_strcmp0(unit->flags->target, first->flags->target) != 0)
      return FAIL(error, ERROR_INPUT,
                  "%s and %s are compiled for different targets: name one with --flags --target=",
                  first->source, unit->source);
  }
  return TRUE;
}

// Fills `units`, and returns the line that links their objects.
static GPtrArray *project_line(const Import *import, const char *path, const char *directory,
                               GPtrArray *units, GError **error) {
  g_autoptr(CompileCommands) commands = compile_commands_read(path, error);
  g_auto(GStrv) command = commands ? link_command(import->request, directory, error) : NULL;
  if (!command)
    return NULL;
  g_auto(GStrv) words = linker_words(import, CONST_STRV(command), directory, error);
  g_autoptr(GPtrArray) line =
      words ? link_line_parse(CONST_STRV(words), import->draft->removals, error) : NULL;
  Project project = {commands, directory, import->request->flags, import->draft, units};
  return line ? project_substitute(&project, line, error) : NULL;
}

gboolean import_project(const Import *import, const char *path, GError **error) {
  Draft *draft = import->draft;
  g_autofree char *directory = link_directory(import->request, error);
  g_autoptr(GPtrArray) units = units_new();
  g_autoptr(GPtrArray) line =
      directory ? project_line(import, path, directory, units, error) : NULL;
  if (!line || !check_one_target(units, error))
    return FALSE;
  draft->triple = g_strdup(((Unit *)units->pdata[0])->flags->target);
  if (!linker_collect(import, line, directory, error) || !compilers_take(import, units, error) ||
      !draft_set_link(draft, line, directory, error))
    return FALSE;
  draft_add_link_cases(draft, source_globs(units));
  return TRUE;
}
