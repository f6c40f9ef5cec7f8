#include "suite/explain/timeline.h"

#include "results/explanation.h"

#include <math.h>
#include <string.h>

enum { BINS = 128 };

typedef struct {
  double seconds[PHASE_COUNT];
  // Boyer and Moore's majority vote, weighted: a name that has most of the bin is left leading.
  const char *leader;
  double lead;
} Bin;

struct Timeline {
  double width; // of a bin
  double first, last;
  Bin bins[BINS];
};

Timeline *timeline_new(void) {
  Timeline *timeline = g_new0(Timeline, 1);
  timeline->width = 1e-4;
  timeline->first = INFINITY;
  return timeline;
}

static void vote(Bin *bin, const char *name, double seconds) {
  bin->lead += name == bin->leader ? seconds : -seconds;
  if (bin->lead < 0) {
    bin->leader = name;
    bin->lead = -bin->lead;
  }
}

static void widen(Timeline *timeline) {
  for (gsize i = 0; i < BINS / 2; i++) {
    Bin merged = timeline->bins[2 * i];
    const Bin *next = &timeline->bins[2 * i + 1];
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
      merged.seconds[phase] += next->seconds[phase];
    vote(&merged, next->leader, next->lead);
    timeline->bins[i] = merged;
  }
  memset(&timeline->bins[BINS / 2], 0, sizeof timeline->bins / 2);
  timeline->width *= 2;
}

void timeline_add(Timeline *timeline, double start, double end, Phase phase, const char *name) {
  timeline->first = MIN(timeline->first, start);
  timeline->last = MAX(timeline->last, end);
  while (end >= timeline->width * BINS)
    widen(timeline);
  double width = timeline->width;
  for (guint i = (guint)(start / width); i < BINS && i * width < end; i++) {
    double seconds = MIN(end, (i + 1) * width) - MAX(start, i * width);
    timeline->bins[i].seconds[phase] += seconds;
    vote(&timeline->bins[i], name, seconds);
  }
}

// Its `phase` is NULL where the thread was mostly idle. The texts are borrowed.
static Stretch bin_stretch(const Timeline *timeline, guint index) {
  const Bin *bin = &timeline->bins[index];
  Stretch stretch = {.start_seconds = MAX(index * timeline->width, timeline->first),
                     .end_seconds = MIN((index + 1) * timeline->width, timeline->last)};
  double busy = 0;
  Phase most = 0;
  for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
    busy += bin->seconds[phase];
    most = bin->seconds[phase] > bin->seconds[most] ? phase : most;
  }
  if (busy > 0 && busy >= (stretch.end_seconds - stretch.start_seconds) / 2) {
    stretch.phase = (char *)phase_name(most);
    stretch.name = bin->leader && bin->lead > busy / 4 ? (char *)bin->leader : stretch.phase;
  }
  return stretch;
}

void timeline_append_stretches(Timeline *timeline, guint thread, guint limit, double origin,
                               GArray *stretches) {
  while (timeline->last > timeline->width * limit)
    widen(timeline);
  Stretch before = {0};
  for (guint i = 0; i < BINS; i++) {
    Stretch bin = bin_stretch(timeline, i);
    if (bin.phase && (bin.phase != before.phase || bin.name != before.name)) {
      Stretch stretch = {thread, bin.start_seconds - origin, 0, g_strdup(bin.phase),
                         g_strdup(bin.name)};
      g_array_append_val(stretches, stretch);
    }
    if (bin.phase)
      g_array_index(stretches, Stretch, stretches->len - 1).end_seconds = bin.end_seconds - origin;
    before = bin;
  }
}
