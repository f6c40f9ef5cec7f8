#include "suite/explain/filing.h"

#include "results/report/redaction.h"
#include "results/report/step_report.h"
#include "results/support/files.h"
#include "results/support/key.h"
#include "suite/explain/bundle.h"
#include "suite/explain/explain.h"
#include "suite/explain/follow_ups.h"
#include "suite/explain/report_directory.h"
#include "suite/explain/reproducing.h"
#include "suite/process/machine.h"
#include "suite/process/scratch.h"

static const Option options[] = {
    {"skip-tip", OPTION_FLAG, NULL, NULL,
     "do not build the branch's tip to see whether it still has a step"},
    {"bundles-size", OPTION_BYTES, "SIZE", "5G",
     "size cap of all reports' bundles; the oldest are deleted, and every report.md stays"},
    {"redact", OPTION_FLAG, NULL, NULL,
     "leave source, symbols, paths and host names out of reports and all that is published"},
    {0}};

const OptionGroup filing_options = {"filing", options};
// Settings identify an option by its address, so both groups share the last row.
const OptionGroup redaction_options = {"filing", &options[G_N_ELEMENTS(options) - 2]};

typedef struct {
  Context *context;
  const Bisection *bisection;
  Step *step;
  const Input *input;
  const Needs *needs;
  Toolchain *before, *after;
  char *growth, *tip, *bundle;
} Filing;

static void filing_clear(Filing *filing) {
  toolchain_free(filing->before);
  toolchain_free(filing->after);
  g_free(filing->growth);
  g_free(filing->tip);
  g_free(filing->bundle);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filing, filing_clear)

static gboolean is_redacted(const Context *context) {
  return settings_flag(context->settings, "filing.redact");
}

void filing_redact_if_asked(const Context *context, Explanation *explanation) {
  if (explanation && is_redacted(context))
    redact_explanation(explanation);
}

static Side side_of(const Filing *filing, const Toolchain *toolchain) {
  return (Side){toolchain, filing->input};
}

static gboolean get_toolchains(Filing *filing, GError **error) {
  Context *context = filing->context;
  return (filing->before = toolchain_get(context, filing->step->before, filing->needs, error)) &&
         (filing->after = toolchain_get(context, filing->step->after, filing->needs, error));
}

static gboolean explain_step(Filing *filing, GError **error) {
  Step *step = filing->step;
  ExplainRequest request = explain_request(
      side_of(filing, filing->before), side_of(filing, filing->after), filing->bisection->metric);
  if (!step->explanation && !(step->explanation = explain_sides(filing->context, &request, error)))
    return FALSE;
  filing->growth = follow_up_growth(filing->context, request.old, request.new, step->explanation);
  if (!explain_add_sources(filing->context, filing->after, step->explanation, error))
    return FALSE;
  filing_redact_if_asked(filing->context, step->explanation);
  return TRUE;
}

static char *describe_input(const Input *input) {
  GString *text = g_string_new(input->name);
  if (input->size)
    g_string_append_printf(text, " at size %u", input->size);
  if (input->bitcode)
    g_string_append_printf(text, "; bitcode %s", input->bitcode);
  return g_string_free(text, FALSE);
}

// A revert is a commit that only this machine has, so the command names the history's own.
static char *step_command(const Filing *filing) {
  const Step *step = filing->step;
  gboolean is_commit = step->culprit && step->culprit->subject;
  g_autofree char *parent = is_commit ? g_strconcat(step->culprit->name, "~1", NULL) : NULL;
  return reproducing_command(filing->context,
                             is_commit ? STRV(parent, step->culprit->name)
                                       : STRV(step->before, step->after),
                             filing->input->name, filing->bisection->metric, filing->input->size);
}

static gboolean write_report(const Filing *filing, const char *folder, GError **error) {
  g_autofree char *input = describe_input(filing->input);
  g_autofree char *command = text_command(CONST_STRV(filing->input->argv));
  g_autofree char *reproduce = step_command(filing);
  gboolean ran_here = g_strcmp0(filing->bisection->host, machine_name()) == 0;
  g_autofree char *processor = ran_here ? machine_processor() : NULL;
  g_autofree char *markdown =
      step_report_markdown(&(StepReport){.bisection = filing->bisection,
                                         .step = filing->step,
                                         .input = input,
                                         .command = command,
                                         .before_configuration = filing->before->configuration,
                                         .after_configuration = filing->after->configuration,
                                         .processor = processor,
                                         .growth = filing->growth,
                                         .tip = filing->tip,
                                         .reproduce = reproduce,
                                         .bundle = filing->bundle,
                                         .is_redacted = is_redacted(filing->context)});
  return report_directory_write_report(folder, markdown, error);
}

static char *folder_name(const Filing *filing) {
  g_autoptr(Key) key = key_new("report 1");
  key_add(key, "input", filing->input->version);
  key_add(key, "before", filing->before->id);
  key_add(key, "after", filing->after->id);
  g_autofree char *hash = key_finish(key);
  const Revision *culprit = filing->step->culprit;
  const char *who = !culprit ? "range" : strchr(culprit->name, '/') ? "toolchain" : culprit->name;
  char *name =
      g_strdup_printf("%.80s-%.40s-%.12s-%.6s%s", filing->input->name, filing->bisection->metric,
                      who, hash, is_redacted(filing->context) ? "-redacted" : "");
  return g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '-');
}

static double get_bundles_limit(const Context *context) {
  return settings_number(context->settings, "filing.bundles-size");
}

bool filing_trim_bundles(const Context *context, GError **error) {
  g_autofree char *reports = g_build_filename(context->home, "reports", nullptr);
  return report_directory_trim_bundles(reports, get_bundles_limit(context), error);
}

// Returns the path of the report's directory.
static char *write_folder(Filing *filing, const char *reports, GError **error) {
  g_autoptr(Scratch) scratch = scratch_new(reports, error);
  if (!scratch)
    return nullptr;
  g_autofree char *part = g_build_filename(scratch_path(scratch), "part", NULL);
  g_autofree char *bundle = g_build_filename(part, "bundle", NULL);
  if (!folder_make(part, error) ||
      (!is_redacted(filing->context) &&
       !(filing->bundle =
             bundle_write(bundle, side_of(filing, filing->before), side_of(filing, filing->after),
                          filing->bisection->metric, filing->step->explanation,
                          get_bundles_limit(filing->context), error))) ||
      !write_report(filing, part, error))
    return nullptr;
  g_autofree char *name = folder_name(filing);
  return report_directory_install(reports, name, part, error);
}

// The tip can take long to build, so the report is there before, and is brought up to date after.
static gboolean check_tip(Filing *filing, const char *tip, const char *folder, GError **error) {
  progress_note(filing->context->progress,
                "Wrote %s. Now checking the branch's tip, %.12s (--skip-tip leaves that out).",
                filing->step->report_path, tip);
  g_free(filing->tip);
  filing->tip = follow_up_tip(filing->context, filing->bisection, filing->step,
                              side_of(filing, filing->before), filing->needs, tip);
  return write_report(filing, folder, error);
}

gboolean filing_write(Context *context, const Bisection *bisection, Step *step, const Input *input,
                      const Needs *needs, GError **error) {
  g_auto(Filing) filing = {context, bisection, step, input, needs};
  g_autofree char *reports = context_folder(context->home, "reports", error);
  if (!reports || !get_toolchains(&filing, error) || !explain_step(&filing, error))
    return FALSE;
  g_autofree char *tip = follow_up_later_tip(context, bisection);
  filing.tip = tip ? g_strdup_printf("not known: the tip, %.12s, has not been measured.", tip)
                   : follow_up_new_end(bisection, step);
  g_autofree char *folder = write_folder(&filing, reports, error);
  if (!folder)
    return FALSE;
  g_free(step->report_path);
  step->report_path = g_build_filename(folder, "report.md", NULL);
  return filing_trim_bundles(context, error) &&
         (!tip || settings_flag(context->settings, "filing.skip-tip") ||
          check_tip(&filing, tip, folder, error));
}
