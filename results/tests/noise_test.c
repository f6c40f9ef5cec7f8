#include "results/store/comparisons.h"
#include "results/support/files.h"

static double noise_after(Store *store, double noise, guint times) {
  for (guint i = 0; i < times; i++)
    g_assert_true(store_add_noise(store, "host", METHOD_SHARED, noise, 3, NULL));
  g_autoptr(cJSON) hosts = store_get_noise(store, NULL);
  return json_number(json_get(hosts, "host"), "shared");
}

static void a_stray_comparison_counts_little_and_a_busy_host_is_followed(void) {
  g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
  g_autofree char *path = g_build_filename(folder, "store.sqlite", NULL);
  Store *store = store_open(path, NULL);
  g_assert_cmpfloat_with_epsilon(noise_after(store, 0.005, 20), 0.005, 1e-9);
  g_assert_cmpfloat(noise_after(store, 0.1, 1), <, 0.006);
  g_assert_cmpfloat(noise_after(store, 0.015, 20), >, 0.012);
  store_close(store);
  path_remove(folder);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/noise/stray", a_stray_comparison_counts_little_and_a_busy_host_is_followed);
  return g_test_run();
}
