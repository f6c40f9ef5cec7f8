#include "suite/process/machine.h"

#include "results/support/files.h"
#include "results/support/text.h"
#include "suite/process/scratch.h"

#include <math.h>

// `files` holds paths and their contents in turn.
static GroupLimits limits_with(const char *membership, const char *const *files) {
  g_autoptr(Scratch) root = scratch_new(NULL, NULL);
  for (; *files; files += 2) {
    g_autofree char *path = g_build_filename(scratch_path(root), files[0], NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_true(folder_make(folder, NULL) && g_file_set_contents(path, files[1], -1, NULL));
  }
  return machine_group_limits(scratch_path(root), membership);
}

static void test_version_2_takes_the_tightest_parent(void) {
  GroupLimits limits = limits_with(
      "0::/pod/job\n", STRV("pod/cpu.max", "250000 100000\n", "pod/job/cpu.max", "max 100000\n",
                            "pod/memory.max", "9000\n", "pod/memory.current", "5000\n",
                            "pod/memory.stat", "anon 2000\ninactive_file 1000\nactive_file 500\n",
                            "pod/job/memory.max", "max\n", "pod/job/memory.current", "100\n"));
  g_assert_cmpfloat(limits.cores, ==, 2.5);
  g_assert_cmpfloat(limits.free_bytes, ==, 5500);
}

static void test_version_1_in_a_container_sees_only_the_top(void) {
  GroupLimits limits = limits_with(
      "5:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/\n",
      STRV("cpu,cpuacct/cpu.cfs_quota_us", "50000\n", "cpu,cpuacct/cpu.cfs_period_us", "100000\n",
           "memory/memory.limit_in_bytes", "4000\n", "memory/memory.usage_in_bytes", "1000\n"));
  g_assert_cmpfloat(limits.cores, ==, 0.5);
  g_assert_cmpfloat(limits.free_bytes, ==, 3000);
}

static void test_no_limits(void) {
  GroupLimits limits = limits_with(
      "1:cpu:/\n", STRV("cpu/cpu.cfs_quota_us", "-1\n", "cpu/cpu.cfs_period_us", "100000\n"));
  g_assert_true(isinf(limits.cores) && isinf(limits.free_bytes));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/machine/version-2", test_version_2_takes_the_tightest_parent);
  g_test_add_func("/machine/version-1", test_version_1_in_a_container_sees_only_the_top);
  g_test_add_func("/machine/no-limits", test_no_limits);
  return g_test_run();
}
