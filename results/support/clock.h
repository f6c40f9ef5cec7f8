// The time, in seconds.
#pragma once

#include <glib.h>

// Since 1970: for records. It may jump.
static inline gint64 clock_now(void) {
  return g_get_real_time() / G_USEC_PER_SEC;
}

// Since a reading of g_get_monotonic_time().
static inline double clock_seconds_since(gint64 start) {
  return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}
