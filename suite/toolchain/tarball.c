#include "suite/toolchain/tarball.h"

#include "results/support/error.h"
#include "suite/process/machine.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_free)

enum { BLOCK_BYTES = 1 << 18 };

static gboolean fail(Archive *from, Archive *to, const char *tarball, GError **error) {
  Archive *failed = archive_errno(to) ? to : from;
  return FAIL(error, ERROR_FAILED, "%s: %s (%s)", tarball, archive_error_string(failed),
              g_strerror(archive_errno(failed)));
}

// A warning here is only about a name's character set.
static gboolean copy_entry(Archive *from, Archive *to, struct archive_entry *entry) {
  if (archive_write_header(to, entry) < ARCHIVE_WARN)
    return FALSE;
  g_autofree char *block = g_malloc(BLOCK_BYTES);
  la_ssize_t length = 0;
  while (archive_entry_size(entry) > 0 &&
         (length = archive_read_data(from, block, BLOCK_BYTES)) > 0)
    if (archive_write_data(to, block, (size_t)length) != length)
      return FALSE;
  return length == 0 && archive_write_finish_entry(to) == ARCHIVE_OK;
}

static gboolean pack_path(Archive *disk, Archive *tar, const char *folder, const char *relative) {
  g_autofree char *path = g_strconcat(folder, "/", relative, NULL);
  if (archive_read_disk_open(disk, path) != ARCHIVE_OK)
    return FALSE;
  struct archive_entry *entry;
  int status;
  while ((status = archive_read_next_header(disk, &entry)) == ARCHIVE_OK) {
    archive_read_disk_descend(disk);
    g_autofree char *name = g_strdup(archive_entry_pathname(entry) + strlen(folder) + 1);
    archive_entry_set_pathname(entry, name);
    // CMake may link one program to another by its absolute path in the build tree.
    const char *target = archive_entry_symlink(entry);
    g_autofree char *sibling =
        target && g_str_has_prefix(target, folder) ? g_path_get_basename(target) : NULL;
    if (sibling)
      archive_entry_set_symlink(entry, sibling);
    if (!copy_entry(disk, tar, entry))
      return FALSE;
  }
  return status == ARCHIVE_EOF && archive_read_close(disk) == ARCHIVE_OK;
}

gboolean tarball_pack(const char *tarball, const char *folder, const char *const *paths,
                      GError **error) {
  g_autoptr(Archive) disk = archive_read_disk_new();
  g_autoptr(Archive) tar = archive_write_new();
  archive_read_disk_set_behavior(disk, ARCHIVE_READDISK_NO_XATTR | ARCHIVE_READDISK_NO_ACL |
                                           ARCHIVE_READDISK_NO_SPARSE);
  archive_write_set_format_gnutar(tar);
  archive_write_add_filter_zstd(tar);
  g_autofree char *threads = g_strdup_printf("%u", MIN(machine_core_count(), 8));
  archive_write_set_filter_option(tar, "zstd", "threads", threads);
  gboolean is_packed = archive_write_open_filename(tar, tarball) == ARCHIVE_OK;
  for (; is_packed && *paths; paths++)
    is_packed = pack_path(disk, tar, folder, *paths);
  return (is_packed && archive_write_close(tar) == ARCHIVE_OK) || fail(disk, tar, tarball, error);
}

gboolean tarball_unpack(const char *tarball, const char *folder, GError **error) {
  // libarchive refuses to write through any symbolic link, those above the folder too.
  g_autofree char *root = realpath(folder, NULL);
  g_autoptr(Archive) tar = archive_read_new();
  g_autoptr(Archive) disk = archive_write_disk_new();
  archive_read_support_format_tar(tar);
  archive_read_support_filter_zstd(tar);
  archive_write_disk_set_options(disk, ARCHIVE_EXTRACT_TIME | ARCHIVE_EXTRACT_SECURE_SYMLINKS |
                                           ARCHIVE_EXTRACT_SECURE_NODOTDOT);
  struct archive_entry *entry;
  int status = archive_read_open_filename(tar, tarball, BLOCK_BYTES);
  while (status == ARCHIVE_OK && (status = archive_read_next_header(tar, &entry)) == ARCHIVE_OK) {
    g_autofree char *path = g_build_filename(root, archive_entry_pathname(entry), NULL);
    archive_entry_set_pathname(entry, path);
    archive_entry_set_hardlink(entry, NULL);
    if (!copy_entry(tar, disk, entry))
      status = ARCHIVE_FATAL;
  }
  return (status == ARCHIVE_EOF && archive_write_close(disk) == ARCHIVE_OK) ||
         fail(tar, disk, tarball, error);
}
