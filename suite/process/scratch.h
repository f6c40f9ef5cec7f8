// A private temporary folder, which goes away when it is freed or ltowatch dies.
#pragma once

#include <glib.h>

typedef struct Scratch Scratch;

// `parent` NULL: the system's temporary folder.
Scratch *scratch_new(const char *parent, GError **error);
const char *scratch_path(const Scratch *scratch);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)
