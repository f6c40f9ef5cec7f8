#include "suite/toolchain/prebuilt.h"

#include "results/support/files.h"
#include "results/support/key.h"
#include "results/support/text.h"
#include "suite/process/process.h"
#include "suite/toolchain/release.h"

#include <sys/stat.h>

static gboolean holds(const char *folder, const char *name, GFileTest test) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  return g_file_test(path, test);
}

char *prebuilt_find(const char *name) {
  guint64 major;
  if (g_str_has_prefix(name, "llvm-") &&
      g_ascii_string_to_unsigned(name + strlen("llvm-"), 10, 1, 999, &major, NULL)) {
    g_autofree char *bin = release_bin((guint)major);
    if (holds(bin, "ld.lld", G_FILE_TEST_IS_EXECUTABLE) ||
        holds(bin, "clang", G_FILE_TEST_IS_EXECUTABLE))
      return g_steal_pointer(&bin);
  }
  g_autofree char *folder = g_canonicalize_filename(name, NULL);
  if (holds(folder, "bin", G_FILE_TEST_IS_DIR))
    return g_build_filename(folder, "bin", NULL);
  return holds(folder, "ld.lld", G_FILE_TEST_IS_EXECUTABLE) ? g_steal_pointer(&folder) : NULL;
}

// Unlike the mtime, the ctime changes with every write and cannot be set, so it stands for the
// content of files that are too large to read in each command.
static void add_file_identity(Key *key, const char *path) {
  struct stat status = {};
  stat(path, &status);
  g_autofree char *identity = g_strdup_printf("%lu %ld %ld.%09ld", status.st_ino, status.st_size,
                                              status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  key_add(key, path, identity);
}

// Debian keeps most of the code in libLLVM, which an upgrade may replace alone.
static char *identify(const char *bin) {
  g_autoptr(Key) key = key_new("prebuilt toolchain 2");
  for (const char *const *relative = STRV(".", "../lib", "../lib64"); *relative; relative++) {
    g_autofree char *directory = g_build_filename(bin, *relative, NULL);
    g_auto(GStrv) names = folder_list(directory);
    for (char **name = names; *name; name++)
      if (g_str_equal(*relative, ".") || strstr(*name, ".so")) {
        g_autofree char *path = g_build_filename(directory, *name, NULL);
        add_file_identity(key, path);
      }
  }
  return key_finish(key);
}

static char *version_line(const char *bin) {
  for (const char *const *tool = STRV("ld.lld", "clang"); *tool; tool++) {
    g_autofree char *path = g_build_filename(bin, *tool, NULL);
    g_autofree char *text =
        process_run(&(Launch){.argv = STRV(path, "--version"), .timeout_seconds = 10}, NULL);
    if (text)
      return g_strndup(text, strcspn(text, "\n"));
  }
  return g_strdup("");
}

Toolchain *prebuilt_open(const char *bin) {
  Toolchain *toolchain = g_new0(Toolchain, 1);
  toolchain->bin = g_strdup(bin);
  toolchain->id = identify(bin);
  toolchain->configuration = version_line(bin);
  toolchain->major = text_find_number(toolchain->configuration, "(?:LLD|version) (\\d+)\\.");
  return toolchain;
}
