// The one error domain. Library code returns errors; the command line prints each once.
#pragma once

#include <glib.h>

#define LTOWATCH_ERROR g_quark_from_static_string("ltowatch")

typedef enum {
  ERROR_INPUT,       // the user's arguments or files are wrong
  ERROR_FAILED,      // a tool, the machine or a server let us down; says nothing about a commit
  ERROR_UNBUILDABLE, // this revision's source does not build
  ERROR_OUT_OF_TIME, // the time budget ended; the same command carries on
} ErrorCode;

// Sets `error` to a message that names the cause and, where there is one, the next step.
G_GNUC_PRINTF(3, 4) void error_set(GError **error, ErrorCode code, const char *format, ...);

// For `return FAIL(...)` in a function that returns a gboolean, and in one that returns a pointer.
#define FAIL(...) (error_set(__VA_ARGS__), FALSE)
#define FAIL_NULL(...) (error_set(__VA_ARGS__), NULL)

gboolean error_is(const GError *error, ErrorCode code);
