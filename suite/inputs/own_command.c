#include "suite/inputs/own_command.h"

#include "corpora/import/response.h"
#include "results/support/files.h"
#include "results/support/key.h"

#include <string.h>

#define BIN_PREFIX "{bin}/"

// `at` points to BIN_PREFIX.
static char *tool_at(const char *at) {
  at += strlen(BIN_PREFIX);
  return g_strndup(at, strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._+-"));
}

// Whether the argument may select a port of lld other than ELF without naming its program: through
// clang's driver, through a script that is given `{bin}`, or through a MinGW emulation.
static bool may_select_other_port(const char *argument) {
  return g_regex_match_simple(
      "\\{bin\\}(/clang|/?([^/\\w]|$))|\\b(-?m)?(i386pep?|thumb2pe|arm64\\w*pe)\\b", argument,
      G_REGEX_RAW, 0);
}

void own_command_add_needs(const char *const *command, Needs *needs) {
  for (const char *const *argument = command; *argument; argument++)
    if (may_select_other_port(*argument))
      needs_add_tool(needs, "lld");
  for (; *command; command++)
    for (const char *at = *command; (at = strstr(at, BIN_PREFIX)); at++) {
      g_autofree char *tool = tool_at(at);
      if (*tool)
        needs_add_tool(needs, tool);
    }
}

// The path that a word may name as FILE, @FILE or --option=FILE.
static const char *named_file(const char *word) {
  const char *value = *word == '-' ? strchr(word, '=') : *word == '@' ? word : NULL;
  return value ? value + 1 : word;
}

static gboolean is_below_here(const char *path) {
  return !g_path_is_absolute(path) && !g_str_has_prefix(path, "../") && !strstr(path, "/../");
}

typedef struct {
  Key *key;
  GHashTable *seen_paths;
  GStrvBuilder *files;
  bool is_output_next;
} FileScan;

static bool scan_argument(const char *argument, void *data, GError **) {
  FileScan *scan = data;
  bool is_output = scan->is_output_next;
  scan->is_output_next = g_str_equal(argument, "-o");
  const char *path = named_file(argument);
  if (is_output || g_hash_table_contains(scan->seen_paths, path) ||
      !g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return true;
  g_hash_table_add(scan->seen_paths, g_strdup(path));
  key_add_stamp(scan->key, "file", path);
  if (is_below_here(path))
    g_strv_builder_add(scan->files, path);
  return true;
}

static constexpr size_t MAX_RESPONSE_BYTES = 256 << 20;

// Includes the arguments inside response files and shell lines. One that cannot be split only hides
// its later files.
static void scan_command(const char *const *command, FileScan *scan) {
  for (; *command; command++) {
    g_autofree char *response = nullptr;
    scan_argument(*command, scan, nullptr);
    if (**command == '@' && g_file_test(*command + 1, G_FILE_TEST_IS_REGULAR) &&
        (response = file_read(*command + 1, MAX_RESPONSE_BYTES, nullptr, nullptr)))
      response_visit(response, QUOTING_GNU, scan_argument, scan, nullptr);
    else if (strchr(*command, ' '))
      response_visit(*command, QUOTING_GNU, scan_argument, scan, nullptr);
  }
}

void own_command_describe(const char *const *command, Input *input) {
  input->directory = g_get_current_dir();
  input->argv = g_strdupv((char **)command);
  input->tool = g_str_has_prefix(*command, BIN_PREFIX) ? tool_at(*command) : NULL;

  // The files count, so that stored runs are not taken for those of a since-edited input.
  g_autoptr(Key) key = key_new("command 1");
  key_add(key, "directory", input->directory);
  key_add_strv(key, "argument", command);
  g_autoptr(GHashTable) seen_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GStrvBuilder) files = g_strv_builder_new();
  scan_command(command, &(FileScan){key, seen_paths, files});
  input->files = g_strv_builder_end(files);
  input->version = key_finish(key);
}
