// Where builds and their products live. None of these folders need exist.
#pragma once

#include "suite/context.h"

typedef struct {
  char *shelf;  // the toolchain store
  char *copies; // unpacked toolchains
  char *trees;
  char *logs;
  char *times;
} Places;

Places places_of(const Context *context);
// The file of build/build_times.h for a HostCompiler.id.
char *places_get_times_path(const Places *places, const char *compiler_id);
void places_clear(Places *places);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Places, places_clear)
