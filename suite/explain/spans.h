// Finds the self time of one thread's spans as they stream by, each after its children.
#pragma once

#include <glib.h>

// Hears of a stretch of a span that no child covers.
typedef void SelfFunction(double start_us, double end_us, gpointer data);

// The spans whose parent has not come yet.
GArray *spans_new(void);
// FALSE where the span ends before the last one did, which is not LLVM's order.
gboolean spans_add(GArray *spans, double start_us, double end_us, SelfFunction *each,
                   gpointer data);
