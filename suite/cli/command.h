// A command is a file cli/commands/NAME.c that defines `const Command NAME_command`.
#pragma once

#include "suite/context.h"

typedef enum {
  STATUS_DONE = 0,
  STATUS_REGRESSED = 1,
  STATUS_ERROR = 2, // with `error` set, which main prints
  STATUS_NO_ANSWER = 3,
} Status;

typedef struct {
  const char *name;
  const char *usage;   // what follows the name, such as "OLD NEW"; one form a line
  const char *summary; // one short line; NULL hides the command
  const char *details; // a paragraph for `NAME --help`, or NULL
  guint min_arguments;
  guint max_arguments;
  gboolean takes_command;       // after `--`
  const OptionGroup *groups[6]; // its options, beyond the shared ones
  Status (*run)(Context *context, GError **error);
} Command;
