#include "suite/cli/commands.h"

#include "suite/settings/shared_options.h"

#define COMMAND(name) extern const Command name##_command;
#include "commands.inc"
#undef COMMAND

const Command *const all_commands[] = {
#define COMMAND(name) &name##_command,
#include "commands.inc" // NOLINT(readability-duplicate-include)
    NULL};

const OptionGroup **commands_option_groups(void) {
  GPtrArray *groups = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  g_ptr_array_add(groups, (gpointer)&shared_options);
  g_ptr_array_add(groups, (gpointer)&recipe_options);
  g_ptr_array_add(groups, (gpointer)&slurm_options);
  for (const Command *const *command = all_commands; *command; command++)
    for (const OptionGroup *const *group = (*command)->groups; *group; group++)
      if (!g_ptr_array_find(groups, *group, NULL))
        g_ptr_array_add(groups, (gpointer)*group);
  return (const OptionGroup **)g_ptr_array_free(groups, FALSE);
}

static void add_options(GPtrArray *options, const OptionGroup *group) {
  for (const Option *option = group->options; option->name; option++)
    g_ptr_array_add(options, (gpointer)option);
}

GPtrArray *command_options(const Command *command) {
  GPtrArray *options = g_ptr_array_new();
  for (const OptionGroup *const *group = command->groups; *group; group++)
    add_options(options, *group);
  add_options(options, &shared_options);
  return options;
}
