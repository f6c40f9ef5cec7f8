#include "suite/source/git.h"

#include "results/support/text.h"
#include "suite/process/process.h"

// Time for git to remove its locks and temporary files when ltowatch is killed.
enum { GRACE_SECONDS = 2 };

static char **git_environment(const Git *git) {
  char **environment = process_environment();
  environment = g_environ_setenv(environment, "GIT_DIR", git->git_dir, TRUE);
  environment = g_environ_setenv(environment, "GIT_TERMINAL_PROMPT", "0", TRUE);
  if (git->work_tree)
    environment = g_environ_setenv(environment, "GIT_WORK_TREE", git->work_tree, TRUE);
  for (const char *const *variable = git->variables; variable && *variable; variable++) {
    g_auto(GStrv) parts = g_strsplit(*variable, "=", 2);
    environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
  }
  return environment;
}

char *git_run(const Git *git, const char *const *arguments, GError **error) {
  g_autofree char *program = process_find_tool("git", "git", error);
  if (!program)
    return NULL;
  g_auto(GStrv) argv = strv_concat(STRV("git"), arguments);
  g_auto(GStrv) environment = git_environment(git);
  Launch launch = {.argv = CONST_STRV(argv),
                   .directory = git->work_tree ? git->work_tree : git->directory,
                   .environment = CONST_STRV(environment),
                   .input = git->input,
                   .grace_seconds = GRACE_SECONDS};
  char *output = process_run(&launch, error);
  return output ? g_strchomp(output) : NULL;
}

gboolean git_do(const Git *git, const char *const *arguments, GError **error) {
  g_autofree char *output = git_run(git, arguments, error);
  return output != NULL;
}

char *git_ask(const Git *git, const char *const *arguments) {
  g_autofree char *output = git_run(git, arguments, NULL);
  return output && *output ? g_strndup(output, strcspn(output, " \n")) : NULL;
}

char **git_changed_paths(const char *git_dir, const char *old, const char *new) {
  g_autofree char *lines = git_run(
      &(Git){git_dir}, STRV("diff-tree", "-r", "--name-only", "--end-of-options", old, new), NULL);
  return lines ? g_strsplit(lines, "\n", -1) : NULL;
}
