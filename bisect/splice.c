#include "bisect/splice.h"

// The base's lines from `start` up to `end`, counted from 0, give way to `text`.
typedef struct {
  int start, end;
  GString *text;
} Hunk;

static void hunk_clear(gpointer hunk) {
  g_string_free(((Hunk *)hunk)->text, TRUE);
}

static int add_hunk(G_GNUC_UNUSED const git_diff_delta *delta, const git_diff_hunk *found,
                    void *data) {
  int start = found->old_start - (found->old_lines > 0); // an insertion names the line before it
  Hunk hunk = {start, start + found->old_lines, g_string_new(NULL)};
  g_array_append_val((GArray *)data, hunk);
  return 0;
}

static int add_line(G_GNUC_UNUSED const git_diff_delta *delta,
                    G_GNUC_UNUSED const git_diff_hunk *hunk, const git_diff_line *line,
                    void *data) {
  GArray *hunks = data;
  if (line->origin == GIT_DIFF_LINE_ADDITION)
    g_string_append_len(g_array_index(hunks, Hunk, hunks->len - 1).text, line->content,
                        (gssize)line->content_len);
  return 0;
}

static gboolean add_hunks(GArray *hunks, const git_blob *base, const git_blob *edited) {
  git_diff_options options = GIT_DIFF_OPTIONS_INIT;
  options.context_lines = 0;
  return !git_blob_is_binary(base) && !git_blob_is_binary(edited) &&
         git_diff_blobs(base, NULL, edited, NULL, &options, NULL, NULL, add_hunk, add_line,
                        hunks) == 0;
}

static int compare_places(gconstpointer a, gconstpointer b) {
  const Hunk *one = a, *other = b;
  return one->start != other->start ? one->start - other->start : one->end - other->end;
}

static const char *skip_lines(const char *at, const char *end, int count) {
  for (; count > 0 && at < end; at++)
    count -= *at == '\n';
  return at;
}

GString *splice_edits(const git_blob *base, const git_blob *one, const git_blob *other) {
  g_autoptr(GArray) hunks = g_array_new(FALSE, FALSE, sizeof(Hunk));
  g_array_set_clear_func(hunks, hunk_clear);
  if (!add_hunks(hunks, base, one) || !add_hunks(hunks, base, other))
    return NULL;
  g_array_sort(hunks, compare_places);
  g_autoptr(GString) merged = g_string_new(NULL);
  const char *at = git_blob_rawcontent(base), *end = at + git_blob_rawsize(base);
  int line = 0;
  for (guint i = 0; i < hunks->len; i++) {
    const Hunk *hunk = &g_array_index(hunks, Hunk, i);
    if (hunk->start < line || (i > 0 && compare_places(hunk - 1, hunk) == 0))
      return NULL;
    const char *start = skip_lines(at, end, hunk->start - line);
    g_string_append_len(merged, at, start - at);
    g_string_append_len(merged, hunk->text->str, (gssize)hunk->text->len);
    at = skip_lines(start, end, hunk->end - hunk->start);
    line = hunk->end;
  }
  return g_string_append_len(g_steal_pointer(&merged), at, end - at);
}
