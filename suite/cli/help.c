#include "suite/cli/help.h"

#include "suite/cli/commands.h"
#include "suite/settings/shared_options.h"

#include <stdio.h>

enum { WIDTH = 80, HELP_COLUMN = 26 };

static const char tagline[] = "compile-time regression suite and bisector for LLVM";
static const char terms[] =
    "A toolchain is an installed release (llvm-15), a folder with bin/, a revision of\n"
    "--repo, a name from the config's [pins], or WORKTREE.\n"
    "A case is WORKLOAD/MODE: see `ltowatch list`.\n"
    "Exit status: 0 done, 1 a regression, 2 could not do the job, 3 no answer.\n";

static char *option_flag(const Option *option) {
  g_autofree char *letter =
      option->letter ? g_strdup_printf("-%c, ", option->letter) : g_strdup("");
  return g_strconcat(letter, "--", option->name, option->argument ? " " : NULL, option->argument,
                     NULL);
}

static char *option_help(const Option *option) {
  return option->fallback ? g_strdup_printf("%s (default: %s)", option->help, option->fallback)
                          : g_strdup(option->help);
}

static char **usage_lines(const Command *command) {
  char **lines = g_strsplit(*command->usage ? command->usage : " ", "\n", -1);
  for (char **line = lines; *line; line++) {
    g_autofree char *form = *line;
    *line = g_strchomp(g_strdup_printf("ltowatch %s %s", command->name, form));
  }
  return lines;
}

void help_print_overview(void) {
  printf("ltowatch: %s\n\nusage: ltowatch COMMAND [OPTION...]\n\n", tagline);
  for (const Command *const *command = all_commands; *command; command++)
    if ((*command)->summary)
      printf("  %-9s %s\n", (*command)->name, (*command)->summary);
  printf("\n%s`ltowatch COMMAND --help` lists a command's options.\n", terms);
}

// Prints from column `indent`, where the cursor is, and breaks lines between words.
static void print_wrapped(const char *text, int indent) {
  g_auto(GStrv) words = g_strsplit_set(text, " \n", -1);
  size_t column = indent;
  for (char **word = words; *word; word++) {
    if (word > words && column + 1 + strlen(*word) > WIDTH)
      column = printf("\n%*s", indent, "") - 1;
    else if (word > words)
      column += printf(" ");
    column += printf("%s", *word);
  }
  putchar('\n');
}

void help_print_command(const Command *command) {
  g_auto(GStrv) lines = usage_lines(command);
  for (char **line = lines; *line; line++)
    printf("%s %s\n", line == lines ? "usage:" : "      ", *line);
  putchar('\n');
  print_wrapped(command->details ? command->details : command->summary, 0);
  putchar('\n');
  g_autoptr(GPtrArray) options = command_options(command);
  for (guint i = 0; i < options->len; i++) {
    g_autofree char *flag = option_flag(options->pdata[i]);
    g_autofree char *help = option_help(options->pdata[i]);
    if (options->pdata[i] == shared_options.options)
      printf("%sOptions of every command:\n", i > 0 ? "\n" : "");
    if (printf("  %-*s", HELP_COLUMN - 3, flag) >= HELP_COLUMN)
      printf("\n%*s", HELP_COLUMN - 1, "");
    putchar(' ');
    print_wrapped(help, HELP_COLUMN);
  }
}

static void print_roff(const char *before, const char *text) {
  g_autoptr(GString) escaped = g_string_new(text);
  g_string_replace(escaped, "\\", "\\e", 0);
  g_string_replace(escaped, "-", "\\-", 0);
  g_string_replace(escaped, "\n", "\n\\&", 0);
  printf("%s\\&%s\n", before, escaped->str);
}

static void print_roff_options(const OptionGroup *group, gboolean as_flags) {
  for (const Option *option = group->options; option->name; option++) {
    g_autofree char *flag =
        as_flags ? option_flag(option) : g_strconcat(option->name, " = ", option->argument, NULL);
    g_autofree char *help = option_help(option);
    print_roff(".TP\n.B ", flag);
    print_roff("", help);
  }
}

void help_print_man_page(void) {
  printf(".TH LTOWATCH 1 \"\" \"ltowatch %s\"\n.SH NAME\nltowatch \\- %s\n", LTOWATCH_VERSION,
         tagline);
  print_roff(".SH SYNOPSIS\n", "ltowatch COMMAND [OPTION...]");
  print_roff(".SH DESCRIPTION\n", terms);
  puts(".SH COMMANDS");
  for (const Command *const *command = all_commands; *command; command++) {
    if (!(*command)->summary)
      continue;
    g_auto(GStrv) lines = usage_lines(*command);
    print_roff(".SS ", (*command)->name);
    for (char **line = lines; *line; line++)
      print_roff(".br\n.B ", *line);
    print_roff(".PP\n", (*command)->details ? (*command)->details : (*command)->summary);
    for (const OptionGroup *const *group = (*command)->groups; *group; group++)
      print_roff_options(*group, TRUE);
  }
  puts(".SH OPTIONS OF EVERY COMMAND");
  print_roff_options(&shared_options, TRUE);
  print_roff(".SH CONFIGURATION\n",
             "The config is an INI file. Options of every command are keys at its top, and a\n"
             "command's own options are keys in its section. [pins] names toolchains, and\n"
             "[thresholds] sets a percentage for each metric.");
  puts(".SS [recipe]");
  print_roff_options(&recipe_options, FALSE);
  puts(".SS [slurm]");
  print_roff_options(&slurm_options, FALSE);
}

static void print_completion_case(const Command *command) {
  g_autoptr(GPtrArray) options = command_options(command);
  g_autoptr(GString) flags = g_string_new("--help");
  for (guint i = 0; i < options->len; i++) {
    const Option *option = options->pdata[i];
    g_string_append_printf(flags, " --%s", option->name);
    if (option->argument && strchr(option->argument, '|')) {
      g_autofree char *choices = g_strdelimit(g_strdup(option->argument), "|", ' ');
      printf("  \"%s --%s \"*) words='%s' ;;\n", command->name, option->name, choices);
    }
  }
  printf("  \"%s \"*\" -\"*) words='%s' ;;\n", command->name, flags->str);
}

void help_print_completion(void) {
  printf("# shellcheck shell=bash\n_ltowatch() {\n  local words=\n"
         "  case \"${COMP_WORDS[1]} $3 $2\" in\n  \"$2 $1 $2\") words='");
  for (const Command *const *command = all_commands; *command; command++)
    if ((*command)->summary)
      printf("%s ", (*command)->name);
  printf("' ;;\n  *\" -w \"* | *\" --workload \"* | *\" --versus \"*)\n"
         "    words=$(\"$1\" list 2>/dev/null | grep -oE '^[^ ]+/[^ ]+') ;;\n");
  for (const Command *const *command = all_commands; *command; command++)
    if ((*command)->summary)
      print_completion_case(*command);
  printf("  esac\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
         "complete -o default -F _ltowatch ltowatch\n");
}
