#include "suite/explain/report_directory.h"

#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/key.h"
#include "results/support/order.h"
#include "suite/process/scratch.h"

#include <sys/stat.h>

#define CHECKSUM_FILE ".checksum"
#define CHECKSUM_COMMENT "\n<!-- checksum "

static constexpr size_t MAX_REPORT_BYTES = 16 << 20;

static char *append_checksum(const char *markdown) {
  g_autoptr(Key) key = key_new("report checksum 1");
  key_add(key, "text", markdown);
  g_autofree char *checksum = key_finish(key);
  return g_strconcat(markdown, CHECKSUM_COMMENT, checksum, " -->\n", nullptr);
}

static bool is_report_unmodified(const char *path) {
  g_autofree char *text = file_read(path, MAX_REPORT_BYTES, nullptr, nullptr);
  const char *comment = text ? g_strrstr(text, CHECKSUM_COMMENT) : nullptr;
  if (!comment)
    return false;
  g_autofree char *markdown = g_strndup(text, comment - text);
  g_autofree char *expected = append_checksum(markdown);
  return g_str_equal(text, expected);
}

bool report_directory_write_report(const char *directory, const char *markdown, GError **error) {
  g_autofree char *path = g_build_filename(directory, "report.md", nullptr);
  if (g_file_test(path, G_FILE_TEST_EXISTS) && !is_report_unmodified(path))
    return FAIL(error, ERROR_INPUT, "%s has been edited, so it was not updated", path);
  g_autofree char *text = append_checksum(markdown);
  return file_replace(path, text, error);
}

// Covers each file's name, size and modification time: a bundle holds up to 1 GB.
static char *compute_bundle_checksum(const char *bundle_directory, GError **error) {
  g_auto(GStrv) files = folder_files(bundle_directory, error);
  if (!files)
    return nullptr;
  g_autoptr(Key) key = key_new("bundle checksum 1");
  // folder_files() skips a .git directory.
  g_auto(GStrv) entries = folder_list(bundle_directory);
  for (char **entry = entries; *entry; entry++)
    if (!g_str_equal(*entry, CHECKSUM_FILE))
      key_add(key, "entry", *entry);
  for (char **file = files; *file; file++) {
    g_autofree char *path = g_build_filename(bundle_directory, *file, nullptr);
    if (!g_str_equal(*file, CHECKSUM_FILE))
      key_add_stamp(key, *file, path);
  }
  return key_finish(key);
}

static bool write_bundle_checksum(const char *bundle_directory, GError **error) {
  g_autofree char *path = g_build_filename(bundle_directory, CHECKSUM_FILE, nullptr);
  g_autofree char *checksum = compute_bundle_checksum(bundle_directory, error);
  return checksum && file_put(path, checksum, -1, 0666, error);
}

static bool is_bundle_unmodified(const char *bundle_directory) {
  g_autofree char *path = g_build_filename(bundle_directory, CHECKSUM_FILE, nullptr);
  g_autofree char *expected = file_read(path, 64, nullptr, nullptr);
  g_autofree char *actual = expected ? compute_bundle_checksum(bundle_directory, nullptr) : nullptr;
  return actual && g_str_equal(actual, expected);
}

static bool is_directory_unmodified(const char *directory) {
  g_auto(GStrv) names = folder_list(directory);
  bool is_unmodified = *names != nullptr;
  for (char **name = names; is_unmodified && *name; name++) {
    g_autofree char *path = g_build_filename(directory, *name, nullptr);
    is_unmodified = g_str_equal(*name, "bundle") ? is_bundle_unmodified(path)
                                                 : (g_str_equal(*name, "report.md") ||
                                                    g_str_equal(*name, "report.md.part")) &&
                                                       is_report_unmodified(path);
  }
  return is_unmodified;
}

static Lock *lock_reports(const char *reports_directory, GError **error) {
  g_autofree char *path = g_build_filename(reports_directory, ".lock", nullptr);
  return lock_take(path, LOCK_MODE_WAIT, error);
}

// Renames first: a half-deleted directory would look modified, and stay for good.
static bool remove_atomically(const char *reports_directory, const char *path, GError **error) {
  g_autoptr(Scratch) scratch = scratch_new(reports_directory, error);
  g_autofree char *target =
      scratch ? g_build_filename(scratch_path(scratch), "removed", nullptr) : nullptr;
  return target && path_rename(path, target, error);
}

char *report_directory_install(const char *reports_directory, const char *name,
                               const char *staged_directory, GError **error) {
  g_autofree char *bundle_directory = g_build_filename(staged_directory, "bundle", nullptr);
  if (g_file_test(bundle_directory, G_FILE_TEST_IS_DIR) &&
      !write_bundle_checksum(bundle_directory, error))
    return nullptr;
  g_autoptr(Lock) lock = lock_reports(reports_directory, error);
  if (!lock)
    return nullptr;
  for (guint number = 1;; number++) {
    g_autofree char *path = number == 1
                                ? g_build_filename(reports_directory, name, nullptr)
                                : g_strdup_printf("%s/%s-%u", reports_directory, name, number);
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    if (exists && !is_directory_unmodified(path))
      continue;
    return (!exists || remove_atomically(reports_directory, path, error)) &&
                   path_rename(staged_directory, path, error)
               ? g_steal_pointer(&path)
               : nullptr;
  }
}

typedef struct {
  char *directory;
  gint64 written_ns;
} StoredBundle;

static void stored_bundle_clear(gpointer bundle) {
  g_free(((StoredBundle *)bundle)->directory);
}

static int compare_newest_first(gconstpointer one, gconstpointer other) {
  return COMPARE(((const StoredBundle *)other)->written_ns,
                 ((const StoredBundle *)one)->written_ns);
}

static GArray *list_unmodified_bundles(const char *reports_directory) {
  GArray *bundles = g_array_new(false, false, sizeof(StoredBundle));
  g_array_set_clear_func(bundles, stored_bundle_clear);
  g_auto(GStrv) names = folder_list(reports_directory);
  for (char **name = names; *name; name++) {
    g_autofree char *directory = g_build_filename(reports_directory, *name, "bundle", nullptr);
    g_autofree char *checksum_path = g_build_filename(directory, CHECKSUM_FILE, nullptr);
    struct stat status;
    if (stat(checksum_path, &status) != 0 || !is_bundle_unmodified(directory))
      continue;
    StoredBundle bundle = {g_steal_pointer(&directory),
                           status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
    g_array_append_val(bundles, bundle);
  }
  g_array_sort(bundles, compare_newest_first);
  return bundles;
}

bool report_directory_trim_bundles(const char *reports_directory, double max_bytes,
                                   GError **error) {
  if (!g_file_test(reports_directory, G_FILE_TEST_IS_DIR))
    return true;
  g_autoptr(Lock) lock = lock_reports(reports_directory, error);
  if (!lock)
    return false;
  g_autoptr(GArray) bundles = list_unmodified_bundles(reports_directory);
  double total_bytes = 0;
  for (guint i = 0; i < bundles->len; i++) {
    const char *directory = g_array_index(bundles, StoredBundle, i).directory;
    total_bytes += path_bytes(directory);
    if (i > 0 && total_bytes > max_bytes && !remove_atomically(reports_directory, directory, error))
      return false;
  }
  return true;
}
