// Runs the `git` program on a repository of our own, or to read the clone.
#pragma once

#include <glib.h>

typedef struct {
  const char *git_dir;
  const char *work_tree;        // also the folder to run in; or NULL
  const char *directory;        // the folder to run in, where there is no work tree
  const char *const *variables; // more of the environment, as NAME=VALUE; or NULL
  const char *input;
} Git;

// Returns the standard output, less the white space at its end.
char *git_run(const Git *git, const char *const *arguments, GError **error);
gboolean git_do(const Git *git, const char *const *arguments, GError **error);
// The first word of the output, or NULL where the command fails or prints nothing.
char *git_ask(const Git *git, const char *const *arguments);

// The files that differ between two commits; NULL where git cannot say.
char **git_changed_paths(const char *git_dir, const char *old, const char *new);
