// Reads the format, the machine and the functions of a linker's or compiler's output, so that two
// outputs of one command can be checked against each other.
#pragma once

#include <glib.h>

typedef struct ObjectFile ObjectFile;

// Accepts any bytes, which must outlive the result. Symbols are read from little-endian ELF and
// from 64-bit Mach-O; of bitcode and big-endian ELF, only the machine is.
[[nodiscard]] ObjectFile *object_file_parse(const char *bytes, gsize length);
void object_file_free(ObjectFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ObjectFile, object_file_free)

// The format, file type and machine, as text that is equal for compatible files. nullptr for a
// truncated file or an unknown format.
const char *object_file_get_format(const ObjectFile *file);

// The functions that `reference` must define whatever the optimizer did: its exports and its entry
// point. Weak and hidden ones, and those with reserved names, vary between releases.
guint object_file_count_exports(const ObjectFile *reference);
// Counts the exports of `reference` that `file` does not define, and its other global functions
// that `file` uses but leaves undefined.
guint object_file_count_missing(const ObjectFile *file, const ObjectFile *reference);
