#include "results/support/error.h"

void error_set(GError **error, ErrorCode code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(error, g_error_new_valist(LTOWATCH_ERROR, (int)code, format, arguments));
  va_end(arguments);
}

gboolean error_is(const GError *error, ErrorCode code) {
  return g_error_matches(error, LTOWATCH_ERROR, (int)code);
}
