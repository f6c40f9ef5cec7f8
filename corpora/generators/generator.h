// Generators write C that needs no headers and no sysroot. The same size always gives the same
// text.
#pragma once

#include <glib.h>

typedef struct {
  GPtrArray *names; // of files
  GPtrArray *texts; // of GString, one for each name
  GRand *random;
} Generated;

typedef struct {
  const char *name;
  void (*write)(Generated *out, guint size);
} Generator;

const Generator *generator_find(const char *name, GError **error);
Generated *generator_run(const char *name, guint size, GError **error);
void generated_free(Generated *generated);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Generated, generated_free)

// For the generators. A new file's text, which belongs to `out`.
G_GNUC_PRINTF(2, 3) GString *generated_file(Generated *out, const char *format, ...);
// A seeded number from 0 to `limit` - 1.
guint generated_below(Generated *out, guint limit);

void write_cfi_library(Generated *out, guint size);
void write_far_branches(Generated *out, guint size);
void write_icf(Generated *out, guint size);
void write_inst_printer(Generated *out, guint size);
void write_program(Generated *out, guint size);
void write_repeats(Generated *out, guint size);
void write_shared_exit(Generated *out, guint size);
