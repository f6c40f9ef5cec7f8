// A build's log: how far it has come, and whose fault a failure is.
#pragma once

#include <glib.h>

// Notes a command in the log, and returns the offset at which its output will start.
gsize build_log_begin_step(const char *path, const char *const *argv);
// Such as "312 of 1649, 14 min left", from Ninja's lines after `from`; NULL before the first.
char *build_log_state(const char *path, gsize from, double elapsed_seconds);
// Sets `error` to the failed step's own words and returns FALSE. The code is ERROR_FAILED where the
// machine ran out of something or a tool was killed, and ERROR_UNBUILDABLE otherwise.
gboolean build_log_explain_failure(const char *path, gsize from, GError **error);
// Ends the log with the message of an ERROR_UNBUILDABLE, so that the build is not repeated.
void build_log_remember_failure(const char *path, const char *message);
// That message, with advice on how to retry; NULL if the log is missing or does not end with one.
char *build_log_recall_failure(const char *path);
// Whether the file starts as a build log does.
bool build_log_is_own(const char *path);
// The source files that ccache missed, from its statistics log.
char **build_log_list_compiled_sources(const char *ccache_log);
