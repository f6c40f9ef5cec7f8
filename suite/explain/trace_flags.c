#include "suite/explain/trace_flags.h"

#include "results/support/files.h"
#include "results/support/text.h"
#include "suite/explain/pass_names.h"

#include <string.h>

// The default, 500 microseconds, hides a pass that is spread over thousands of small functions.
// With 0, writing the trace can take longer than the link.
#define GRANULARITY "time-trace-granularity=10"
// A pass that never reaches the granularity has no span, and would look new on becoming slow.
#define LIST_PIPELINE "-debug-pass=Structure"

static gboolean mentions(const Input *input, const char *text) {
  for (char **word = input->argv; *word; word++)
    if (strstr(*word, text))
      return TRUE;
  return FALSE;
}

static gboolean only_compiles(const Input *input) {
  return g_strv_contains(CONST_STRV(input->argv), "-c") ||
         g_strv_contains(CONST_STRV(input->argv), "-S");
}

typedef struct {
  const char *trace[4];
  const char *pipeline[3];
} Flags;

// Only the bare --time-trace works on every lld; it writes beside the output.
static Flags flags_for(const Input *input) {
  g_autofree char *tool = g_path_get_basename(input->argv[0]);
  if (g_regex_match_simple("^((ld|ld64)\\.lld|wasm-ld)(-\\d+)?$", tool, G_REGEX_RAW, 0))
    return (Flags){{"--time-trace", "--" GRANULARITY}, {"-mllvm", LIST_PIPELINE}};
  if (g_regex_match_simple("^(opt|llc)(-\\d+)?$", tool, G_REGEX_RAW, 0))
    return (Flags){{"-time-trace", "-" GRANULARITY, "-time-trace-file={out}.time-trace"},
                   {LIST_PIPELINE}};
  if (g_str_has_prefix(tool, "clang") && only_compiles(input))
    return (Flags){{"-ftime-trace", "-f" GRANULARITY}, {"-mllvm", LIST_PIPELINE}};
  if (g_str_has_prefix(tool, "clang") &&
      (mentions(input, "-fuse-ld=") || mentions(input, "ld.lld")))
    return (Flags){{"-Wl,--time-trace,--" GRANULARITY}, {"-Wl,-mllvm," LIST_PIPELINE}};
  return (Flags){0};
}

char **trace_flags(const Input *input, gboolean lists_pipeline) {
  Flags flags = flags_for(input);
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_addv(words, flags.trace);
  if (lists_pipeline && !mentions(input, "-debug-pass="))
    g_strv_builder_addv(words, flags.pipeline);
  if (flags.trace[0] && !mentions(input, "{out}"))
    g_strv_builder_add_many(words, "-o", "{out}", NULL);
  return g_strv_builder_end(words);
}

char *trace_flags_find_trace(const char *folder) {
  g_auto(GStrv) names = folder_list(folder);
  for (char **name = names; *name; name++)
    if (g_str_has_suffix(*name, ".time-trace") || g_str_has_suffix(*name, ".json"))
      return g_build_filename(folder, *name, NULL);
  return NULL;
}

static void add_to_pipeline(gpointer raw_name, G_GNUC_UNUSED gpointer value, gpointer pipeline) {
  PassName pass = pass_name_lookup(raw_name, TRUE);
  if (!pass.is_wrapper)
    g_hash_table_add(pipeline, g_strdup(pass.name));
  g_free(pass.name);
}

// Each module prints "Pass Arguments: ...", some names that are no passes, and then an indented
// tree.
void trace_flags_read_pipeline(const char *output, Profile *profile) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  g_autofree char *copy = g_strdup(output);
  enum { OUTSIDE, IN_HEAD, IN_TREE } place = OUTSIDE;
  for (char *rest = copy, *line; (line = strsep(&rest, "\n"));) {
    gboolean is_indented = g_str_has_prefix(line, "  ");
    if (g_str_has_prefix(line, "Pass Arguments:"))
      place = IN_HEAD;
    else if (place != OUTSIDE && is_indented)
      place = IN_TREE;
    else if (place == IN_TREE)
      place = OUTSIDE;
    if (place == IN_TREE)
      g_hash_table_add(seen, g_strstrip(line));
  }
  g_hash_table_foreach(seen, add_to_pipeline, profile->pipelines[PIPELINE_LEGACY]);
}
