#include "suite/explain/explain.h"
#include "results/report/explanation_page.h"
#include "results/support/error.h"
#include "suite/cli/command.h"
#include "suite/drivers/subjects.h"

static const OptionGroup options = {
    "explain",
    (const Option[]){{"versus", OPTION_TEXT, "CASE", NULL, "how this case differs from that of -w"},
                     {"report", OPTION_FLAG, NULL, NULL,
                      "the arguments are saved time traces or -time-passes text"},
                     {0}}};

static gboolean gather(Context *context, Subjects *subjects, GError **error) {
  const char *versus = settings_text(context->settings, "explain.versus");
  if (!context->command && !*settings_list(context->settings, "workload"))
    return FAIL(error, ERROR_INPUT,
                "explain needs -w CASE, a command after --, or --report for a saved file");
  if (!subjects_select_cases(context, versus, subjects, error))
    return FALSE;
  if (!versus && subjects->cases->len > 1)
    return FAIL(error, ERROR_INPUT, "explain takes one case, such as %s, and -w names %u",
                case_name(subjects->cases->pdata[0]), subjects->cases->len);
  return subjects_prepare_inputs(context, subjects, error) &&
         subjects_get_toolchains(context, subjects, error);
}

static gboolean check_side(const ExplainedSide *side, GError **error) {
  // Samples say where a run that never ends, or fills the memory, is stuck.
  return !side->failure || side->outcome == OUTCOME_TIMED_OUT ||
         side->outcome == OUTCOME_OUT_OF_MEMORY ||
         FAIL(error, ERROR_FAILED, "on %s, %s %s", side->toolchain, side->case_name, side->failure);
}

static Explanation *explain_case(Context *context, GError **error) {
  g_auto(Subjects) subjects = {0};
  if (!gather(context, &subjects, error))
    return NULL;
  GPtrArray *inputs = subjects.inputs;
  Side old = {subjects.old, inputs->pdata[0]};
  Side new = {subjects.new ? subjects.new : subjects.old, inputs->pdata[inputs->len - 1]};
  ExplainRequest request = explain_request(subjects.new || inputs->len > 1 ? old : (Side){0}, new,
                                           settings_text(context->settings, "metric"));
  g_autoptr(Explanation) explanation = explain_sides(context, &request, error);
  return explanation && check_side(&explanation->old, error) &&
                 check_side(&explanation->new, error) &&
                 explain_add_sources(context, request.new.toolchain, explanation, error)
             ? g_steal_pointer(&explanation)
             : NULL;
}

static Explanation *explain_reports(const Context *context, GError **error) {
  char **paths = context->arguments;
  if (context->command || settings_text(context->settings, "explain.versus"))
    return FAIL_NULL(error, ERROR_INPUT,
                     "--report runs nothing; to compare two files, give both: --report OLD NEW");
  return paths[1] ? explain_files(paths[0], paths[1], error) : explain_files(NULL, paths[0], error);
}

static Status run(Context *context, GError **error) {
  g_autoptr(Explanation) explanation = settings_flag(context->settings, "explain.report")
                                           ? explain_reports(context, error)
                                           : explain_case(context, error);
  if (!explanation)
    return STATUS_ERROR;
  progress_clear(context->progress);
  if (settings_flag(context->settings, "json")) {
    g_autoptr(cJSON) json = explanation_to_json(explanation);
    json_print(json);
  } else {
    explanation_print(explanation);
  }
  return explanation->costs[COSTS_PASSES]->len + explanation->costs[COSTS_SYMBOLS]->len > 0 ||
                 explanation->startup.is_cause
             ? STATUS_DONE
             : STATUS_NO_ANSWER;
}

const Command explain_command = {
    .name = "explain",
    .usage = "TOOLCHAIN [NEW] -w CASE\n"
             "TOOLCHAIN [NEW] -- COMMAND...\n"
             "TOOLCHAIN -w OLD_CASE --versus NEW_CASE\n"
             "--report FILE [NEW_FILE]",
    .summary = "show the pass and the function that take the time, or that changed",
    .details =
        "Runs the case under LLVM's time trace, and under perf where that works. Two sides\n"
        "run on one thread each; --metric wall adds a run of each with all threads, and\n"
        "--metric memory the passes that touch new memory. The seconds shown rank causes and\n"
        "are no timings: for those, use compare. A change that the tool's start-up explains is\n"
        "reported as that, with no pass.\n"
        "Exit status: 0 done; 2 a run failed; 3 there was neither a trace nor a sample.",
    .min_arguments = 1,
    .max_arguments = 2,
    .takes_command = TRUE,
    .groups = {&options},
    .run = run};
