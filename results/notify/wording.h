// Regressions in words, for notices and for the terminal.
#pragma once

#include "results/store/regressions.h"

// Its size: "2.47x (97.0 MB to 240 MB)", "2.10x cfi-library/full (budget 1.50x)".
char *regression_size(const Regression *regression);
// The case, the metric and the size; for a failure, the case and its outcome.
char *regression_describe_effect(const Regression *regression);

// Equal for the records that people would see as one problem. A cause that recurs gets a new key,
// so that its notifications are not dropped as duplicates.
char *regression_cause_key(const Regression *regression);
// Largest first.
void regressions_sort(GPtrArray *regressions);
// Sorts records into groups (GPtrArray, which borrow them) that one sentence can describe, in the
// order of their first records. Within a group the largest comes first.
GPtrArray *regressions_group(const GPtrArray *regressions);

// How text from outside, such as a commit's subject, enters a sentence.
typedef char *Quote(const char *text);
// What is known of a record, in a line or two: its cause, and what became of it.
char *regression_story(const Regression *regression, Quote *quote);

char *group_title(const GPtrArray *group);
// Markdown in which no text from outside can become markup or mention a person.
char *group_markdown(const GPtrArray *group);
// At most about `bytes` of it, cut between lines so that no code span is left open.
char *markdown_shorten(const char *markdown, gsize bytes);
