#include "suite/engine/slurm.h"

#include "results/support/text.h"

#include <math.h>

// Inside an allocation, SLURM_JOB_ID and its kin would make each job a step of that one.
static char **slurm_environment(void) {
  g_auto(GStrv) all = process_environment();
  g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
  for (char **variable = all; *variable; variable++)
    if (!g_regex_match_simple("^(SLURM_(?!CONF)|SQUEUE_|SINFO_|SCANCEL_)", *variable, G_REGEX_RAW,
                              0))
      g_strv_builder_add(kept, *variable);
  return g_strv_builder_end(kept);
}

static char *ask(const char *const *argv, GError **error) {
  g_autofree char *path = process_find_tool(argv[0], "slurm-client", error);
  g_auto(GStrv) environment = slurm_environment();
  return path ? process_run(&(Launch){.argv = argv, .environment = CONST_STRV(environment)}, error)
              : NULL;
}

static void add_option(GStrvBuilder *argv, const char *name, const char *value) {
  g_autofree char *option = g_strconcat("--", name, "=", value, NULL);
  if (value && *value)
    g_strv_builder_add(argv, option);
}

Process *slurm_start(const Settings *settings, const char *name, const char *const *excluded,
                     const char *const *argv, GError **error) {
  g_autofree char *minutes =
      g_strdup_printf("%.0f", ceil(settings_number(settings, "slurm.time-limit") / 60));
  g_autofree char *exclusions = g_strjoinv(",", (char **)excluded);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  // A whole node: a neighbour would disturb a measurement, and a build uses every core.
  g_strv_builder_add_many(builder, "srun", "--nodes=1", "--ntasks=1", "--exclusive", "--mem=0",
                          "--cpu-bind=none", "--input=none", "--chdir=/", NULL);
  add_option(builder, "job-name", name);
  add_option(builder, "time", minutes);
  add_option(builder, "exclude", exclusions);
  add_option(builder, "partition", settings_text(settings, "slurm.partition"));
  add_option(builder, "constraint", settings_text(settings, "slurm.constraint"));
  add_option(builder, "account", settings_text(settings, "slurm.account"));
  g_strv_builder_addv(builder, (const char **)argv);
  g_auto(GStrv) command = g_strv_builder_end(builder);
  g_auto(GStrv) environment = slurm_environment();
  return process_start(&(Launch){.argv = CONST_STRV(command),
                                 .environment = CONST_STRV(environment),
                                 .grace_seconds = 10},
                       error);
}

gboolean slurm_count_nodes(const Settings *settings, guint *count, GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, "sinfo", "--noheader", "--responding", "--format=%P %D",
                          "--states=idle,mixed,allocated,completing", NULL);
  const char *partition = settings_text(settings, "slurm.partition");
  add_option(builder, "partition", partition);
  g_auto(GStrv) argv = g_strv_builder_end(builder);
  g_autofree char *table = ask(CONST_STRV(argv), error);
  // A star marks the default partition.
  *count = table ? text_find_number(table, partition ? " (\\d+)" : "\\* (\\d+)") : 0;
  return table != NULL;
}

SlurmFate slurm_fate(const char *name) {
  g_autofree char *line =
      ask(STRV("squeue", "--noheader", "--states=all", "--format=%T %N", "--name", name), NULL);
  g_auto(GStrv) words = g_strsplit_set(line ? line : "", " \n", -1);
  if (!words[0] || !words[1] || !*words[1])
    return (SlurmFate){0};
  return (SlurmFate){g_strdup(words[0]), g_strdup(words[1])};
}

void slurm_fate_clear(SlurmFate *fate) {
  g_free(fate->state);
  g_free(fate->node);
}

gboolean slurm_cancel(const char *name, GError **error) {
  g_autofree char *output = ask(STRV("scancel", "--me", "--name", name), error);
  return output != NULL;
}
