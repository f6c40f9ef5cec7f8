#include "results/upload/lnt.h"

#include "results/store/outbox.h"
#include "results/support/error.h"
#include "results/upload/lnt_report.h"

// How many runs of one machine and revision, sent by other stores, we step past.
enum { FOREIGN_COPIES_LIMIT = 20 };

// In order of preference.
static const char *const suites[] = {LNT_OWN_SUITE, "compile", "nts", NULL};

typedef struct {
  Target target;                // its `url` is the server's, with no suite
  const char *database, *suite; // interned
  LntMetrics metrics;
  gboolean has_metrics;
  GHashTable *listed_machines, *listed_runs; // sets of names and of uuids
} Lnt;

static char *suite_url(const Lnt *lnt, const char *prefix, const char *suite, const char *page) {
  return g_strdup_printf("%s%s/db_%s/v4/%s%s", lnt->target.url, prefix, lnt->database, suite, page);
}

static char *suite_name(const Lnt *lnt, const char *suite) {
  g_autofree char *url = suite_url(lnt, "", suite, "");
  return http_public_url(url);
}

static HttpResponse *ask(const Lnt *lnt, const char *url, const char *type, const char *body) {
  return http_send(&lnt->target.sender->policy, &(HttpRequest){.url = url,
                                                               .headers = STRV(type),
                                                               .token = lnt->target.token,
                                                               .token_header = "AuthToken:",
                                                               .body = body,
                                                               .is_repeatable = TRUE});
}

// Whether the answer says nothing of what the server has, so that no choice may rest on it.
static gboolean is_unusable(const HttpResponse *response) {
  long status = response->status;
  return status == 0 || status / 100 == 3 || status == 408 || status == 429 ||
         (status >= 500 && status != 501);
}

// Sets `has_metrics` if the server has this suite.
static gboolean read_fields(Lnt *lnt, const char *suite, GError **error) {
  g_autofree char *url = suite_url(lnt, "/api", suite, "/fields");
  g_autoptr(HttpResponse) response = ask(lnt, url, NULL, NULL);
  if (is_unusable(response))
    return FAIL(error, ERROR_FAILED, "%s", response->failure);
  g_autoptr(cJSON) fields = cJSON_Parse(response->body);
  lnt->has_metrics = response->status == 200 && cJSON_GetArraySize(json_get(fields, "fields")) > 0;
  lnt->metrics = lnt_metrics(suite, fields);
  return TRUE;
}

// Sets `has_metrics` if the server took the schema.
static gboolean offer_own_suite(Lnt *lnt, GError **error) {
  g_autofree char *url = suite_url(lnt, "/api", LNT_OWN_SUITE, "/schema");
  g_autoptr(HttpResponse) response =
      ask(lnt, url, "Content-Type: application/x-yaml", lnt_own_schema);
  lnt->has_metrics = response->status == 201;
  return !is_unusable(response) || FAIL(error, ERROR_FAILED, "%s", response->failure);
}

static gboolean try_suite(Lnt *lnt, const char *suite, GError **error) {
  return read_fields(lnt, suite, error) &&
         (lnt->has_metrics || !lnt->target.token || !g_str_equal(suite, LNT_OWN_SUITE) ||
          offer_own_suite(lnt, error));
}

// A history stays in one suite, even when a token or a newer server would allow a better one.
static gboolean recall_suite(Lnt *lnt, GError **error) {
  for (const char *const *suite = suites; *suite && !lnt->suite; suite++) {
    g_autofree char *name = suite_name(lnt, *suite);
    gboolean is_known;
    if (!outbox_knows(lnt->target.sender->view->store, name, &is_known, error))
      return FALSE;
    lnt->suite = is_known ? *suite : NULL;
  }
  return TRUE;
}

static gboolean choose_suite(Lnt *lnt, GError **error) {
  gboolean is_dry_run = lnt->target.sender->is_dry_run;
  for (const char *const *suite = suites; *suite && !lnt->suite && !is_dry_run; suite++) {
    if (!try_suite(lnt, *suite, error))
      return FALSE;
    lnt->suite = lnt->has_metrics ? *suite : NULL;
  }
  if (!lnt->suite)
    lnt->suite = is_dry_run && lnt->target.token ? LNT_OWN_SUITE : "compile";
  if (!lnt->has_metrics)
    lnt->metrics = lnt_metrics(lnt->suite, NULL);
  return TRUE;
}

// The claim's slot is interned.
static gboolean find_claim(const Lnt *lnt, const Run *run, Claim *claim, GError **error) {
  g_autofree char *machine = lnt_machine(lnt->target.sender->machine, run);
  g_autofree char *slot = g_strdup_printf("%s %ld", machine, run->order);
  *claim = (Claim){.target = lnt->target.name, .slot = g_intern_string(slot)};
  return outbox_find_claim(lnt->target.sender->view->store, run, claim, error);
}

static char *report_text(const Lnt *lnt, const Run *run, gint64 copy, GError **error) {
  const Sender *sender = lnt->target.sender;
  g_autofree char *machine = lnt_machine(sender->machine, run);
  g_autoptr(cJSON) report =
      lnt_report(sender->view->store, run, machine, copy, &lnt->metrics, error);
  return report ? json_to_text(report) : NULL;
}

static char *lnt_payload(Target *target, const Run *run, GError **error) {
  Claim claim;
  return find_claim((Lnt *)target, run, &claim, error)
             ? report_text((Lnt *)target, run, claim.copy, error)
             : NULL;
}

// With LNT's default, merge=reject: `replace` would erase another run, and `append` would make a
// retry a second one.
static HttpResponse *submit(const Lnt *lnt, const char *report) {
  if (lnt->target.token) {
    g_autofree char *url = suite_url(lnt, "/api", lnt->suite, "/runs");
    return ask(lnt, url, "Content-Type: application/json", report);
  }
  g_autofree char *url = suite_url(lnt, "", lnt->suite, "/submitRun");
  g_autofree char *escaped = g_uri_escape_string(report, NULL, FALSE);
  g_autofree char *form = g_strconcat("input_data=", escaped, NULL);
  return ask(lnt, url, "Content-Type: application/x-www-form-urlencoded", form);
}

typedef enum { ANSWER_STORED, ANSWER_TAKEN, ANSWER_REFUSED, ANSWER_UNKNOWN } Answer;

// REST's success is a 301, and a bad form gets a 200 with a page, so the body decides.
static Answer judge(const HttpResponse *response, const Claim *claim) {
  g_autoptr(cJSON) json = cJSON_Parse(response->body);
  if (response->status < 400 && json_flag(json, "success"))
    return ANSWER_STORED;
  gboolean may_be_there = claim->is_old || response->was_repeated;
  const char *reason = json_text(json, "error");
  if (reason && strstr(reason, "Duplicate submission"))
    return may_be_there ? ANSWER_STORED : ANSWER_TAKEN;
  gboolean is_unanswered = response->was_sent && (response->status == 0 || response->status >= 500);
  return may_be_there || is_unanswered ? ANSWER_UNKNOWN : ANSWER_REFUSED;
}

// The outbox does not know of runs that went under another URL of the same server, or that went
// after the backup that this store came from.
// A server that will not list them leaves it to the outbox.
static void list_runs(Lnt *lnt, const Run *run) {
  g_autofree char *machine = lnt_machine(lnt->target.sender->machine, run);
  if (!g_hash_table_add(lnt->listed_machines, g_strdup(machine)))
    return;
  g_autofree char *page = g_strconcat("/machines/", machine, NULL);
  g_autofree char *url = suite_url(lnt, "/api", lnt->suite, page);
  g_autoptr(HttpResponse) response = ask(lnt, url, NULL, NULL);
  g_autoptr(cJSON) listing = cJSON_Parse(response->body);
  const cJSON *listed;
  cJSON_ArrayForEach (listed, json_get(listing, "runs"))
    if (json_text(listed, "ltowatch_run"))
      g_hash_table_add(lnt->listed_runs, g_strdup(json_text(listed, "ltowatch_run")));
}

static Delivery lnt_send(Target *target, const Run *run, GError **error) {
  Lnt *lnt = (Lnt *)target;
  Store *store = target->sender->view->store;
  Claim claim;
  if (!(lnt->has_metrics || try_suite(lnt, lnt->suite, error)) ||
      !find_claim(lnt, run, &claim, error))
    return DELIVERY_STOPPED;
  lnt->has_metrics = TRUE;
  list_runs(lnt, run);
  if (g_hash_table_contains(lnt->listed_runs, run->uuid))
    return DELIVERY_DONE;
  for (guint stepped = 0;; stepped++, claim.copy++) {
    g_autofree char *report = report_text(lnt, run, claim.copy, error);
    if (!report || !outbox_claim(store, run, &claim, error))
      return DELIVERY_STOPPED;
    g_autoptr(HttpResponse) response = submit(lnt, report);
    Answer answer = judge(response, &claim);
    if (answer == ANSWER_STORED)
      return DELIVERY_DONE;
    if (answer != ANSWER_UNKNOWN && !outbox_withdraw(store, target->name, run, error))
      return DELIVERY_STOPPED;
    if (answer != ANSWER_TAKEN || stepped == FOREIGN_COPIES_LIMIT)
      return target_fail(response, error);
  }
}

static void lnt_clear(Target *target) {
  g_hash_table_unref(((Lnt *)target)->listed_machines);
  g_hash_table_unref(((Lnt *)target)->listed_runs);
}

static const char *fetch_part(const GMatchInfo *match, int number, const char *fallback) {
  g_autofree char *part = g_match_info_fetch(match, number);
  return part && *part ? g_intern_string(part) : fallback;
}

Target *lnt_open(const Sender *sender, const char *url, const char *token, GError **error) {
  g_autoptr(GRegex) parts = g_regex_new("^([^/]+//[^/?#]+[^?#]*?)(?:/api)?(?:/db_([^/?#]+))?"
                                        "(?:/v4/([^/?#]+)[^?#]*|/submitRun)?/*(?:[?#].*)?$",
                                        G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  g_regex_match(parts, url, 0, &match);
  Lnt *lnt = g_new(Lnt, 1);
  *lnt = (Lnt){{sender, NULL, g_match_info_fetch(match, 1), g_strdup(token), lnt_payload, lnt_send,
                lnt_clear},
               .listed_machines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
               .listed_runs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
               .database = fetch_part(match, 2, "default"),
               .suite = fetch_part(match, 3, NULL)};
  g_autoptr(Target) target = &lnt->target;
  if (!recall_suite(lnt, error) || !choose_suite(lnt, error))
    return NULL;
  target->name = suite_name(lnt, lnt->suite);
  return g_steal_pointer(&target);
}
