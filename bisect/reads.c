#include "bisect/reads.h"

#include "results/support/files.h"
#include "results/support/json.h"
#include "results/support/order.h"

struct Steps {
  guint64 *words;
  gsize length;
};

struct Reads {
  GHashTable *files;   // path -> Steps
  GHashTable *folders; // above those files
  GHashTable *numbers; // a step's name -> its number
  GPtrArray *names;    // the reverse, ending in NULL
};

Steps *steps_new(void) {
  return g_new0(Steps, 1);
}

void steps_free(Steps *steps) {
  if (steps)
    g_free(steps->words);
  g_free(steps);
}

static void steps_grow(Steps *steps, gsize length) {
  if (length <= steps->length)
    return;
  steps->words = g_renew(guint64, steps->words, length);
  memset(steps->words + steps->length, 0, (length - steps->length) * sizeof(guint64));
  steps->length = length;
}

void steps_add(Steps *steps, guint step) {
  steps_grow(steps, step / 64 + 1);
  steps->words[step / 64] |= (guint64)1 << step % 64;
}

void steps_unite(Steps *steps, const Steps *more) {
  steps_grow(steps, more->length);
  for (gsize i = 0; i < more->length; i++)
    steps->words[i] |= more->words[i];
}

void steps_intersect(Steps *steps, const Steps *other) {
  for (gsize i = 0; i < steps->length; i++)
    steps->words[i] &= i < other->length ? other->words[i] : 0;
}

guint steps_count_shared(const Steps *one, const Steps *other) {
  guint count = 0;
  for (gsize i = 0; i < MIN(one->length, other->length); i++)
    count += __builtin_popcountll(one->words[i] & other->words[i]);
  return count;
}

guint steps_count(const Steps *steps) {
  return steps_count_shared(steps, steps);
}

bool steps_contains(const Steps *steps, guint step) {
  return step / 64 < steps->length && steps->words[step / 64] >> step % 64 & 1;
}

int steps_next(const Steps *steps, guint step) {
  for (; step / 64 < steps->length; step = (step / 64 + 1) * 64)
    if (steps->words[step / 64] >> step % 64)
      return (int)step + __builtin_ctzll(steps->words[step / 64] >> step % 64);
  return -1;
}

guint steps_first(const Steps *steps) {
  return MAX(steps_next(steps, 0), 0);
}

Reads *reads_new(void) {
  Reads *reads = g_new(Reads, 1);
  reads->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)steps_free);
  reads->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  reads->numbers = g_hash_table_new(g_str_hash, g_str_equal);
  reads->names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  return reads;
}

void reads_free(Reads *reads) {
  if (!reads)
    return;
  g_hash_table_unref(reads->files);
  g_hash_table_unref(reads->folders);
  g_hash_table_unref(reads->numbers);
  g_ptr_array_unref(reads->names);
  g_free(reads);
}

guint reads_step(Reads *reads, const char *name) {
  gpointer number;
  if (!g_hash_table_lookup_extended(reads->numbers, name, NULL, &number)) {
    char *copy = g_strdup(name);
    number = GUINT_TO_POINTER(reads->names->len);
    g_ptr_array_add(reads->names, copy);
    g_hash_table_insert(reads->numbers, copy, number);
  }
  return GPOINTER_TO_UINT(number);
}

Steps *reads_add(Reads *reads, const char *path) {
  Steps *steps = g_hash_table_lookup(reads->files, path);
  if (steps)
    return steps;
  steps = steps_new();
  g_hash_table_insert(reads->files, g_strdup(path), steps);
  for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
    g_hash_table_add(reads->folders, g_strndup(path, slash - path));
  return steps;
}

const Steps *reads_find(const Reads *reads, const char *path) {
  return g_hash_table_lookup(reads->files, path);
}

gboolean reads_enters(const Reads *reads, const char *folder) {
  return g_hash_table_contains(reads->folders, folder);
}

const char **reads_paths(const Reads *reads) {
  guint count;
  const char **paths = (const char **)g_hash_table_get_keys_as_array(reads->files, &count);
  qsort(paths, count, sizeof *paths, compare_texts);
  return paths;
}

guint reads_step_count(const Reads *reads) {
  return reads->names->len;
}

// A file's steps are saved as its bit set in base 64: lists of numbers would take megabytes. The
// byte order is the host's, as is that of the programs that the file is kept with.
gboolean reads_save(const Reads *reads, const char *path, GError **error) {
  g_autoptr(cJSON) json = json_document_new();
  json_add_strv(json, "steps", (const char *const *)reads->names->pdata);
  cJSON *files = cJSON_AddObjectToObject(json, "files");
  g_autofree const char **paths = reads_paths(reads);
  for (const char **file = paths; *file; file++) {
    const Steps *steps = reads_find(reads, *file);
    g_autofree char *bits = g_base64_encode((guchar *)steps->words, steps->length * 8);
    json_add_text(files, *file, bits);
  }
  g_autofree char *text = json_to_text(json);
  return file_put(path, text, -1, 0666, error);
}

static void add_saved_steps(Steps *steps, const char *bits, const guint *numbers, guint count) {
  gsize size;
  g_autofree guint64 *words = (guint64 *)g_base64_decode(bits, &size);
  for (guint i = 0; i < count && i / 64 < size / 8; i++)
    if (words[i / 64] >> i % 64 & 1)
      steps_add(steps, numbers[i]);
}

gboolean reads_load(Reads *reads, const char *path, GError **error) {
  g_autoptr(cJSON) json = json_document_read(path, error);
  if (!json)
    return FALSE;
  g_auto(GStrv) names = json_strv(json, "steps");
  guint count = g_strv_length(names);
  g_autofree guint *numbers = g_new(guint, count);
  for (guint i = 0; i < count; i++)
    numbers[i] = reads_step(reads, names[i]);
  const cJSON *file;
  cJSON_ArrayForEach (file, json_get(json, "files"))
    if (file->string && cJSON_IsString(file))
      add_saved_steps(reads_add(reads, file->string), file->valuestring, numbers, count);
  return TRUE;
}
