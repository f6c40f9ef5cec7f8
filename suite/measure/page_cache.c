#include "suite/measure/page_cache.h"

#include "suite/process/libraries.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static void read_whole(const char *path, gboolean drops_first) {
  int fd = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (fd < 0)
    return;
  // Pages that are still to be written, as after a build, would not be dropped.
  if (drops_first) {
    fdatasync(fd);
    posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
  }
  // With no read-ahead the kernel uses single pages, which it always has, however scattered its
  // memory is. Large reads keep that quick.
  enum { READ_BYTES = 1 << 20 };
  posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM);
  g_autofree char *buffer = g_malloc(READ_BYTES);
  while (read(fd, buffer, READ_BYTES) > 0)
    ;
  close(fd);
}

static gboolean add_file(GHashTable *files, const char *path) {
  char *real = path ? realpath(path, NULL) : NULL;
  return real && g_hash_table_add(files, real);
}

static void add_program(GHashTable *files, const char *path) {
  g_autofree char *target = realpath(path, NULL);
  if (!add_file(files, target))
    return;
  for (const char *const *library = libraries_list(target); *library; library++)
    add_file(files, *library);
}

// The real paths of each `{bin}/TOOL` in the command, also inside a word, and of their libraries.
static GHashTable *list_code(const PlanSide *side) {
  GHashTable *files = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
  g_autofree char *command = side->input ? g_strjoinv(" ", side->input->argv) : g_strdup("");
  g_autoptr(GRegex) tool = g_regex_new("\\{bin\\}/([\\w./+-]+)", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(tool, command, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *path = g_build_filename(side->bin, name, NULL);
    add_program(files, path);
  }
  return files;
}

static void read_code(GHashTable *own, GHashTable *other) {
  GHashTableIter files;
  g_hash_table_iter_init(&files, own);
  for (gpointer path; g_hash_table_iter_next(&files, &path, NULL);)
    read_whole(path, !g_hash_table_contains(other, path));
}

static void read_input(const Input *input) {
  for (char **file = input->files; *file; file++) {
    g_autofree char *path = g_canonicalize_filename(*file, input->directory);
    read_whole(path, FALSE);
  }
}

void page_cache_level(const Plan *plan) {
  g_autoptr(GHashTable) old = list_code(&plan->sides[OLD]);
  g_autoptr(GHashTable) new = list_code(&plan->sides[NEW]);
  read_code(old, new);
  read_code(new, old);
  for (guint side = plan_first_side(plan); side <= NEW; side++)
    read_input(plan->sides[side].input);
}
