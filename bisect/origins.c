#include "bisect/origins.h"

#include "bisect/objects.h"

gboolean origins_find(History *history, const char *commit, const Reads *reads, Origin *origins,
                      guint count, GError **error) {
  if (count == 0)
    return TRUE;
  g_autoptr(Definitions) search = definitions_new(origins, count);
  g_autoptr(GArray) files = objects_diff_read(history, NULL, commit, reads, error);
  if (!files || !objects_prefetch(history, files, error))
    return FALSE;
  for (guint i = 0; i < files->len; i++) {
    const Edit *file = &g_array_index(files, Edit, i);
    if (!entry_is_file(&file->new) || g_str_has_suffix(file->path, ".td"))
      continue;
    g_autoptr(git_blob) blob = objects_blob(history, &file->new.id, error);
    if (!blob)
      return FALSE;
    g_autofree char *text = g_strndup(git_blob_rawcontent(blob), git_blob_rawsize(blob));
    definitions_scan(search, g_intern_string(file->path), text);
  }
  return TRUE;
}
