#include "results/support/error.h"
#include "suite/cli/command.h"
#include "suite/drivers/nightly/branch.h"
#include "suite/drivers/nightly/ladder.h"
#include "suite/drivers/nightly/summary.h"
#include "suite/drivers/notifying.h"
#include "suite/drivers/publishing.h"
#include "suite/drivers/reporting.h"
#include "suite/drivers/uploading.h"
#include "suite/explain/filing.h"
#include "suite/toolchain/release.h"

#include <math.h>
#include <stdio.h>

static const OptionGroup nightly_options = {
    "nightly",
    (const Option[]){
        {"branch", OPTION_TEXT, "NAME", NULL, "the branch to follow"},
        {"toolchains", OPTION_LIST, "A,B,C", NULL,
         "compare each with the one before instead; 'installed' is every release with lld"},
        {"anchor", OPTION_TEXT, "REVISION", NULL,
         "what the history is measured against (default: the first night)"},
        {"since", OPTION_TEXT, "REVISION", NULL, "first fill in the history from here"},
        {"every", OPTION_COUNT, "N", "150", "commits between those that --since fills in"},
        {"time-budget", OPTION_SECONDS, "TIME", NULL,
         "start no new job after this long; the next night carries on"},
        {"fail-on-regression", OPTION_FLAG, NULL, NULL, "exit with 1 on a new regression"},
        {0}}};

// Empty for a night on a branch. The list wins, so that it works beside a bot's config.
static char **read_toolchains(const Settings *settings, GError **error) {
  const char *const *listed = settings_list(settings, "nightly.toolchains");
  if (!*listed && !settings_text(settings, "nightly.branch"))
    return FAIL_NULL(error, ERROR_INPUT, "nightly needs --branch NAME or --toolchains A,B,C");
  gboolean is_installed = g_strv_equal(listed, STRV("installed"));
  g_auto(GStrv) names = is_installed ? release_names("ld.lld") : g_strdupv((char **)listed);
  if (is_installed && g_strv_length(names) < 2)
    return FAIL_NULL(error, ERROR_INPUT,
                     "fewer than two releases of lld are installed: apt-get install lld-15 lld-16");
  if (g_strv_length(names) == 1)
    return FAIL_NULL(error, ERROR_INPUT,
                     "--toolchains needs at least two, such as llvm-15,llvm-16");
  return g_steal_pointer(&names);
}

static gboolean work(Night *night, const char *const *toolchains, GError **error) {
  const Settings *settings = night->context->settings;
  double seconds = settings_number(settings, "nightly.time-budget");
  if (!isnan(seconds))
    night->context->deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
  if (*toolchains)
    return night_on_ladder(night, toolchains, error);
  BranchOrder order = {
      settings_text(settings, "nightly.branch"), settings_text(settings, "nightly.anchor"),
      settings_text(settings, "nightly.since"), (guint)settings_number(settings, "nightly.every")};
  return night_on_branch(night, &order, error);
}

static gboolean has_new_regression(const Night *night) {
  for (guint i = 0; i < night->records->len; i++) {
    const Regression *record = night->records->pdata[i];
    if (regression_is_standing(record) && !record->announced)
      return TRUE;
  }
  return FALSE;
}

static gboolean has_regressed_finding(const Night *night) {
  for (guint i = 0; i < night->findings->len; i++)
    if (g_array_index(night->findings, Finding, i).change->verdict == VERDICT_REGRESSED)
      return TRUE;
  return FALSE;
}

static void print_night(const Night *night, gboolean is_ladder) {
  progress_clear(night->context->progress);
  if (settings_flag(night->context->settings, "json")) {
    g_autoptr(cJSON) json = summary_json(night);
    json_print(json);
  } else {
    summary_print(night, is_ladder);
  }
  fflush(stdout);
}

// Each is tried whatever became of the others.
static void publish(Night *night) {
  gboolean (*const steps[])(Context *, GError **) = {notifying_send, report_write_site,
                                                     upload_owed};
  for (guint i = 0; i < G_N_ELEMENTS(steps); i++) {
    g_autoptr(GError) error = NULL;
    if (!steps[i](night->context, &error))
      night_note_error(night, &error);
  }
}

static Status run_nightly(Context *context, GError **error) {
  g_auto(GStrv) toolchains = read_toolchains(context->settings, error);
  g_autoptr(Night) night =
      toolchains && notifying_check(context, error) && publishing_persist_redaction(context, error)
          ? night_new(context, error)
          : NULL;
  if (!night || !work(night, CONST_STRV(toolchains), error) ||
      !night_follow(night, night->branch, error))
    return STATUS_ERROR;
  gboolean has_regressed =
      has_new_regression(night) || (*toolchains && has_regressed_finding(night));
  print_night(night, *toolchains != NULL);
  publish(night);
  if (night->troubles->len > 0) {
    g_autofree char *troubles = g_strjoinv("\n", (char **)night->troubles->pdata);
    error_set(error, ERROR_FAILED, "%s", troubles);
    return STATUS_ERROR;
  }
  return has_regressed && settings_flag(context->settings, "nightly.fail-on-regression")
             ? STATUS_REGRESSED
             : STATUS_DONE;
}

const Command nightly_command = {
    .name = "nightly",
    .usage = "--branch NAME\n--toolchains A,B,C",
    .summary = "measure, judge, bisect, explain, notify and upload, unattended",
    .details = "With --branch, compares the branch's tip with the last night and with a pinned "
               "anchor, and bisects each case that passes its threshold. The first night records a "
               "baseline. With --toolchains, compares each toolchain with the one before, and "
               "needs no clone and no earlier night.",
    .takes_command = TRUE,
    .groups = {&nightly_options, &filing_options, &notify_options, &upload_options, &site_options},
    .run = run_nightly,
};
