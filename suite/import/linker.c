#include "suite/import/linker.h"

#include "corpora/import/build_command.h"
#include "corpora/import/clang_flags.h"
#include "corpora/import/reproduce.h"
#include "corpora/import/response.h"
#include "results/support/error.h"
#include "results/support/text.h"
#include "suite/import/compilers.h"
#include "suite/inputs/frozen_clang.h"
#include "suite/process/process.h"
#include "suite/toolchain/release.h"

#include <string.h>

// The newest reads the most options and bitcode.
static char *newest_lld(GError **error) {
  g_auto(GStrv) paths = release_programs("ld.lld");
  return *paths ? g_strdup(paths[g_strv_length(paths) - 1])
                : process_find_tool("ld.lld", "lld", error);
}

// A link line can be longer than a command line may be. Returns the word `@FILE`.
static char *response_word(const Import *import, const char *const *words, GError **error) {
  g_autofree char *text = response_join(words);
  g_autofree char *word = g_strconcat("@", import->scratch, "/words.rsp", NULL);
  return g_file_set_contents(word + 1, text, -1, error) ? g_steal_pointer(&word) : NULL;
}

// The link is the last line of quoted words. A long one comes without the program's name.
static char **job_words(const char *printed, GError **error) {
  g_auto(GStrv) lines = g_strsplit(printed, "\n", -1);
  const char *job = NULL;
  for (char **line = lines; *line; line++)
    if (*g_strchug(*line) == '"')
      job = *line;
    else if (strstr(*line, "error: ") && !strstr(*line, "unknown argument"))
      return FAIL_NULL(error, ERROR_INPUT, "clang refuses the link line: %s", *line);
  if (!job)
    return FAIL_NULL(error, ERROR_INPUT, "clang sees no link in the link line:\n%s",
                     text_last_lines(printed, 3));
  g_auto(GStrv) words = response_split(job, strlen(job), QUOTING_GNU, error);
  return words ? g_strdupv(words + (*words && g_str_has_suffix(*words, "/ld.lld"))) : NULL;
}

static char **driver_arguments(const Import *import, const char *const *command, GError **error) {
  const char *program = **command == '-' || g_str_has_suffix(*command, ".o") ? "" : *command++;
  g_auto(GStrv) given = strv_concat(command, import->request->flags);
  g_autoptr(ClangFlags) flags =
      clang_flags_parse(CONST_STRV(given), import->draft->removals, error);
  if (!flags)
    return NULL;
  g_autofree char *named = program_target(program);
  const char *target = flags->target ? flags->target : named;
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  if (target)
    g_strv_builder_add_many(builder, "-target", target, NULL);
  if (program_is_cxx(program))
    g_strv_builder_add(builder, "--driver-mode=g++");
  const GPtrArray *parts[] = {flags->link, flags->preprocess, flags->reads, flags->compile};
  for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
    g_strv_builder_addv(builder, (const char **)parts[i]->pdata);
  return g_strv_builder_end(builder);
}

static char **ask_driver(const Import *import, const char *const *command, const char *directory,
                         GError **error) {
  g_auto(GStrv) arguments = driver_arguments(import, command, error);
  g_autofree char *response =
      arguments ? response_word(import, CONST_STRV(arguments), error) : NULL;
  g_autofree char *lld = response ? newest_lld(error) : NULL;
  FrozenClang clang = {0};
  gboolean has_clang = lld && frozen_clang_find(import->context, 0, &clang, error);
  g_autofree char *path = clang.path;
  if (!has_clang)
    return NULL;
  g_autofree char *with_lld = g_strconcat("--ld-path=", lld, NULL);
  g_autofree char *printed =
      compilers_complaints(STRV(path, "-###", "-flto", with_lld, response), directory, error);
  return printed ? job_words(printed, error) : NULL;
}

char **linker_words(const Import *import, const char *const *command, const char *directory,
                    GError **error) {
  if (g_regex_match_simple("(^|[/-])(ld(\\.(lld|bfd|gold))?|lld|mold)(-[0-9]+)?$", *command,
                           G_REGEX_RAW, 0) &&
      **command != '-')
    return g_strdupv((char **)command + 1);
  g_auto(GStrv) words = ask_driver(import, command, directory, error);
  return words ? response_expand(CONST_STRV(words), directory, FALSE, error) : NULL;
}

// lld records each file as it reads it. Our objects are not made yet, so it is told to stop before
// it would miss their symbols, and may find that it has nothing to link at all.
static gboolean record_link(const Import *import, const char *lld, const char *response,
                            const char *directory, const char *tar, GError **error) {
  g_autofree char *reproduce = g_strconcat("--reproduce=", tar, NULL);
  g_autofree char *output = g_strconcat(tar, ".out", NULL);
  g_auto(GStrv) argv = import_confine_command(
      import,
      STRV(lld, response, reproduce, "--plugin-opt=emit-llvm", "--noinhibit-exec", "-o", output),
      STRV("/"), error);
  g_autoptr(Process) process =
      argv ? process_start(&(Launch){CONST_STRV(argv), directory}, error) : NULL;
  if (!process)
    return FALSE;
  gboolean has_failed = process_wait(process)->wait_status != 0;
  g_autofree char *said = process_stderr(process);
  return !has_failed || strstr(said, "error: no input files") ||
         strstr(said, "error: target emulation unknown") ||
         FAIL(error, ERROR_INPUT, "its link, run in %s, fails:\n%s", directory,
              text_last_lines(g_strchomp(said), 10));
}

gboolean linker_collect(const Import *import, const GPtrArray *line, const char *directory,
                        GError **error) {
  g_auto(GStrv) words = link_line_words(line, FALSE);
  g_autofree char *response = response_word(import, CONST_STRV(words), error);
  g_autofree char *lld = response ? newest_lld(error) : NULL;
  g_autofree char *place = lld ? context_folder(import->scratch, "link", error) : NULL;
  if (!place)
    return FALSE;
  g_autofree char *tar = g_build_filename(place, "files.tar", NULL);
  g_autofree char *folder = record_link(import, lld, response, directory, tar, error)
                                ? reproduce_unwrap(tar, place, error)
                                : NULL;
  return folder && reproduce_take_root(import->draft, folder, error);
}
