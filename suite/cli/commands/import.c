#include "suite/import/import.h"

#include "results/support/error.h"
#include "results/support/json.h"
#include "results/support/table.h"
#include "results/support/text.h"
#include "suite/cli/command.h"

#include <math.h>
#include <stdio.h>

static const OptionGroup import_options = {
    "import",
    (const Option[]){
        {"name", OPTION_TEXT, "NAME", NULL, "the new workload's name"},
        {"flags", OPTION_WORDS, "WORDS", NULL, "clang flags for the sources (default: -O2)"},
        {"link", OPTION_WORDS, "WORDS", NULL,
         "a project's link line, or lld options for a single file (default: -r)"},
        {"link-directory", OPTION_PATH, "DIR", NULL,
         "where the link line runs (default: beside compile_commands.json)"},
        {"oldest-lld", OPTION_COUNT, "N", NULL,
         "keep options that lld N has (default: the release that made the bitcode)"},
        {"replace", OPTION_FLAG, NULL, NULL, "replace an imported workload of this name"},
        {0}}};

static char **case_names(const Draft *draft, const char *name) {
  char **names = g_new0(char *, draft->modes->len + 1);
  for (guint i = 0; i < draft->modes->len; i++)
    names[i] = g_strconcat(name, "/", draft->modes->pdata[i], NULL);
  return names;
}

static void print_json(const Draft *draft, const char *name) {
  g_autoptr(cJSON) document = json_document_new();
  g_auto(GStrv) cases = case_names(draft, name);
  json_add_text(document, "name", name);
  json_add_text(document, "folder", draft->folder);
  json_add_strv(document, "cases", CONST_STRV(cases));
  json_add_text(document, "triple", draft->triple);
  json_add_number(document, "sources", draft->sources);
  json_add_number(document, "clang", draft->sources ? draft->min_clang : NAN);
  json_add_strv(document, "as_built", CONST_STRV(draft->as_built->pdata));
  json_add_number(document, "modules", draft->bitcode.modules);
  json_add_text(document, "producer",
                draft->bitcode.modules ? draft->bitcode.newest.producer : NULL);
  json_add_number(document, "oldest_lld", draft->oldest_lld ? draft->oldest_lld : NAN);
  cJSON *removed = cJSON_AddArrayToObject(document, "removed");
  for (guint i = 0; i < draft->removals->list->len; i++) {
    const Removal *removal = draft->removals->list->pdata[i];
    cJSON *item = json_append_object(removed);
    json_add_text(item, "option", removal->option);
    json_add_text(item, "reason", removal->reason);
  }
  json_print(document);
}

static void print_removals(const GPtrArray *removals) {
  g_autoptr(Table) table = table_new(STRV("removed", "because"));
  for (guint i = 0; i < removals->len; i++) {
    const Removal *removal = removals->pdata[i];
    table_add(table, TINT_NONE, STRV(removal->option, removal->reason));
  }
  putchar('\n');
  table_print(table);
}

static void print_text(const Draft *draft, const char *name) {
  g_auto(GStrv) cases = case_names(draft, name);
  g_autofree char *list = g_strjoinv(", ", cases);
  printf("Imported %s to %s\n", list, draft->folder);
  if (draft->sources)
    printf("  sources  %u, read by clang %u\n", draft->sources, draft->min_clang);
  for (guint i = 0; i < draft->as_built->len; i++)
    printf("  as built %s\n", (char *)draft->as_built->pdata[i]);
  if (draft->bitcode.modules)
    printf("  bitcode  %s, by %s\n", text_count(draft->bitcode.modules, "module").text,
           draft->bitcode.newest.producer);
  else if (!draft->sources)
    puts("  bitcode  none: this link does no LTO");
  if (draft->triple)
    printf("  target   %s\n", draft->triple);
  if (draft->oldest_lld)
    printf("  linker   lld %u or later\n", draft->oldest_lld);
  if (draft->removals->list->len > 0)
    print_removals(draft->removals->list);
}

static Status import(Context *context, GError **error) {
  const Settings *settings = context->settings;
  double oldest_lld = settings_number(settings, "import.oldest-lld");
  ImportRequest request = {.file = context->arguments[0],
                           .name = settings_text(settings, "import.name"),
                           .flags = settings_list(settings, "import.flags"),
                           .link = settings_list(settings, "import.link"),
                           .command = context->command ? CONST_STRV(context->command) : STRV(NULL),
                           .link_directory = settings_text(settings, "import.link-directory"),
                           .oldest_lld = isnan(oldest_lld) ? 0 : (guint)oldest_lld,
                           .replaces = settings_flag(settings, "import.replace")};
  if (!request.name) {
    error_set(error, ERROR_INPUT, "give the new workload a name: --name NAME");
    return STATUS_ERROR;
  }
  g_autoptr(Draft) draft = import_run(context, &request, error);
  if (!draft)
    return STATUS_ERROR;
  progress_clear(context->progress);
  (settings_flag(settings, "json") ? print_json : print_text)(draft, request.name);
  return STATUS_DONE;
}

const Command import_command = {
    .name = "import",
    .usage = "FILE --name NAME\n"
             "SOURCE --name NAME -- FLAGS...\n"
             "compile_commands.json --name NAME -- LINK_LINE...",
    .summary = "make cases of your own link or compile",
    .details =
        "FILE is a tar from ld.lld --reproduce (plain, compressed or zipped), bitcode, a .ll "
        "file, or preprocessed or plain C or C++. All that it reads is copied to the home. "
        "Options for caches, traces and threads, and any that need a file outside the workload, "
        "are removed and listed.",
    .min_arguments = 1,
    .max_arguments = 1,
    .takes_command = TRUE,
    .groups = {&import_options},
    .run = import,
};
