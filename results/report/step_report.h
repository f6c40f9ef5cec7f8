// The Markdown report on one step of a bisection, ready to file as a bug.
#pragma once

#include "results/bisection.h"

// Beyond the first two, each may be NULL, and is then left out. All are plain text.
typedef struct {
  const Bisection *bisection;
  const Step *step;
  const char *input;   // what was linked or compiled
  const char *command; // as the case runs it
  const char *before_configuration, *after_configuration;
  const char *processor;
  const char *growth;    // with the size of the input
  const char *tip;       // whether the branch's tip still has it
  const char *reproduce; // the ltowatch command that measures the step again
  const char *bundle;    // what the bundle holds
  // Leaves out paths, the host's name and the tools' own words. The explanation must have been
  // redacted already.
  gboolean is_redacted;
} StepReport;

char *step_report_markdown(const StepReport *report);
