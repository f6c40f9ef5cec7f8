#include "suite/cli/arguments.h"

#include "results/support/error.h"
#include "results/support/text.h"
#include "suite/cli/commands.h"

typedef struct {
  GPtrArray *options;
  Settings *settings;
} Parser;

static gboolean take_option(const char *flag, const char *text, gpointer data, GError **error) {
  const Parser *parser = data;
  for (guint i = 0;; i++) {
    const Option *option = parser->options->pdata[i];
    if (flag[1] == '-' ? g_str_equal(flag + 2, option->name) : flag[1] == option->letter)
      return settings_set(parser->settings, option, text ? text : "true", error);
  }
}

static gboolean fail_unknown_option(const Command *command, const GPtrArray *options,
                                    const char *word, GError **error) {
  g_autoptr(GPtrArray) flags = g_ptr_array_new_null_terminated(options->len, g_free, TRUE);
  for (guint i = 0; i < options->len; i++)
    g_ptr_array_add(flags, g_strconcat("--", ((const Option *)options->pdata[i])->name, NULL));
  g_autofree char *flag = g_strndup(word, strcspn(word, "="));
  g_autofree char *hint = text_suggest(flag, CONST_STRV(flags->pdata));
  return FAIL(error, ERROR_INPUT, "%s has no option %s%s", command->name, flag, hint);
}

// GLib takes `--json=false` for `--json`, and drops the value.
static gboolean take_flag_values(const GPtrArray *options, char **words, Settings *settings,
                                 GError **error) {
  for (; *words; words++)
    for (guint i = 0; i < options->len; i++) {
      const Option *option = options->pdata[i];
      g_autofree char *prefix = g_strconcat("--", option->name, "=", NULL);
      if (option->type == OPTION_FLAG && g_str_has_prefix(*words, prefix) &&
          !settings_set(settings, option, *words + strlen(prefix), error))
        return FALSE;
    }
  return TRUE;
}

// Leaves in `words` the command's name and what is no option.
static gboolean parse_options(const Command *command, char ***words, Settings *settings,
                              GError **error) {
  g_autoptr(GPtrArray) options = command_options(command);
  g_autofree GOptionEntry *entries = g_new0(GOptionEntry, options->len + 1);
  for (guint i = 0; i < options->len; i++) {
    const Option *option = options->pdata[i];
    // FILENAME passes the bytes on as they are, whatever the locale.
    int flags = option->type == OPTION_FLAG ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME;
    entries[i] =
        (GOptionEntry){option->name, option->letter, flags, G_OPTION_ARG_CALLBACK, take_option};
  }
  Parser parser = {options, settings};
  GOptionGroup *group = g_option_group_new("", "", "", &parser, NULL);
  g_option_group_add_entries(group, entries);
  g_autoptr(GOptionContext) glib_parser = g_option_context_new(NULL);
  g_option_context_set_main_group(glib_parser, group);
  g_option_context_set_help_enabled(glib_parser, FALSE);
  g_option_context_set_ignore_unknown_options(glib_parser, TRUE);
  g_auto(GStrv) typed = g_strdupv(*words);
  if (!g_option_context_parse_strv(glib_parser, words, error) ||
      !take_flag_values(options, typed, settings, error))
    return FALSE;
  for (char **word = *words; *word; word++)
    if (**word == '-' && (*word)[1])
      return fail_unknown_option(command, options, *word, error);
  return TRUE;
}

static char *choose_home(const Settings *settings) {
  const char *home = settings_text(settings, "home");
  home = home ? home : g_getenv("LTOWATCH_HOME");
  return home && *home ? g_canonicalize_filename(home, NULL)
                       : g_build_filename(g_get_user_data_dir(), "ltowatch", NULL);
}

static gboolean read_config(Settings *settings, GError **error) {
  if (settings_text(settings, "config"))
    return settings_read_config(settings, settings_text(settings, "config"), error);
  g_autofree char *home = choose_home(settings);
  g_autofree char *in_home = g_build_filename(home, "config.ini", NULL);
  g_autofree char *of_user =
      g_build_filename(g_get_user_config_dir(), "ltowatch", "config.ini", NULL);
  const char *path = g_file_test(in_home, G_FILE_TEST_EXISTS) ? in_home : of_user;
  return !g_file_test(path, G_FILE_TEST_EXISTS) || settings_read_config(settings, path, error);
}

gboolean arguments_read(const Command *command, char **argv, Context *context, GError **error) {
  g_autoptr(GStrvBuilder) before = g_strv_builder_new();
  for (; *argv && !g_str_equal(*argv, "--"); argv++)
    g_strv_builder_add(before, *argv);
  g_auto(GStrv) words = g_strv_builder_end(before);
  if (*argv && !(command->takes_command && argv[1]))
    return FAIL(error, ERROR_INPUT, "%s %s command after --", command->name,
                command->takes_command ? "found no" : "takes no");
  context->command = *argv ? g_strdupv(argv + 1) : NULL;
  if (!parse_options(command, &words, context->settings, error))
    return FALSE;

  context->arguments = g_strdupv(words + 1);
  guint count = g_strv_length(context->arguments);
  if (count < command->min_arguments || count > command->max_arguments)
    return FAIL(error, ERROR_INPUT, "too %s arguments; usage: ltowatch %s %.*s",
                count < command->min_arguments ? "few" : "many", command->name,
                (int)strcspn(command->usage, "\n"), command->usage);
  if (!read_config(context->settings, error))
    return FALSE;
  context->home = choose_home(context->settings);
  const char *cache = settings_text(context->settings, "cache");
  context->cache = cache ? g_strdup(cache) : g_build_filename(context->home, "cache", NULL);
  return TRUE;
}
