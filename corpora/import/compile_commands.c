#include "corpora/import/compile_commands.h"

#include "corpora/import/library.h"
#include "results/support/error.h"
#include "results/support/json.h"
#include "results/support/text.h"
#include "results/support/typed.h"

#include <stdlib.h>
#include <string.h>

struct CompileCommands {
  GPtrArray *all;
  GHashTable *by_object;
  GHashTable *by_name; // an object's last name to a GPtrArray: a library keeps no more of it
};

static void command_free(CompileCommand *command) {
  g_free(command->directory);
  g_free(command->source);
  g_free(command->object);
  g_free(command->command);
  g_free(command);
}

// The database and the link line may reach one folder by different symbolic links. The file itself
// need not be built yet.
static char *path_resolve(const char *path, const char *directory) {
  g_autofree char *whole = g_canonicalize_filename(path, directory);
  g_autofree char *folder = g_path_get_dirname(whole), *name = g_path_get_basename(whole);
  g_autofree char *real = realpath(folder, NULL);
  return g_build_filename(real ? real : folder, name, NULL);
}

// cJSON_GetObjectItem() takes keys in any letter case.
static const char *entry_text(const cJSON *entry, const char *key) {
  return cJSON_GetStringValue(cJSON_GetObjectItem(entry, key));
}

static char **entry_words(const cJSON *entry, GError **error) {
  const cJSON *arguments = cJSON_GetObjectItem(entry, "arguments");
  if (cJSON_IsArray(arguments))
    return json_strv(entry, arguments->string);
  if (entry_text(entry, "command"))
    return typed_words(entry_text(entry, "command"), error);
  return FAIL_NULL(error, ERROR_INPUT, "it has neither \"arguments\" nor \"command\"");
}

// The command is trusted over "output", which CMake writes from another folder than "directory".
static char *entry_object(const cJSON *entry, char **words) {
  const char *output = NULL;
  for (; *words; words++)
    if (g_str_equal(*words, "-o") && words[1])
      output = *++words;
    else if (g_str_has_prefix(*words, "-o") && g_str_has_suffix(*words, ".o"))
      output = *words + 2;
  output = output ? output : entry_text(entry, "output");
  if (output)
    return g_strdup(output);
  g_autofree char *name = g_path_get_basename(entry_text(entry, "file"));
  const char *dot = strrchr(name, '.');
  return g_strdup_printf("%.*s.o", (int)(dot ? (gsize)(dot - name) : strlen(name)), name);
}

static CompileCommand *command_read(const cJSON *entry, const char *folder, GError **error) {
  if (!cJSON_IsObject(entry) || !entry_text(entry, "directory") || !entry_text(entry, "file"))
    return FAIL_NULL(error, ERROR_INPUT, "it lacks \"directory\" or \"file\"");
  g_auto(GStrv) words = entry_words(entry, error);
  if (!words)
    return NULL;
  g_autofree char *object = entry_object(entry, words);
  CompileCommand *command = g_new(CompileCommand, 1);
  command->directory = g_canonicalize_filename(entry_text(entry, "directory"), folder);
  command->source = g_canonicalize_filename(entry_text(entry, "file"), command->directory);
  command->object = path_resolve(object, command->directory);
  command->command = text_command(CONST_STRV(words));
  return command;
}

// Tools that append to a database leave stale entries before the current one.
static void commands_add(CompileCommands *commands, CompileCommand *command) {
  char *name = strrchr(command->object, '/') + 1;
  GPtrArray *namesakes = g_hash_table_lookup(commands->by_name, name);
  if (!namesakes)
    g_hash_table_insert(commands->by_name, name, namesakes = g_ptr_array_new());
  g_ptr_array_add(commands->all, command);
  if (g_hash_table_insert(commands->by_object, command->object, command))
    g_ptr_array_add(namesakes, command->object);
}

static CompileCommands *commands_new(void) {
  CompileCommands *commands = g_new(CompileCommands, 1);
  commands->all = g_ptr_array_new_with_free_func((GDestroyNotify)command_free);
  commands->by_object = g_hash_table_new(g_str_hash, g_str_equal);
  commands->by_name =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
  return commands;
}

CompileCommands *compile_commands_parse(const char *text, gsize length, const char *folder,
                                        GError **error) {
  if (length > COMPILE_COMMANDS_LIMIT_MB * 1000000UL)
    return FAIL_NULL(error, ERROR_INPUT, "it is larger than the limit of %d MB",
                     COMPILE_COMMANDS_LIMIT_MB);
  if (length > 0 && memchr(text, '\0', length))
    return FAIL_NULL(error, ERROR_INPUT, "it is not plain text: save it as UTF-8");
  g_autofree char *copy = g_strndup(length > 0 ? text : "", length);
  g_autoptr(cJSON) entries = json_parse(copy, "it", error);
  g_clear_pointer(&copy, g_free);
  if (!entries)
    return NULL;
  if (!cJSON_IsArray(entries))
    return FAIL_NULL(error, ERROR_INPUT, "it is not an array of compile commands");
  g_autoptr(CompileCommands) commands = commands_new();
  while (entries->child) {
    g_autoptr(cJSON) entry = cJSON_DetachItemViaPointer(entries, entries->child);
    CompileCommand *command = command_read(entry, folder, error);
    if (!command) {
      g_prefix_error(error, "entry %u: ", commands->all->len + 1);
      return NULL;
    }
    commands_add(commands, command);
  }
  return g_steal_pointer(&commands);
}

CompileCommands *compile_commands_read(const char *path, GError **error) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
  g_autofree char *whole = g_canonicalize_filename(path, NULL);
  g_autofree char *folder = g_path_get_dirname(whole);
  return file ? compile_commands_parse(g_mapped_file_get_contents(file),
                                       g_mapped_file_get_length(file), folder, error)
              : NULL;
}

void compile_commands_free(CompileCommands *commands) {
  if (!commands)
    return;
  g_hash_table_unref(commands->by_name);
  g_hash_table_unref(commands->by_object);
  g_ptr_array_unref(commands->all);
  g_free(commands);
}

const CompileCommand *compile_commands_find(const CompileCommands *commands, const char *object) {
  g_autofree char *resolved = path_resolve(object, "/");
  return g_hash_table_lookup(commands->by_object, resolved);
}

typedef struct {
  const CompileCommands *commands;
  const char *folder;
  GPtrArray *found;
} MemberSearch;

static gboolean file_holds(const char *path, const char *bytes, gsize length) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
  return file && length > 0 && g_mapped_file_get_length(file) == length &&
         memcmp(g_mapped_file_get_contents(file), bytes, length) == 0;
}

// Only equal bytes show that a member is this object, and not a namesake from elsewhere.
static char *member_object(const MemberSearch *search, const char *name, const char *bytes,
                           gsize length) {
  if (!bytes)
    return g_canonicalize_filename(name, search->folder);
  const GPtrArray *namesakes = g_hash_table_lookup(search->commands->by_name, name);
  for (guint i = 0; namesakes && i < namesakes->len; i++)
    if (file_holds(namesakes->pdata[i], bytes, length))
      return g_strdup(namesakes->pdata[i]);
  return NULL;
}

static gboolean find_member(const char *name, const char *bytes, gsize length, gpointer data,
                            G_GNUC_UNUSED GError **error) {
  MemberSearch *search = data;
  g_autofree char *object = member_object(search, name, bytes, length);
  const CompileCommand *command = object ? compile_commands_find(search->commands, object) : NULL;
  g_ptr_array_add(search->found, (gpointer)command);
  return command != NULL;
}

GPtrArray *compile_commands_of_library(const CompileCommands *commands, const char *path) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
  const char *bytes = file ? g_mapped_file_get_contents(file) : NULL;
  gsize length = file ? g_mapped_file_get_length(file) : 0;
  g_autofree char *folder = g_path_get_dirname(path);
  g_autoptr(GPtrArray) found = g_ptr_array_new();
  MemberSearch search = {commands, folder, found};
  return library_has_magic(bytes, length) &&
                 library_walk(bytes, length, find_member, &search, NULL) && found->len > 0
             ? g_steal_pointer(&found)
             : NULL;
}
