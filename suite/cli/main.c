#include "results/support/error.h"
#include "results/support/text.h"
#include "suite/cli/arguments.h"
#include "suite/cli/commands.h"
#include "suite/cli/help.h"

#include <errno.h>
#include <stdio.h>

static const Command *find_command(const char *name, GError **error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (const Command *const *command = all_commands; *command; command++) {
    if (g_str_equal((*command)->name, name))
      return *command;
    g_ptr_array_add(names, (gpointer)(*command)->name);
  }
  if (*name == '-')
    return FAIL_NULL(error, ERROR_INPUT, "the command comes first: ltowatch COMMAND %s ...", name);
  g_autofree char *hint = text_suggest(name, CONST_STRV(names->pdata));
  return FAIL_NULL(error, ERROR_INPUT, "unknown command '%s'%s; see ltowatch --help", name, hint);
}

static gboolean asks_for_help(char **argv) {
  for (; *argv && !g_str_equal(*argv, "--"); argv++)
    if (g_strv_contains(STRV("--help", "-h"), *argv))
      return TRUE;
  return FALSE;
}

static gboolean print_about(const char *word) {
  if (g_strv_contains(STRV("--help", "-h", "help"), word))
    help_print_overview();
  else if (g_str_equal(word, "--version"))
    puts("ltowatch " LTOWATCH_VERSION);
  else if (g_str_equal(word, "--man-page"))
    help_print_man_page();
  else if (g_str_equal(word, "--bash-completion"))
    help_print_completion();
  else
    return FALSE;
  return TRUE;
}

static Status dispatch(char **argv, GError **error) {
  if (!*argv) {
    help_print_overview();
    return STATUS_ERROR;
  }
  if (g_str_equal(*argv, "help") && argv[1] && *argv[1] != '-')
    return dispatch((char *[]){argv[1], (char *)"--help", NULL}, error);
  if (print_about(*argv))
    return STATUS_DONE;
  const Command *command = find_command(*argv, error);
  if (!command)
    return STATUS_ERROR;
  if (command->summary && asks_for_help(argv)) {
    help_print_command(command);
    return STATUS_DONE;
  }
  g_autofree const OptionGroup **groups = commands_option_groups();
  g_auto(Context) context = {.settings = settings_new(groups), .progress = progress_new()};
  if (!arguments_read(command, argv, &context, error))
    return STATUS_ERROR;
  return command->run(&context, error);
}

static void print_error(const char *message) {
  g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
  for (char **line = lines; *line; line++) {
    g_autofree char *safe = text_printable(*line);
    fprintf(stderr, "%s%s\n", line == lines ? "ltowatch: " : "  ", safe);
  }
}

// The locale stays "C": figures are read and written with a point, wherever we run.
int main(G_GNUC_UNUSED int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  Status status = dispatch(argv + 1, &error);
  if ((fflush(stdout) != 0 || ferror(stdout)) && !error) {
    error_set(&error, ERROR_FAILED, "cannot write the output: %s", g_strerror(errno));
    status = STATUS_ERROR;
  }
  if (error)
    print_error(error->message);
  return (int)status;
}
