// The guard's `confine` command; see sandbox.h.
#pragma once

// `arguments` are WRITABLE_DIRECTORY READABLE_PATH... -- COMMAND... Restricts this process with
// Landlock and executes the command. Returns an exit status only on failure, after a message.
int sandbox_execute(char **arguments);
