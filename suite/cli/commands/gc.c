#include "results/support/json.h"
#include "results/support/key.h"
#include "results/support/text.h"
#include "suite/cli/command.h"
#include "suite/explain/filing.h"
#include "suite/toolchain/build_log.h"
#include "suite/toolchain/places.h"
#include "suite/toolchain/shelf.h"
#include "suite/toolchain/tree.h"

#include <stdio.h>

static const OptionGroup options = {
    "gc", (const Option[]){{"idle", OPTION_SECONDS, "TIME", "720h",
                            "remove build trees, inputs and logs that have been idle this long"},
                           {0}}};

// The paths of the idle files in `directory` whose name is a key and `suffix`, and whose content
// `is_own` recognises.
static char **list_idle_files(const char *directory, const char *suffix, GTimeSpan age,
                              bool (*is_own)(const char *path)) {
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  g_auto(GStrv) names = folder_list(directory);
  for (char **name = names; *name; name++) {
    g_autofree char *path = g_build_filename(directory, *name, NULL);
    if (key_is_in_name(*name, suffix) && path_age(path) >= age && is_own(path))
      g_strv_builder_add(paths, path);
  }
  return g_strv_builder_end(paths);
}

// A seal holds the digest of its cache entry.
static bool is_input_seal(const char *path) {
  g_autofree char *digest = nullptr;
  return path_bytes(path) < 100 && g_file_get_contents(path, &digest, nullptr, nullptr) &&
         g_regex_match_simple("^[0-9a-f]{24,}$", digest, G_REGEX_RAW, 0);
}

static void remove_idle_files(const char *log_directory, const char *input_directory,
                              GTimeSpan age) {
  g_auto(GStrv) logs = list_idle_files(log_directory, ".log", age, build_log_is_own);
  for (char **log = logs; *log; log++)
    path_remove(*log);
  // Inputs are not locked while in use, so recent ones always stay.
  g_auto(GStrv) seals =
      list_idle_files(input_directory, ".seal", MAX(age, 7 * G_TIME_SPAN_DAY), is_input_seal);
  for (char **seal = seals; *seal; seal++) {
    g_autofree char *entry = g_strndup(*seal, strlen(*seal) - strlen(".seal"));
    path_remove(*seal);
    path_remove(entry);
  }
}

static Status run(Context *context, GError **error) {
  if (!filing_trim_bundles(context, error))
    return STATUS_ERROR;
  g_auto(Places) places = places_of(context);
  g_autofree char *inputs = g_build_filename(context->cache, "inputs", NULL);
  GTimeSpan idle =
      (GTimeSpan)(MIN(settings_number(context->settings, "gc.idle"), 1e10) * G_USEC_PER_SEC);
  trees_remove_idle(places.trees, idle);
  remove_idle_files(places.logs, inputs, idle);
  shelf_trim(places.copies, 0);
  ShelfTally tally = shelf_trim(places.shelf, settings_number(context->settings, "store-size"));
  if (settings_flag(context->settings, "json")) {
    g_autoptr(cJSON) json = json_document_new();
    json_add_number(json, "removed", tally.removed);
    json_add_number(json, "removed_bytes", tally.removed_bytes);
    json_add_number(json, "kept", tally.kept);
    json_add_number(json, "kept_bytes", tally.kept_bytes);
    json_print(json);
  } else {
    printf("toolchains removed: %u (%s); kept: %u (%s)\n", tally.removed,
           text_bytes(tally.removed_bytes).text, tally.kept, text_bytes(tally.kept_bytes).text);
  }
  return STATUS_DONE;
}

const Command gc_command = {
    .name = "gc",
    .usage = "",
    .summary = "free disk space; results are never removed",
    .details =
        "Drops the least recently used toolchains until the rest fit in --store-size, and\n"
        "the oldest report bundles beyond [filing] bundles-size; every report.md stays. It also\n"
        "removes unpacked copies, and idle build trees, inputs and logs. Nothing in use "
        "is\nremoved.",
    .groups = {&options},
    .run = run};
