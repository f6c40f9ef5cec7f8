#include "results/site/digest.h"
#include "suite/cli/command.h"
#include "suite/drivers/publishing.h"
#include "suite/drivers/reporting.h"
#include "suite/explain/filing.h"

#include <stdio.h>

static const OptionGroup own_options = {
    "report", (const Option[]){{"markdown", OPTION_FLAG, NULL, NULL,
                                "print Markdown, with each standing regression's report"},
                               {0}}};

// The digest comes with --html too, since a config may set that for the bot.
static Status run_report(Context *context, GError **error) {
  const Settings *settings = context->settings;
  DigestStyle style = settings_flag(settings, "json")              ? DIGEST_JSON
                      : settings_flag(settings, "report.markdown") ? DIGEST_MARKDOWN
                                                                   : DIGEST_TEXT;
  g_autoptr(RecordView) view = publishing_open_view(context, error);
  if (!view || !report_write_site(context, error) || !digest_print(view, style, error))
    return STATUS_ERROR;
  const char *folder = settings_text(settings, "report.html");
  if (folder && style == DIGEST_TEXT)
    printf("The dashboard is %s/index.html\n", folder);
  return STATUS_DONE;
}

const Command report_command = {
    .name = "report",
    .usage = "[--html DIR | --markdown]",
    .summary = "show what the recorded runs say, or write the dashboard",
    .details = "Prints whether last night ran, the regressions, and each case's latest figures. "
               "--html also writes a static site with the whole history, which opens from disk.",
    .groups = {&own_options, &site_options, &redaction_options},
    .run = run_report};
