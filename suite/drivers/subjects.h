// What `compare` and `explain` work on: the one or two toolchains that are their arguments, and the
// cases of -w, or of -w and --versus.
#pragma once

#include "suite/measure/measure.h"

typedef struct {
  GPtrArray *cases, *inputs; // with --versus, the old one and the new one
  Toolchain *old, *new;      // `new` is NULL where only one was named
} Subjects;

void subjects_clear(Subjects *subjects);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subjects, subjects_clear)

// Call these in order, so that what is wrong with the inputs is known before a long build.
// `versus` may be NULL.
gboolean subjects_select_cases(Context *context, const char *versus, Subjects *subjects,
                               GError **error);
gboolean subjects_prepare_inputs(Context *context, Subjects *subjects, GError **error);
gboolean subjects_get_toolchains(Context *context, Subjects *subjects, GError **error);
