#include "corpora/import/link_line.h"

#include "corpora/import/unpack.h"
#include "results/support/error.h"
#include "results/support/text.h"

#include <string.h>

// Stands for each long option that is not in the table, as one from a later release.
static const LinkOption newer_option = {"", TAKES_JOINED, NEWEST_KNOWN_LLD + 1};

static void link_argument_free(LinkArgument *argument) {
  if (!argument)
    return;
  g_free(argument->name);
  g_free(argument->value);
  g_free(argument->written);
  g_free(argument);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LinkArgument, link_argument_free)

GPtrArray *link_line_new(void) {
  return g_ptr_array_new_with_free_func((GDestroyNotify)link_argument_free);
}

// Either text may be part of the argument's old ones.
static void argument_set(LinkArgument *argument, const char *name, const char *value) {
  LinkArgument old = *argument;
  argument->name = g_strdup(name);
  argument->value = g_strdup(value);
  argument->option = name ? link_option_find(name) : NULL;
  g_free(old.name);
  g_free(old.value);
}

LinkArgument *link_argument_new(const char *name, const char *value) {
  LinkArgument *argument = g_new0(LinkArgument, 1);
  argument_set(argument, name, value);
  argument->written = g_strdup(value);
  return argument;
}

gboolean link_argument_is(const LinkArgument *argument, const char *name) {
  return g_strcmp0(argument->name, name) == 0;
}

// Takes `NAME`, `NAME=VALUE` and the two names that run into their value.
static void argument_split(LinkArgument *argument, const char *text) {
  gsize length = g_str_has_prefix(text, "lto-O")     ? strlen("lto-O")
                 : g_str_has_prefix(text, "lto-CGO") ? strlen("lto-CGO")
                                                     : strcspn(text, "=");
  g_autofree char *name = g_strndup(text, length);
  argument_set(argument, name, text[length] ? text + length + (text[length] == '=') : NULL);
}

static void argument_read_word(LinkArgument *argument, const char *word) {
  gboolean has_one_dash = word[1] != '-';
  argument_split(argument, word + (has_one_dash ? 1 : 2));
  const char *name = has_one_dash ? link_option_of_letter(word[1]) : NULL;
  // As in lld, a long name wins over a letter with its value, but -oANYTHING is always the output.
  if (!name || (argument->option && strlen(argument->name) > 1 && word[1] != 'o'))
    return;
  if (!word[2] || link_option_find(name)->takes >= TAKES_VALUE)
    argument_set(argument, name, word[2] ? word + 2 : NULL);
}

// Compiler drivers pass LTO options under the gold plugin's names.
static void argument_translate_plugin_option(LinkArgument *argument) {
  static const char *const names[][2] = {{"cs-profile-generate", "lto-cs-profile-generate"},
                                         {"cs-profile-path", "lto-cs-profile-file"},
                                         {"debug-pass-manager", "lto-debug-pass-manager"},
                                         {"emit-asm", "lto-emit-asm"},
                                         {"emit-llvm", "lto-emit-llvm"},
                                         {"jobs", "thinlto-jobs"},
                                         {"legacy-pass-manager", "lto-legacy-pass-manager"},
                                         {"new-pass-manager", "no-lto-legacy-pass-manager"},
                                         {"obj-path", "lto-obj-path"},
                                         {"sample-profile", "lto-sample-profile"}};
  const char *value = argument->value;
  if (*value == '-' && !g_str_has_prefix(value, "-pass-through="))
    argument_set(argument, "mllvm", value);
  else if (*value == 'O')
    argument_set(argument, "lto-O", value + 1);
  else if (!g_str_has_prefix(value, "mcpu="))
    argument_split(argument, value);
  for (guint i = 0; i < G_N_ELEMENTS(names); i++)
    if (link_argument_is(argument, names[i][0]))
      argument_set(argument, names[i][1], argument->value);
}

// Reads the argument at `*words`, and moves on past it.
static LinkArgument *argument_read(const char *const **words, GError **error) {
  const char *word = *(*words)++, *next = NULL;
  g_autoptr(LinkArgument) argument = link_argument_new(NULL, word);
  if (word[0] == '-' && word[1])
    argument_read_word(argument, word);
  if (!argument->option && g_str_has_prefix(word, "--") && *argument->name)
    argument->option = &newer_option;
  if (argument->option && argument->option->takes >= TAKES_VALUE && !argument->value) {
    if (!**words)
      return FAIL_NULL(error, ERROR_INPUT, "the link line ends before the value of %s", word);
    argument_set(argument, argument->name, next = *(*words)++);
  }
  g_free(argument->written);
  argument->written = g_strjoin(" ", word, next, NULL);
  if (link_argument_is(argument, "plugin-opt"))
    argument_translate_plugin_option(argument);
  // lld 19 records the old flag in a new form.
  if (link_argument_is(argument, "call-graph-profile-sort") &&
      g_strcmp0(argument->value, "none") == 0)
    argument_set(argument, "no-call-graph-profile-sort", NULL);
  return g_steal_pointer(&argument);
}

static gboolean is_llvm_option(const LinkArgument *argument) {
  return link_argument_is(argument, "mllvm") && argument->value;
}

// LLVM also takes an option and its value as two: `-mllvm -inline-threshold -mllvm 100`.
static void argument_join_llvm_value(LinkArgument *argument, const char *const **words) {
  const char *const *rest = *words;
  if (!is_llvm_option(argument) || strchr(argument->value, '=') || !*rest)
    return;
  g_autoptr(LinkArgument) next = argument_read(&rest, NULL);
  if (!next || !is_llvm_option(next) || *next->value == '-')
    return;
  g_autofree char *joined = g_strconcat(argument->value, "=", next->value, NULL);
  g_autofree char *first = argument->written;
  argument_set(argument, "mllvm", joined);
  argument->written = g_strjoin(" ", first, next->written, NULL);
  *words = rest;
}

// These take their value as a word of its own, in at least one release.
static gboolean has_separate_value(const char *name) {
  return g_strv_contains(STRV("m", "z", "O", "chroot", "oformat"), name);
}

static gboolean runs_into_value(const char *name) {
  return g_strv_contains(STRV("lto-O", "lto-CGO"), name);
}

static const char *argument_fault(const LinkArgument *argument) {
  const LinkOption *option = argument->option;
  const char *value = argument->value;
  if (!option || option->fault)
    return option ? option->fault : argument->name ? REASON_UNKNOWN : NULL;
  if (runs_into_value(argument->name))
    return value && g_ascii_isdigit(*value) ? NULL : REASON_UNKNOWN;
  if (!value && link_argument_is(argument, "call-graph-profile-sort"))
    return "it is the default, and newer linkers refuse it";
  if (!value || option->takes == TAKES_NOTHING)
    return value || option->takes >= TAKES_VALUE ? REASON_UNKNOWN : NULL;
  if (link_argument_is(argument, "mllvm"))
    return llvm_option_fault(value);
  if (option == &newer_option)
    return strchr(value, '/') ? REASON_PATH : NULL;
  if (link_argument_is(argument, "lto-basic-block-sections"))
    return g_strv_contains(STRV("all", "labels", "none"), value) ? NULL : REASON_PATH;
  if (link_argument_is(argument, "plugin-opt"))
    return g_str_has_prefix(value, "mcpu=") ? NULL : REASON_UNKNOWN;
  // As a word of its own, an empty value would vanish, and `@` would name a response file.
  return has_separate_value(argument->name) && (!*value || *value == '@') ? REASON_UNKNOWN : NULL;
}

GPtrArray *link_line_parse(const char *const *words, Removals *removals, GError **error) {
  g_autoptr(GPtrArray) line = link_line_new();
  while (*words) {
    g_autoptr(LinkArgument) argument = argument_read(&words, error);
    if (!argument)
      return NULL;
    argument_join_llvm_value(argument, &words);
    const char *fault = argument_fault(argument);
    if (!fault)
      g_ptr_array_add(line, g_steal_pointer(&argument));
    else if (*fault)
      removals_add(removals, argument->written, fault);
  }
  return g_steal_pointer(&line);
}

static void line_remove(GPtrArray *line, guint index, const char *reason, Removals *removals) {
  removals_add(removals, ((LinkArgument *)line->pdata[index])->written, reason);
  g_clear_pointer(&line->pdata[index], link_argument_free);
}

// Closes the gaps that line_remove() left, all in one pass.
static void line_close_gaps(GPtrArray *line) {
  guint count = 0;
  for (guint i = 0; i < line->len; i++) {
    gpointer argument = g_steal_pointer(&line->pdata[i]);
    if (argument)
      line->pdata[count++] = argument;
  }
  g_ptr_array_set_size(line, (gint)count);
}

guint link_line_fit(GPtrArray *line, guint oldest, Removals *removals) {
  for (guint i = 0; i < line->len; i++) {
    const LinkOption *option = ((LinkArgument *)line->pdata[i])->option;
    if (option && option->is_needed)
      oldest = MAX(oldest, option->since);
  }
  g_autofree char *reason =
      g_strdup_printf("lld %u refuses it; a later --oldest-lld keeps it", oldest);
  g_autofree char *newer_reason =
      g_strdup_printf("it is not known up to lld %d; --oldest-lld %u keeps it", NEWEST_KNOWN_LLD,
                      newer_option.since);
  for (guint i = 0; i < line->len; i++) {
    const LinkArgument *argument = line->pdata[i];
    if (argument->option &&
        link_option_since(argument->option, argument->name, argument->value) > oldest)
      line_remove(line, i, argument->option == &newer_option ? newer_reason : reason, removals);
  }
  line_close_gaps(line);
  return oldest;
}

// The path from the workload's folder; NULL if it leaves the root.
static char *rooted_path(const char *path, const char *directory) {
  g_autofree char *whole = g_build_filename(*path == '/' ? "/" : directory, path, NULL);
  g_autofree char *place = path_confine(whole);
  return place ? g_build_filename("root", place, NULL) : NULL;
}

// Returns why the argument's path is of no use, or NULL.
static const char *argument_confine(LinkArgument *argument, const char *workload,
                                    const char *directory) {
  Takes takes = argument->option ? argument->option->takes : TAKES_FILE;
  if (takes < TAKES_FILE || argument->is_ours)
    return NULL;
  // -L=DIR starts at the sysroot.
  gboolean is_in_sysroot = link_argument_is(argument, "library-path") && *argument->value == '=';
  g_autofree char *rooted = is_in_sysroot ? rooted_path(argument->value + 1, "/")
                                          : rooted_path(argument->value, directory);
  if (!rooted)
    return "it points outside the archive";
  g_autofree char *path = g_build_filename(workload, rooted, NULL);
  if (!is_in_sysroot && (takes == TAKES_FOLDER || g_file_test(path, G_FILE_TEST_IS_REGULAR))) {
    argument_set(argument, argument->name, rooted);
    return NULL;
  }
  // lld looks for a script with a bare name along its search path.
  gboolean is_searched =
      argument->name && g_str_has_suffix(argument->name, "script") && !strchr(argument->value, '/');
  return is_in_sysroot || is_searched ? NULL : "the archive does not hold this file";
}

gboolean link_line_confine(GPtrArray *line, const char *workload, const char *directory,
                           Removals *removals, GError **error) {
  for (guint i = 0; i < line->len; i++) {
    LinkArgument *argument = line->pdata[i];
    const char *fault = argument_confine(argument, workload, directory);
    if (fault && (!argument->option || argument->option->takes == TAKES_FILE)) {
      g_autofree char *shown = text_printable(argument->written);
      return FAIL(error, ERROR_INPUT, "the link reads '%s', but %s", shown, fault);
    }
    if (fault)
      line_remove(line, i, fault, removals);
  }
  line_close_gaps(line);
  // Linker scripts name files by absolute paths too.
  g_ptr_array_insert(line, 0, link_argument_new("chroot", "root"));
  return TRUE;
}

static void argument_spell(const LinkArgument *argument, GStrvBuilder *words) {
  const char *name = argument->name, *value = argument->value;
  g_autofree char *word = NULL;
  if (!name) {
    word = g_strconcat(strchr("-@", *value) ? "./" : "", value, NULL);
  } else if (has_separate_value(name)) {
    g_autofree char *flag = g_strconcat(name[1] ? "--" : "-", name, NULL);
    g_strv_builder_add(words, flag);
    word = g_strdup(value);
  } else {
    gboolean runs_on = !value || runs_into_value(name);
    word = g_strconcat("--", name, runs_on ? "" : "=", value, NULL);
  }
  g_strv_builder_add(words, word);
}

char **link_line_words(const GPtrArray *line, gboolean with_ours) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  for (guint i = 0; i < line->len; i++) {
    const LinkArgument *argument = line->pdata[i];
    if (with_ours || (!argument->is_ours && argument->option != &newer_option))
      argument_spell(argument, words);
  }
  return g_strv_builder_end(words);
}
