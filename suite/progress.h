// What is going on, on standard error: one line redrawn in place, or plain lines off a terminal.
// Every function accepts NULL and then does nothing.
#pragma once

#include <glib.h>

typedef struct Progress Progress;

Progress *progress_new(void);
void progress_free(Progress *progress);

// Replaces the status line. Off a terminal at most one is printed every few seconds.
G_GNUC_PRINTF(2, 3) void progress_status(Progress *progress, const char *format, ...);
// Sets what stands before every status until the next call, such as "12 candidates left"; or NULL.
void progress_heading(Progress *progress, const char *heading);
// Prints a line that stays.
G_GNUC_PRINTF(2, 3) void progress_note(Progress *progress, const char *format, ...);
// Wipes the status line. Call it before printing results.
void progress_clear(Progress *progress);
