// Values as people type them in options, configs and manifests.
#pragma once

#include <glib.h>

typedef enum {
  QUANTITY_COUNT,   // 4000: a whole number from 1 to a billion
  QUANTITY_PERCENT, // 5%, 5 %: gives 0.05. A bare number is refused, since 0.5 could mean either.
  QUANTITY_SECONDS, // 90, 90s, 15m, 2 h
  QUANTITY_BYTES,   // 500M, 20 GB
} Quantity;

gboolean typed_quantity(const char *text, Quantity quantity, double *value, GError **error);
// Reads true/false, yes/no, on/off and 1/0, in any letter case.
gboolean typed_flag(const char *text, gboolean *flag, GError **error);
// Splits as a shell would, with no expansion. Blank text gives an empty vector.
char **typed_words(const char *text, GError **error);
