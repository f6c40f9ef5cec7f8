// How the cost of one generated case grows with its size, overall and by pass.
#pragma once

#include "suite/context.h"
#include "suite/drivers/scale_fit.h"

typedef struct {
  char *toolchain;
  char *case_name;
  guint sizes[SCALE_SIZES];
  GPtrArray *metrics; // of Growth; the first is cpu, or --metric
  GPtrArray *passes;  // of Growth, longest at 4N first; empty unless cpu is measured
  char *note;         // why there are no passes, or NULL
} Scaling;

void scaling_free(Scaling *scaling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scaling, scaling_free)

// `name` is a toolchain's. The case is that of -w, and N is --size or half the case's own. Each
// round is a pair for each doubling and a traced run of each size. A run that fails at any size is
// an error.
Scaling *scale_run(Context *context, const char *name, guint rounds, GError **error);
