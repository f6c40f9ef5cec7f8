#include "corpora/import/unpack.h"

#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <sys/statvfs.h>
#include <unistd.h>

typedef struct archive Archive;
typedef struct archive_entry Entry;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

enum { BLOCK_BYTES = 1 << 16 };

typedef struct {
  Archive *archive;
  const char *path;
  const char *folder; // NULL while only checking
  guint entries;
  double bytes;
} Pass;

char *path_confine(const char *path) {
  g_auto(GStrv) parts = g_strsplit(path, "/", -1);
  g_autoptr(GPtrArray) kept = g_ptr_array_new();
  for (char **part = parts; *part; part++) {
    if (g_str_equal(*part, "..") && kept->len == 0)
      return NULL;
    if (g_str_equal(*part, ".."))
      g_ptr_array_remove_index(kept, kept->len - 1);
    else if (**part && !g_str_equal(*part, "."))
      g_ptr_array_add(kept, *part);
  }
  g_ptr_array_add(kept, NULL);
  return g_strjoinv("/", (char **)kept->pdata);
}

// Filters are named one by one, since "all" would hand some formats to outside programs.
static Archive *reader_new(void) {
  Archive *archive = archive_read_new();
  archive_read_support_filter_gzip(archive);
  archive_read_support_filter_bzip2(archive);
  archive_read_support_filter_xz(archive);
  archive_read_support_filter_zstd(archive);
  archive_read_support_filter_lz4(archive);
  archive_read_support_format_tar(archive);
  archive_read_support_format_zip(archive);
  archive_read_support_format_raw(archive);
  return archive;
}

static gboolean fail_damaged(const Pass *pass, GError **error) {
  const char *cause = archive_error_string(pass->archive);
  return FAIL(error, ERROR_INPUT, "the archive is damaged or cut short (%s)",
              cause ? cause : "unreadable data");
}

// libarchive's name for the format; 0 for a file that is neither an archive nor compressed.
static int packed_format(const char *path) {
  g_autoptr(Archive) archive = reader_new();
  Entry *entry;
  if (archive_read_open_filename(archive, path, BLOCK_BYTES) != ARCHIVE_OK)
    return ARCHIVE_FORMAT_RAW; // even plain files open, so a decompressor has failed
  archive_read_next_header(archive, &entry);
  int format = archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK;
  return format == ARCHIVE_FORMAT_RAW && archive_filter_count(archive) == 1 ? 0 : format;
}

gboolean unpack_recognises(const char *path) {
  return packed_format(path) != 0;
}

// In the C locale a tar's names come byte for byte, which is how its response file has them, but a
// zip's names with accents do not come at all.
static int read_header(Archive *archive, gboolean is_zip, Entry **entry, char **name) {
  locale_t utf8 = is_zip ? newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL) : NULL;
  locale_t before = uselocale(utf8);
  int status = archive_read_next_header(archive, entry);
  *name = status == ARCHIVE_OK || status == ARCHIVE_WARN ? g_strdup(archive_entry_pathname(*entry))
                                                         : NULL;
  uselocale(before);
  if (utf8)
    freelocale(utf8);
  return status;
}

static char *entry_place(const char *name, GError **error) {
  guint depth = 0;
  for (const char *at = name; *at; at++)
    depth += *at == '/';
  if (depth > UNPACK_LIMIT_DEPTH)
    return FAIL_NULL(error, ERROR_INPUT, "an entry lies deeper than the limit of %d folders",
                     UNPACK_LIMIT_DEPTH);
  char *place = *name == '/' ? NULL : path_confine(name);
  if (place)
    return place;
  g_autofree char *shown = text_printable(name);
  return FAIL_NULL(error, ERROR_INPUT, "the entry '%s' points outside the archive", shown);
}

static gboolean count_bytes(Pass *pass, double bytes, GError **error) {
  pass->bytes += MAX(bytes, 0);
  return pass->bytes <= UNPACK_LIMIT_GB * 1e9 ||
         FAIL(error, ERROR_INPUT, "it unpacks to more than the limit of %d GB", UNPACK_LIMIT_GB);
}

static gboolean fail_write(const char *path, GError **error) {
  int cause = errno;
  g_autofree char *shown = text_printable(path);
  return FAIL(error, ERROR_FAILED, "cannot write %s: %s", shown, g_strerror(cause));
}

// A header may state no size or a false one, so the bytes themselves are counted. `fd` -1 only
// counts.
static gboolean copy_data(Pass *pass, int fd, const char *path, GError **error) {
  g_autofree char *block = g_malloc(BLOCK_BYTES);
  for (la_ssize_t count; (count = archive_read_data(pass->archive, block, BLOCK_BYTES)) != 0;) {
    if (count < 0)
      return fail_damaged(pass, error);
    if (!count_bytes(pass, (double)count, error))
      return FALSE;
    for (ssize_t done = 0, step; fd >= 0 && done < count; done += step)
      if ((step = write(fd, block + done, count - done)) < 0)
        return fail_write(path, error);
  }
  return TRUE;
}

static gboolean write_entry(Pass *pass, const char *place, const char *twin, GError **error) {
  g_autofree char *path = g_build_filename(pass->folder, place, NULL);
  if (!parent_make(path, error))
    return FALSE;
  // As in tar, a later entry of the same name wins.
  unlink(path);
  if (twin) {
    g_autofree char *twin_path = g_build_filename(pass->folder, twin, NULL);
    return link(twin_path, path) == 0 || fail_write(path, error);
  }
  int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (fd < 0)
    return fail_write(path, error);
  gboolean is_copied = copy_data(pass, fd, path, error);
  return close(fd) == 0 ? is_copied : is_copied && fail_write(path, error);
}

static gboolean take_entry(Pass *pass, Entry *entry, const char *name, GError **error) {
  if (++pass->entries > UNPACK_LIMIT_ENTRIES)
    return FAIL(error, ERROR_INPUT, "it has more than the limit of %d entries",
                UNPACK_LIMIT_ENTRIES);
  const char *hard_link = archive_entry_hardlink(entry);
  g_autofree char *place = entry_place(name, error);
  g_autofree char *twin = place && hard_link ? entry_place(hard_link, error) : NULL;
  if (!place || (hard_link && !twin))
    return FALSE;
  // macOS adds files of its own to the archives that it makes.
  if (archive_entry_filetype(entry) == AE_IFDIR || g_str_has_prefix(place, "__MACOSX/") ||
      g_str_has_prefix(place, "._"))
    return TRUE;
  if (!*place || (!twin && archive_entry_filetype(entry) != AE_IFREG)) {
    g_autofree char *shown = text_printable(name);
    return FAIL(error, ERROR_INPUT,
                "the entry '%s' is a symbolic link or a special file, which lld never records",
                shown);
  }
  if (pass->folder)
    return write_entry(pass, place, twin, error);
  return archive_entry_size_is_set(entry)
             ? count_bytes(pass, (double)archive_entry_size(entry), error)
             : copy_data(pass, -1, NULL, error);
}

static char *name_less_extension(const char *path) {
  char *name = g_path_get_basename(path);
  char *dot = strrchr(name, '.');
  if (dot && dot > name)
    *dot = '\0';
  return name;
}

static gboolean run_pass(Pass *pass, gboolean is_zip, GError **error) {
  g_autoptr(Archive) archive = pass->archive = reader_new();
  if (archive_read_open_filename(archive, pass->path, BLOCK_BYTES) != ARCHIVE_OK)
    return fail_damaged(pass, error);
  for (Entry *entry;;) {
    g_autofree char *name = NULL;
    if (read_header(archive, is_zip, &entry, &name) == ARCHIVE_EOF)
      return TRUE;
    if (!name)
      return fail_damaged(pass, error);
    g_autofree char *own_name =
        archive_format(archive) == ARCHIVE_FORMAT_RAW ? name_less_extension(pass->path) : NULL;
    if (!take_entry(pass, entry, own_name ? own_name : name, error))
      return FALSE;
  }
}

static gboolean check_room(const char *folder, double bytes, GError **error) {
  struct statvfs disk;
  if (statvfs(folder, &disk) != 0)
    return fail_write(folder, error);
  double room = (double)disk.f_bavail * (double)disk.f_frsize;
  return bytes <= room || FAIL(error, ERROR_FAILED, "it unpacks to %s, and the disk has %s free",
                               text_bytes(bytes).text, text_bytes(room).text);
}

gboolean unpack(const char *path, const char *folder, GError **error) {
  gboolean is_zip = packed_format(path) == ARCHIVE_FORMAT_ZIP;
  Pass check = {.path = path}, write = {.path = path, .folder = folder};
  return run_pass(&check, is_zip, error) && folder_make(folder, error) &&
         check_room(folder, check.bytes, error) && run_pass(&write, is_zip, error);
}
