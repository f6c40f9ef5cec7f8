#include "results/support/table.h"
#include "results/support/text.h"
#include "suite/cli/command.h"
#include "suite/measure/conditions.h"
#include "suite/measure/noise.h"
#include "suite/process/machine.h"
#include "suite/process/sandbox.h"
#include "suite/toolchain/release.h"

#include <math.h>

// Each finding goes into both, and one of them is printed.
typedef struct {
  Table *table;
  cJSON *json;
} Findings;

G_GNUC_PRINTF(3, 4) static void say(Findings *findings, const char *what, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  table_add(findings->table, TINT_NONE, STRV(what, text));
}

static void find_tools(Findings *findings) {
  static const struct {
    const char *program, *package, *purpose;
  } tools[] = {{"git", "git", "fetches and checks out revisions"},
               {"cmake", "cmake", "builds revisions"},
               {"ninja", "ninja-build", "builds revisions"},
               {"c++", "g++", "builds revisions"},
               {"ccache", "ccache", "makes rebuilds quick"},
               {"perf", "linux-perf", "names the LLVM functions that grew"},
               {"sbatch", "slurm-client", "is only for --engine slurm"}};
  cJSON *json = cJSON_AddObjectToObject(findings->json, "tools");
  for (guint i = 0; i < G_N_ELEMENTS(tools); i++) {
    g_autofree char *path = g_find_program_in_path(tools[i].program);
    if (path) {
      json_add_text(json, tools[i].program, path);
      say(findings, tools[i].program, "%s", path);
    } else {
      cJSON_AddNullToObject(json, tools[i].program);
      say(findings, tools[i].program, "missing; it %s (Debian: apt install %s)", tools[i].purpose,
          tools[i].package);
    }
  }
}

static void find_releases(Findings *findings, cJSON *releases, const char *tool,
                          const char *package) {
  g_auto(GStrv) names = release_names(tool);
  json_add_strv(releases, package, CONST_STRV(names));
  g_autofree char *list = g_strjoinv(", ", names);
  if (*list)
    say(findings, package, "%s", list);
  else
    say(findings, package, "no release in /usr/lib (Debian: apt install %s)", package);
}

static void find_machine(Findings *findings, const Settings *settings) {
  g_autofree char *processor = machine_processor();
  guint cores = machine_core_count();
  double room = conditions_room_bytes(settings_number(settings, "memory-cap"));
  json_add_text(findings->json, "host", machine_name());
  json_add_text(findings->json, "processor", processor);
  json_add_number(findings->json, "cores", cores);
  json_add_number(findings->json, "memory_bytes", round(room));
  say(findings, "host", "%s (%s)", machine_name(), processor ? processor : "unknown processor");
  say(findings, "cores", "%u allowed, a pair of runs on each", cores);
  say(findings, "memory", "%s for the measured runs", text_bytes(room).text);
}

static gboolean can_count(Event event) {
  g_autoptr(Process) process = process_start(&(Launch){.argv = STRV("true"), .event = event}, NULL);
  return process && !isnan(process_wait(process)->events);
}

static void find_counters(Findings *findings) {
  gboolean has_instructions = can_count(EVENT_INSTRUCTIONS);
  gboolean has_software = can_count(EVENT_PAGE_FAULTS);
  cJSON *json = cJSON_AddObjectToObject(findings->json, "counters");
  cJSON_AddBoolToObject(json, "instructions", has_instructions);
  cJSON_AddBoolToObject(json, "software", has_software);
  say(findings, "counters", "%s",
      has_instructions ? "instructions are counted, and judged beside CPU time"
      : has_software   ? "no hardware counters, as in many virtual machines; CPU time needs none"
                       : "perf_event_open is not allowed (kernel.perf_event_paranoid, or the "
                         "container); CPU time does not need it");
}

static void find_sandbox(Findings *findings) {
  g_autoptr(GError) error = nullptr;
  bool has_landlock = sandbox_check_support(&error);
  cJSON_AddBoolToObject(findings->json, "sandbox", has_landlock);
  say(findings, "sandbox", "%s",
      has_landlock ? "Landlock confines imported cases" : error->message);
}

// The toolchain that was named, else the newest release; or NULL.
static char *choose_linker(const Context *context) {
  g_auto(GStrv) names = release_names("ld.lld");
  return g_strdup(context->arguments[0] || !*names ? context->arguments[0]
                                                   : names[g_strv_length(names) - 1]);
}

static gboolean find_noise(Findings *findings, Context *context, GError **error) {
  g_autofree char *linker = choose_linker(context);
  MachineNoise noise;
  if (!linker || !noise_measure(context, linker, &noise, error)) {
    say(findings, "noise", "not measured%s", linker ? "" : ": install lld, or name a toolchain");
    return !linker;
  }
  cJSON *json = cJSON_AddObjectToObject(findings->json, "noise");
  json_add_text(json, "toolchain", linker);
  json_add_number(json, "link_seconds", noise.link_seconds);
  json_add_number(json, "shared", noise.shared_noise);
  json_add_number(json, "solo", noise.solo_noise);
  json_add_number(findings->json, "smallest_change", noise.smallest_change);
  say(findings, "noise", "%.1f%% a pair on one core, %.1f%% one after the other (%s, a link of %s)",
      100 * noise.shared_noise, 100 * noise.solo_noise, linker,
      text_seconds(noise.link_seconds).text);
  say(findings, "detects", "a change of %.1f%% in CPU time, in a minute of such links",
      100 * noise.smallest_change);
  return TRUE;
}

static Status run(Context *context, GError **error) {
  g_autoptr(Table) table = table_new(STRV("what", "found"));
  g_autoptr(cJSON) json = json_document_new();
  Findings findings = {table, json};
  find_tools(&findings);
  cJSON *releases = cJSON_AddObjectToObject(json, "releases");
  find_releases(&findings, releases, "ld.lld", "lld");
  find_releases(&findings, releases, "clang", "clang");
  find_machine(&findings, context->settings);
  find_counters(&findings);
  find_sandbox(&findings);
  gboolean is_well = find_noise(&findings, context, error);
  progress_clear(context->progress);
  if (settings_flag(context->settings, "json"))
    json_print(json);
  else
    table_print(table);
  return is_well ? STATUS_DONE : STATUS_ERROR;
}

const Command doctor_command = {
    .name = "doctor",
    .usage = "[TOOLCHAIN]",
    .summary = "show the tools found, and how well this machine measures",
    .details = "Takes some seconds to compare a linker with itself: TOOLCHAIN's, or the newest\n"
               "installed release's. Later comparisons start from the noise that it finds.",
    .max_arguments = 1,
    .run = run};
