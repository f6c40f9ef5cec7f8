#include "suite/process/guard_sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// struct landlock_ruleset_attr, of which Debian 12's headers have only the first field. Each
// Landlock release appends bits to these masks.
enum { MASK_FILESYSTEM, MASK_NETWORK, MASK_SCOPE, MASK_COUNT };
typedef struct {
  uint64_t masks[MASK_COUNT];
} RulesetAttributes;

static const uint64_t known_masks[MASK_COUNT] = {
    [MASK_FILESYSTEM] = (1 << 17) - 1, // up to LANDLOCK_ACCESS_FS_RESOLVE_UNIX
    [MASK_NETWORK] = (1 << 4) - 1,     // bind and connect, for TCP and UDP
    [MASK_SCOPE] = (1 << 2) - 1};      // abstract UNIX sockets, and signals

enum : uint64_t {
  ACCESS_TRUNCATE = 1 << 14, // LANDLOCK_ACCESS_FS_TRUNCATE
  ACCESS_READ =
      LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
  // No symbolic link or special file: ltowatch opens paths in this directory, and is not confined.
  ACCESS_WRITE = ACCESS_READ | ACCESS_TRUNCATE | LANDLOCK_ACCESS_FS_WRITE_FILE |
                 LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
                 LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
                 LANDLOCK_ACCESS_FS_REFER,
  // All that a rule for a path other than a directory may hold.
  ACCESS_OF_FILES = ACCESS_TRUNCATE | LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE |
                    LANDLOCK_ACCESS_FS_WRITE_FILE,
};

static const char *const system_paths[] = {"/usr",
                                           "/bin",
                                           "/lib",
                                           "/lib32",
                                           "/lib64",
                                           "/etc/ld.so.cache",
                                           "/dev/zero",
                                           "/dev/urandom",
                                           "/proc/cpuinfo",
                                           "/proc/self",
                                           "/sys/devices/system/cpu",
                                           nullptr};

static int create_ruleset(const RulesetAttributes *attributes) {
  return (int)syscall(SYS_landlock_create_ruleset, attributes, sizeof *attributes, 0);
}

// The known bits of one mask, less those that are too new for this kernel.
static uint64_t find_supported_mask(int index) {
  RulesetAttributes attributes = {};
  for (uint64_t mask = known_masks[index]; mask != 0; mask >>= 1) {
    attributes.masks[index] = mask;
    int ruleset = create_ruleset(&attributes);
    if (ruleset >= 0) {
      close(ruleset);
      return mask;
    }
  }
  return 0;
}

// A path that cannot be opened stays denied.
static bool allow_path(int ruleset, const char *path, uint64_t access) {
  int fd = open(path, O_PATH | O_CLOEXEC);
  if (fd < 0)
    return true;
  struct stat status;
  bool is_directory = fstat(fd, &status) == 0 && S_ISDIR(status.st_mode);
  struct landlock_path_beneath_attr rule = {is_directory ? access : access & ACCESS_OF_FILES, fd};
  bool is_added =
      syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
  close(fd);
  return is_added;
}

static bool restrict_self(const char *writable_directory, char *const *readable_paths) {
  RulesetAttributes attributes;
  for (int i = 0; i < MASK_COUNT; i++)
    attributes.masks[i] = find_supported_mask(i);
  uint64_t write_access = ACCESS_WRITE & attributes.masks[MASK_FILESYSTEM];
  int ruleset = create_ruleset(&attributes);
  bool is_complete = ruleset >= 0 && allow_path(ruleset, writable_directory, write_access) &&
                     allow_path(ruleset, "/dev/null", write_access);
  for (const char *const *path = system_paths; is_complete && *path; path++)
    is_complete = allow_path(ruleset, *path, ACCESS_READ);
  for (; is_complete && *readable_paths; readable_paths++)
    is_complete = allow_path(ruleset, *readable_paths, ACCESS_READ);
  return is_complete && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
}

int sandbox_execute(char **arguments) {
  char **separator = arguments + 1;
  while (*separator && strcmp(*separator, "--") != 0)
    separator++;
  if (!*separator || !separator[1]) {
    fputs("ltowatch-guard: error: confine needs -- COMMAND\n", stderr);
    return 2;
  }
  *separator = nullptr;
  if (!restrict_self(arguments[0], arguments + 1)) {
    perror("ltowatch-guard: error: cannot apply the Landlock ruleset");
    return 126;
  }
  execvp(separator[1], separator + 1);
  fprintf(stderr, "ltowatch-guard: error: cannot execute %s: %s\n", separator[1], strerror(errno));
  return 127;
}
