#include "suite/toolchain/release.h"

// Far beyond any release, and cheaper than listing /usr/lib.
enum { NEWEST_MAJOR = 99 };

char *release_bin(guint major) {
  return g_strdup_printf("/usr/lib/llvm-%u/bin", major);
}

GArray *release_majors(const char *tool) {
  GArray *majors = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint major = 1; major <= NEWEST_MAJOR; major++) {
    g_autofree char *bin = release_bin(major);
    g_autofree char *path = g_build_filename(bin, tool, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
      g_array_append_val(majors, major);
  }
  return majors;
}

char **release_names(const char *tool) {
  g_autoptr(GArray) majors = release_majors(tool);
  char **names = g_new0(char *, majors->len + 1);
  for (guint i = 0; i < majors->len; i++)
    names[i] = g_strdup_printf("llvm-%u", g_array_index(majors, guint, i));
  return names;
}

char **release_programs(const char *tool) {
  g_autoptr(GArray) majors = release_majors(tool);
  char **paths = g_new0(char *, majors->len + 1);
  for (guint i = 0; i < majors->len; i++) {
    g_autofree char *bin = release_bin(g_array_index(majors, guint, i));
    paths[i] = g_build_filename(bin, tool, NULL);
  }
  return paths;
}
