// Reads the pairs that suite/bench/record_noise.py writes, for the replay and the simulation.
#pragma once

#include "results/comparison.h"
#include "results/support/error.h"

#include <math.h>

static inline Sample noise_file_sample(char **cells) {
  return (Sample){.outcome = OUTCOME_FINISHED,
                  .cpu_seconds = g_ascii_strtod(cells[0], NULL),
                  .wall_seconds = g_ascii_strtod(cells[1], NULL),
                  .memory_bytes = g_ascii_strtod(cells[2], NULL) * 1024,
                  .instructions = NAN,
                  .output_bytes = NAN};
}

// Adds each shared or solo Pair to the array of its method.
static inline gboolean noise_file_read(const char *path, GArray *const *pairs, GError **error) {
  g_autofree char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, error))
    return FALSE;
  g_auto(GStrv) rows = g_strsplit(text, "\n", -1);
  for (char **row = rows; *row; row++) {
    g_auto(GStrv) cells = g_strsplit(*row, ",", -1);
    Method method;
    if (g_strv_length(cells) != 7 || !method_from_name(cells[0], &method) || method > METHOD_SOLO)
      continue;
    Pair pair = {method, noise_file_sample(cells + 1), noise_file_sample(cells + 4)};
    g_array_append_val(pairs[method], pair);
  }
  return (pairs[METHOD_SHARED]->len > 0 && pairs[METHOD_SOLO]->len > 0) ||
         FAIL(error, ERROR_INPUT, "%s lacks shared or solo pairs", path);
}
