#include "suite/explain/function_times.h"

#include <math.h>
#include <string.h>

enum {
  LIMIT_BYTES = 12 << 20,
  ENTRY_BYTES = sizeof(Tally) + 48, // with the allocator's and the table's share
  OCTAVES = 64,
};

// Below this part of the whole, a function explains nothing.
static const double SMALLEST_SHARE = 1e-5;
// About the most that a pass's time on a function is ever short by.
static const double HIGHEST_PRICE_SECONDS = 0.01;

typedef void CellFunction(const Tally *cell, gpointer data);

static void for_each_cell(Profile *profile, CellFunction *each, gpointer data) {
  GHashTableIter passes, cells;
  Tally *pass, *cell;
  g_hash_table_iter_init(&passes, profile->tallies[COSTS_PASSES]);
  while (g_hash_table_iter_next(&passes, NULL, (gpointer *)&pass)) {
    if (!pass->functions)
      continue;
    g_hash_table_iter_init(&cells, pass->functions);
    while (g_hash_table_iter_next(&cells, NULL, (gpointer *)&cell))
      each(cell, data);
  }
}

static void drop_cells_below(G_GNUC_UNUSED gpointer name, gpointer pass, gpointer seconds) {
  if (((Tally *)pass)->functions)
    tallies_drop_below(((Tally *)pass)->functions, *(double *)seconds);
}

static void count_bytes_by_octave(const Tally *cell, gpointer bytes) {
  int octave = ilogb(MAX(cell->seconds * 1e6, 1));
  ((gsize *)bytes)[MIN(octave, OCTAVES - 1)] += ENTRY_BYTES + strlen(cell->name);
}

// Keeps the longest times, in at most half of the room.
static void make_room(FunctionTimes *times) {
  gsize bytes[OCTAVES] = {0};
  for_each_cell(times->profile, count_bytes_by_octave, bytes);
  int lowest = OCTAVES;
  for (times->bytes = 0; lowest > 1 && times->bytes + bytes[lowest - 1] <= LIMIT_BYTES / 2;)
    times->bytes += bytes[--lowest];
  double floor = ldexp(1e-6, lowest);
  times->price = MIN(8 * floor, HIGHEST_PRICE_SECONDS);
  g_hash_table_foreach(times->profile->tallies[COSTS_PASSES], drop_cells_below, &floor);
}

void function_times_add(FunctionTimes *times, Tally *pass, const char *function, double seconds,
                        gboolean is_serial) {
  if (!pass->functions)
    pass->functions = tallies_new();
  Tally *cell = g_hash_table_lookup(pass->functions, function);
  if (!cell) {
    if ((times->saved += seconds) < times->price)
      return;
    times->saved = 0;
    times->bytes += ENTRY_BYTES + strlen(function);
    cell = tallies_get(pass->functions, function);
  }
  tally_add(cell, seconds, is_serial);
  cell->runs++;
  if (times->bytes > LIMIT_BYTES)
    make_room(times);
}

static void add_to_function(const Tally *cell, gpointer functions) {
  Tally *function = tallies_get(functions, cell->name);
  function->seconds += cell->seconds;
  function->serial_seconds += cell->serial_seconds;
}

void function_times_finish(FunctionTimes *times) {
  Profile *profile = times->profile;
  double floor = profile->side.total_seconds * SMALLEST_SHARE;
  for_each_cell(profile, add_to_function, profile->tallies[COSTS_FUNCTIONS]);
  tallies_drop_below(profile->tallies[COSTS_FUNCTIONS], floor);
  g_hash_table_foreach(profile->tallies[COSTS_PASSES], drop_cells_below, &floor);
}
