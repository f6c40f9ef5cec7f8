// A compilation database, compile_commands.json: which command made which object.
#pragma once

#include <glib.h>

enum { COMPILE_COMMANDS_LIMIT_MB = 256 };

// Paths are absolute.
typedef struct {
  char *directory;
  char *source;
  char *object;
  char *command; // as a shell would need it typed
} CompileCommand;

typedef struct CompileCommands CompileCommands;

// Relative directories start at `folder`.
CompileCommands *compile_commands_parse(const char *text, gsize length, const char *folder,
                                        GError **error);
CompileCommands *compile_commands_read(const char *path, GError **error);
void compile_commands_free(CompileCommands *commands);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CompileCommands, compile_commands_free)

// The command that makes the object at this absolute path, or NULL.
const CompileCommand *compile_commands_find(const CompileCommands *commands, const char *object);
// The commands that made a static library's members, in order. NULL unless the file is a library
// and every member is found.
GPtrArray *compile_commands_of_library(const CompileCommands *commands, const char *path);
