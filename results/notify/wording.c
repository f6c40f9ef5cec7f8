#include "results/notify/wording.h"

#include "results/support/order.h"
#include "results/support/table.h"
#include "results/support/text.h"

#include <math.h>
#include <string.h>

enum { LISTED_CANDIDATES = 8, LISTED_RECORDS = 20 };

char *regression_size(const Regression *regression) {
  const char *bound = regression->is_at_least ? "at least " : "";
  if (regression->kind == REGRESSION_BUDGET)
    return g_strdup_printf("%s%.2fx %s (budget %.2fx)", bound, regression->ratio,
                           regression->versus, regression->limit);
  if (regression->outcome)
    return g_strdup(regression->outcome);
  if (regression->unit == UNIT_RULE)
    return g_strdup("broken");
  return g_strdup_printf("%s%s (%s to %s)", bound, text_ratio(regression->ratio).text,
                         unit_text(regression->unit, regression->old_value).text,
                         unit_text(regression->unit, regression->new_value).text);
}

char *regression_describe_effect(const Regression *regression) {
  g_autofree char *size = regression_size(regression);
  if (regression->outcome)
    return g_strjoin(" ", regression->case_name, size, nullptr);
  return g_strjoin(" ", regression->case_name, regression->metric, size, nullptr);
}

static char *format_cause_names(const Regression *regression) {
  const char *branch = regression->branch;
  if (regression->culprit.name)
    return g_strjoin("\n", branch, regression->culprit.name, NULL);
  if (regression->kind == REGRESSION_BUDGET)
    return g_strjoin("\n", branch, "budget", regression->bad.name, NULL);
  g_autofree char *candidates = g_strjoinv(" ", regression->candidates);
  return g_strjoin("\n", branch, regression->good.name, regression->bad.name, candidates, NULL);
}

char *regression_cause_key(const Regression *regression) {
  g_autofree char *names = format_cause_names(regression);
  GString *key = g_string_new(names);
  if (regression->bad.toolchain_id)
    g_string_append_printf(key, "\ntoolchain %s", regression->bad.toolchain_id);
  if (regression->recurrence_count)
    g_string_append_printf(key, "\nrecurrence %u", regression->recurrence_count);
  return g_string_free(key, false);
}

static double get_severity(const Regression *regression) {
  return regression->outcome ? INFINITY : regression->ratio;
}

static gint largest_first(gconstpointer one, gconstpointer other) {
  double a = get_severity(*(Regression *const *)one), b = get_severity(*(Regression *const *)other);
  return COMPARE(b, a);
}

void regressions_sort(GPtrArray *regressions) {
  g_ptr_array_sort(regressions, largest_first);
}

GPtrArray *regressions_group(const GPtrArray *regressions) {
  GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < regressions->len; i++) {
    Regression *regression = regressions->pdata[i];
    g_autofree char *story = regression_story(regression, g_strdup);
    g_autofree char *key = g_strjoin("\n", regression->branch, story, regression->thread, NULL);
    GPtrArray *group = g_hash_table_lookup(by_key, key);
    if (!group) {
      g_ptr_array_add(groups, group = g_ptr_array_new());
      g_hash_table_insert(by_key, g_steal_pointer(&key), group);
    }
    g_ptr_array_add(group, regression);
  }
  for (guint i = 0; i < groups->len; i++)
    regressions_sort(groups->pdata[i]);
  return groups;
}

static void append_quoted(GString *text, const char *before, const char *words, Quote *quote) {
  g_autofree char *quoted = quote(words);
  g_string_append_printf(text, "%s%s", before, quoted);
}

static void append_label(GString *text, const char *before, const char *name, Quote *quote) {
  g_autofree char *label = text_short_name(name);
  append_quoted(text, before, label, quote);
}

static void append_commit(GString *text, const char *before, const Landmark *landmark,
                          Quote *quote) {
  append_label(text, before, landmark->name, quote);
  if (!landmark->subject || !landmark->author)
    return;
  append_quoted(text, " ", landmark->subject, quote);
  append_quoted(text, " (", landmark->author, quote);
  g_string_append_c(text, ')');
}

static void append_candidates(GString *text, const Regression *regression, Quote *quote) {
  char **candidates = regression->candidates;
  guint count = g_strv_length(candidates);
  g_string_append_printf(text, "Caused by one of %u %s:", count,
                         regression->bad.toolchain_id ? "toolchains" : "commits");
  for (guint i = 0; i < MIN(count, LISTED_CANDIDATES); i++)
    append_label(text, " ", candidates[i], quote);
  if (count > LISTED_CANDIDATES)
    append_label(text, " ... ", candidates[count - 1], quote);
}

static void append_cause(GString *text, const Regression *regression, Quote *quote) {
  if (regression->kind == REGRESSION_BUDGET) {
    append_label(text, "Over budget, first seen at ", regression->bad.name, quote);
  } else if (regression->culprit.name && !regression->culprit.subject) {
    append_label(text, "New in ", regression->culprit.name, quote);
  } else if (regression->culprit.name) {
    append_commit(text, "Caused by ", &regression->culprit, quote);
  } else if (regression->candidates[0]) {
    append_candidates(text, regression, quote);
  } else {
    append_label(text, regression->bisected ? "Crept in between " : "Came in between ",
                 regression->good.name, quote);
    append_label(text, " and ", regression->bad.name, quote);
    g_string_append(text, regression->bisected ? ", with no one commit past the threshold"
                                               : "; no commit is named yet");
  }
}

char *regression_story(const Regression *regression, Quote *quote) {
  GString *text = g_string_new("");
  append_cause(text, regression, quote);
  if (regression->is_off_branch)
    g_string_append(text, "\nResolved: its cause is no longer on the branch");
  else if (regression->state == STATE_FIXED && regression->fix.name)
    append_commit(text, regression->fix.subject ? "\nFixed by " : "\nFixed in ", &regression->fix,
                  quote);
  else if (regression->state == STATE_FIXED && regression->gone.name)
    append_label(text, "\nFixed: it is gone at ", regression->gone.name, quote);
  else if (regression->state == STATE_DISMISSED)
    g_string_append(text, "\nDismissed: measured again, the change was not there");
  else if (regression->state == STATE_ACCEPTED && regression->accepted_by)
    append_quoted(text, "\nAccepted by ", regression->accepted_by, quote);
  if (regression->state == STATE_ACCEPTED && regression->reason)
    append_quoted(text, ": ", regression->reason, quote);
  return g_string_free(text, FALSE);
}

char *group_title(const GPtrArray *group) {
  const Regression *largest = group->pdata[0];
  g_autofree char *effect = regression_describe_effect(largest);
  g_autofree char *more =
      group->len > 1 ? g_strdup_printf(" and %u more", group->len - 1) : g_strdup("");
  g_autofree char *title = g_strdup_printf("[ltowatch] %s: %s%s", largest->branch, effect, more);
  return text_printable(title);
}

static void append_record(GString *text, const Regression *regression) {
  g_autofree char *effect = regression_describe_effect(regression);
  // Not "#12", which GitHub would link to an issue.
  g_string_append_printf(text, "- Regression %ld:", regression->id);
  append_quoted(text, " ", effect, markdown_code);
  if (regression->where)
    append_quoted(text, ", in ", regression->where, markdown_code);
  g_string_append_c(text, '\n');
}

char *group_markdown(const GPtrArray *group) {
  const Regression *largest = group->pdata[0];
  g_autofree char *story = regression_story(largest, markdown_code);
  GString *text = g_string_new("");
  append_quoted(text, "ltowatch on ", largest->branch, markdown_code);
  g_string_append_printf(text, ": %s\n\n%s\n\n", regression_state_name(largest->state), story);
  for (guint i = 0; i < MIN(group->len, LISTED_RECORDS); i++)
    append_record(text, group->pdata[i]);
  if (group->len > LISTED_RECORDS)
    g_string_append_printf(text, "- and %u smaller ones\n", group->len - LISTED_RECORDS);
  if (regression_is_standing(largest) && largest->command) {
    append_quoted(text, "\nTo reproduce: ", largest->command, markdown_code);
    g_string_append_c(text, '\n');
  }
  return g_string_free(text, FALSE);
}

char *markdown_shorten(const char *markdown, gsize bytes) {
  if (strlen(markdown) <= bytes)
    return g_strdup(markdown);
  const char *end = memrchr(markdown, '\n', bytes);
  return g_strdup_printf("%.*s\n\n(cut short)\n", end ? (int)(end - markdown) : 0, markdown);
}
