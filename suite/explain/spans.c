#include "suite/explain/spans.h"

#include <math.h>

// One span, or several neighbours that were merged to save memory.
typedef struct {
  double start_us, end_us;
  double gaps_us; // between those neighbours: their parent's self time
} Span;

enum {
  SPANS_LIMIT = 1 << 14,
  ROUNDING_US = 2, // old releases round a span's start and its length apart
};

GArray *spans_new(void) {
  return g_array_new(FALSE, FALSE, sizeof(Span));
}

// A parent can have millions of children. Merging neighbours loses nothing, unless the parent
// starts inside a merged span; then it gets its part of the gaps by proportion. So none is let grow
// beyond a small part of the whole, which still leaves at most half as many.
static void merge_neighbours(GArray *spans) {
  Span *all = &g_array_index(spans, Span, 0), *kept = all, *end = all + spans->len;
  double longest_us = 4 * fabs(end[-1].end_us - all->start_us) / SPANS_LIMIT;
  for (const Span *next = all + 1; next < end; next++)
    if (next->end_us - kept->start_us <= longest_us + ROUNDING_US)
      *kept = (Span){kept->start_us, next->end_us,
                     kept->gaps_us + next->gaps_us + (next->start_us - kept->end_us)};
    else
      *++kept = *next;
  g_array_set_size(spans, kept - all + 1);
}

// Cuts off and returns the part of `span` from `start_us` on.
static Span split(Span *span, double start_us) {
  double part = (span->end_us - start_us) / (span->end_us - span->start_us);
  Span tail = {start_us, span->end_us, span->gaps_us * part};
  *span = (Span){span->start_us, start_us, span->gaps_us - tail.gaps_us};
  return tail;
}

gboolean spans_add(GArray *spans, double start_us, double end_us, SelfFunction *each,
                   gpointer data) {
  Span *all = (Span *)spans->data;
  guint count = spans->len;
  if (count > 0 && end_us + ROUNDING_US < all[count - 1].end_us)
    return FALSE;
  double free_until = end_us;
  while (count > 0 && (all[count - 1].end_us > start_us || all[count - 1].start_us >= start_us)) {
    Span *last = &all[count - 1];
    Span child = last->start_us >= start_us ? all[--count] : split(last, start_us);
    if (child.end_us - child.gaps_us < free_until)
      each(child.end_us - child.gaps_us, free_until, data);
    free_until = child.start_us;
  }
  if (start_us < free_until)
    each(start_us, free_until, data);
  g_array_set_size(spans, count + 1);
  g_array_index(spans, Span, count) = (Span){start_us, end_us, 0};
  if (spans->len >= SPANS_LIMIT)
    merge_neighbours(spans);
  return TRUE;
}
