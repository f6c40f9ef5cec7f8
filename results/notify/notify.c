#include "results/notify/notify.h"

#include "results/notify/webhook.h"
#include "results/notify/wording.h"
#include "results/support/clock.h"
#include "results/support/error.h"
#include "results/support/key.h"

static const char webhook_target[] = "webhook";

static char *github_target(const Audience *audience) {
  return g_strconcat("github:", audience->github.repo, NULL);
}

static char *thread_of(const Regression *regression) {
  g_autofree char *cause = regression_cause_key(regression);
  g_autoptr(Key) key = key_new("thread 1");
  key_add(key, "cause", cause);
  return key_finish(key);
}

// Made of what was found, not of this store's ids: a night done again makes the same marker.
static char *marker_of(const GPtrArray *group) {
  g_autoptr(Key) key = key_new("notice 1");
  for (guint i = 0; i < group->len; i++) {
    const Regression *regression = group->pdata[i];
    key_add(key, "thread", regression->thread);
    key_add(key, "case", regression->case_name);
    key_add(key, "metric", regression->metric);
    key_add(key, "culprit", regression->culprit.name);
    key_add(key, "state", regression_state_name(regression->state));
  }
  return key_finish(key);
}

static gint by_case(gconstpointer one, gconstpointer other) {
  const Regression *a = *(Regression *const *)one, *b = *(Regression *const *)other;
  int order = g_strcmp0(a->case_name, b->case_name);
  return order ? order : g_strcmp0(a->metric, b->metric);
}

static gboolean thread_is_over(const GPtrArray *all, const char *thread) {
  for (guint i = 0; i < all->len; i++) {
    const Regression *regression = all->pdata[i];
    if (regression_is_standing(regression) && g_strcmp0(regression->thread, thread) == 0)
      return FALSE;
  }
  return TRUE;
}

static GPtrArray *read_group(const RecordView *view, const GPtrArray *group, GError **error) {
  g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func((GDestroyNotify)regression_free);
  for (guint i = 0; i < group->len; i++) {
    Regression *copy = record_view_read_regression(view, group->pdata[i], error);
    if (!copy)
      return nullptr;
    g_ptr_array_add(copies, copy);
  }
  return g_steal_pointer(&copies);
}

static char *format_body(const RecordView *view, const char *summary, const char *report) {
  return g_strjoin("\n---\n\n", summary, !report && view->redactor ? REDACTION_FOOTER : report,
                   nullptr);
}

static gboolean queue_group(const RecordView *view, const Audience *audience, GPtrArray *group,
                            const GPtrArray *all, GError **error) {
  Store *store = view->store;
  g_autoptr(GPtrArray) published = read_group(view, group, error);
  if (!published)
    return FALSE;
  const Regression *largest = published->pdata[0];
  g_autofree char *title = group_title(published);
  g_autofree char *markdown = group_markdown(published);
  g_autofree char *summary = format_body(view, markdown, nullptr);
  g_autofree char *report =
      format_body(view, markdown, regression_is_standing(largest) ? largest->report : nullptr);
  g_ptr_array_sort(group, by_case);
  g_autofree char *marker = marker_of(group);
  g_autofree char *issues = github_target(audience);
  g_autofree char *chat = g_strdup(webhook_target);
  Notice notice = {.target = issues,
                   .marker = marker,
                   .thread = largest->thread,
                   .title = title,
                   .body = report,
                   .closes = thread_is_over(all, largest->thread),
                   .queued = clock_now()};
  if (audience->github.repo && !notices_queue(store, &notice, error))
    return FALSE;
  notice.target = chat;
  notice.body = summary;
  return !audience->webhook || notices_queue(store, &notice, error);
}

// Marks a record as announced, and adds it to `news` if it is worth a message.
static gboolean take_news(Store *store, Regression *regression, GPtrArray *news, GError **error) {
  if (regression_is_worth_telling(regression)) {
    g_ptr_array_add(news, regression);
    if (!regression->thread)
      regression->thread = thread_of(regression);
  }
  g_free(regression->announced);
  regression->announced = g_strdup(regression_state_name(regression->state));
  return regressions_save(store, regression, error);
}

gboolean notify_queue(const RecordView *view, const Audience *audience, GError **error) {
  Store *store = view->store;
  g_autoptr(Transaction) transaction = store_begin(store, error);
  g_autoptr(GPtrArray) all = transaction ? regressions_list(store, NULL, error) : NULL;
  if (!all)
    return FALSE;
  g_autoptr(GPtrArray) news = g_ptr_array_new();
  for (guint i = 0; i < all->len; i++)
    if (regression_is_news(all->pdata[i]) && !take_news(store, all->pdata[i], news, error))
      return FALSE;
  g_autoptr(GPtrArray) groups = regressions_group(news);
  for (guint i = 0; i < groups->len; i++)
    if (!queue_group(view, audience, groups->pdata[i], all, error))
      return FALSE;
  return transaction_commit(transaction, error);
}

static gboolean deliver(Store *store, const Audience *audience, const Notice *notice,
                        GError **error) {
  gint64 issue = 0;
  gboolean is_taken =
      g_str_equal(notice->target, webhook_target)
          ? webhook_deliver(audience->webhook, &audience->github.policy, notice, error)
          : notices_thread_issue(store, notice, &issue, error) &&
                github_deliver(&audience->github, notice, &issue, error);
  return is_taken && notices_mark_delivered(store, notice, issue, error);
}

// For a notice that was queued before --redact was set. Its title has no private text.
static void withhold_unredacted_body(const RecordView *view, Notice *notice) {
  if (!view->redactor || has_redaction_footer(notice->body))
    return;
  g_autofree char *title = markdown_code(notice->title);
  g_autofree char *summary = g_strconcat(title, notice->closes ? " is closed.\n" : "\n", nullptr);
  g_free(notice->body);
  notice->body = format_body(view, summary, nullptr);
}

// A notice that fails holds back its own thread only, so one locked issue silences no other.
static void deliver_owed(const RecordView *view, const Audience *audience, const char *target,
                         GString *failures) {
  g_autoptr(GError) failure = NULL;
  g_autoptr(GPtrArray) owed = notices_owed(view->store, target, &failure);
  g_autoptr(GHashTable) held = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; owed && i < owed->len; i++) {
    Notice *notice = owed->pdata[i];
    withhold_unredacted_body(view, notice);
    if (!g_hash_table_contains(held, notice->thread) &&
        !deliver(view->store, audience, notice, failure ? NULL : &failure))
      g_hash_table_add(held, notice->thread);
  }
  if (failure)
    g_string_append_printf(failures, "%scould not notify %s, so the next night tries again: %s",
                           failures->len ? "\n" : "", target, failure->message);
}

gboolean notify_deliver(const RecordView *view, const Audience *audience, GError **error) {
  g_autoptr(GString) failures = g_string_new("");
  g_autofree char *issues = github_target(audience);
  if (audience->github.repo)
    deliver_owed(view, audience, issues, failures);
  if (audience->webhook)
    deliver_owed(view, audience, webhook_target, failures);
  return failures->len == 0 || FAIL(error, ERROR_FAILED, "%s", failures->str);
}
