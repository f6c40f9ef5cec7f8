#include "suite/process/sandbox.h"

#include "results/support/error.h"
#include "results/support/text.h"
#include "suite/process/libraries.h"
#include "suite/process/process.h"

#include <errno.h>
#include <linux/landlock.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

bool sandbox_check_support(GError **error) {
  if (syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION) > 0)
    return true;
  const char *cause =
      errno == EOPNOTSUPP ? "it is disabled; add landlock to the kernel's lsm= parameter"
      : errno == ENOSYS   ? "it needs Linux 5.13 with CONFIG_SECURITY_LANDLOCK, and a container "
                            "that allows its system calls"
                          : g_strerror(errno);
  return FAIL(error, ERROR_FAILED,
              "imported files are run only under Landlock, which is unavailable: %s. If you trust "
              "the files, give --no-sandbox",
              cause);
}

// Not the whole prefix, which may be the user's home directory.
static void add_installation(GStrvBuilder *paths, const char *program) {
  g_autofree char *bin = g_path_get_dirname(program);
  for (const char *const *name = STRV(".", "../lib", "../lib64", "../libexec"); *name; name++) {
    g_autofree char *path = g_build_filename(bin, *name, nullptr);
    g_strv_builder_add(paths, path);
  }
}

char **sandbox_wrap_command(const char *const *argv, const char *writable_directory,
                            const char *const *readable_paths, GError **error) {
  if (!sandbox_check_support(error))
    return nullptr;
  g_autofree char *guard = process_installed_path(GUARD_PATH);
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  g_strv_builder_add_many(command, guard, "confine", writable_directory, nullptr);
  g_strv_builder_addv(command, (const char **)readable_paths);
  g_autofree char *program = g_find_program_in_path(argv[0]);
  g_autofree char *target = program ? realpath(program, nullptr) : nullptr;
  if (target) {
    add_installation(command, program);
    add_installation(command, target);
    g_strv_builder_addv(command, (const char **)libraries_list(target));
  }
  g_strv_builder_add(command, "--");
  g_strv_builder_addv(command, (const char **)argv);
  return g_strv_builder_end(command);
}

const char *const *sandbox_unwrap_command(const char *const *argv) {
  return g_str_has_suffix(argv[0], GUARD_PATH) ? argv + strv_index(argv, "--") + 1 : argv;
}
