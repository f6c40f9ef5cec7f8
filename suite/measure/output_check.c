#include "suite/measure/output_check.h"

#include "corpora/object_file.h"

typedef struct {
  GMappedFile *mapping;
  gsize length;
  ObjectFile *object;
} OutputFile;

static OutputFile output_file_open(const char *path) {
  OutputFile file = {g_mapped_file_new(path, FALSE, nullptr)};
  file.length = file.mapping ? g_mapped_file_get_length(file.mapping) : 0;
  file.object =
      object_file_parse(file.length ? g_mapped_file_get_contents(file.mapping) : "", file.length);
  return file;
}

static void output_file_clear(OutputFile *file) {
  object_file_free(file->object);
  g_clear_pointer(&file->mapping, g_mapped_file_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OutputFile, output_file_clear)

static char *find_format_defect(const OutputFile *file, const OutputFile *reference) {
  const char *format = object_file_get_format(file->object);
  const char *expected_format = object_file_get_format(reference->object);
  if (file->length == 0 && reference->length > 0)
    return g_strdup("its output is empty");
  if (!expected_format || g_strcmp0(format, expected_format) == 0)
    return nullptr;
  return g_strdup_printf("its output is %s, and the other side's is %s",
                         format ? format : "truncated or not an object file", expected_format);
}

// Where both sides lack equally many functions, and not all, those were renamed, as by a change in
// name mangling.
static char *find_symbol_defect(const OutputFile *file, const OutputFile *reference) {
  guint missing_count = object_file_count_missing(file->object, reference->object);
  guint extra_count = object_file_count_missing(reference->object, file->object);
  bool lacks_all = missing_count >= object_file_count_exports(reference->object);
  if (missing_count == 0 || missing_count < extra_count ||
      (missing_count == extra_count && !lacks_all))
    return nullptr;
  return g_strdup_printf("its output lacks %s that the other side's defines",
                         text_count(missing_count, "function").text);
}

char *output_check_find_defect(const char *const paths[2], guint *invalid_side) {
  g_auto(OutputFile) old = output_file_open(paths[OLD]);
  g_auto(OutputFile) new = output_file_open(paths[NEW]);
  char *(*const checks[])(const OutputFile *, const OutputFile *) = {find_format_defect,
                                                                     find_symbol_defect};
  for (guint i = 0; i < G_N_ELEMENTS(checks); i++) {
    char *defect = checks[i](&new, &old);
    *invalid_side = defect ? NEW : OLD;
    if (defect || (defect = checks[i](&old, &new)))
      return defect;
  }
  return nullptr;
}
