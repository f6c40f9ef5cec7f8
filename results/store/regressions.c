#include "results/store/regressions.h"

#include "results/support/clock.h"
#include "results/support/error.h"
#include "results/support/text.h"

#include <math.h>

static const char *const kind_names[] = {"step", "creep", "budget", "failure", "build", NULL};
static const char *const state_names[] = {"open",  "bisected",  "accepted",
                                          "fixed", "dismissed", NULL};

const char *regression_kind_name(RegressionKind kind) {
  return kind_names[kind];
}

const char *regression_state_name(RegressionState state) {
  return state_names[state];
}

gboolean regression_is_standing(const Regression *regression) {
  return regression->state == STATE_OPEN || regression->state == STATE_BISECTED;
}

bool regression_is_metric_change(const Regression *regression) {
  return regression->kind == REGRESSION_STEP || regression->kind == REGRESSION_CREEP;
}

bool regression_can_become_baseline(const Regression *regression) {
  return regression->bad.subject &&
         (regression_is_metric_change(regression) ||
          g_strcmp0(regression->outcome, verdict_name(VERDICT_BROKEN)) == 0);
}

gboolean regression_is_news(const Regression *regression) {
  return !regression->is_fix_pending &&
         g_strcmp0(regression->announced, state_names[regression->state]) != 0;
}

gboolean regression_is_worth_telling(const Regression *regression) {
  return regression_is_news(regression) &&
         (regression->announced || regression->state != STATE_DISMISSED);
}

void landmark_clear(Landmark *landmark) {
  g_free(landmark->name);
  g_free(landmark->subject);
  g_free(landmark->author);
  g_free(landmark->toolchain_id);
  *landmark = (Landmark){0};
}

void landmark_copy(Landmark *to, const Landmark *from) {
  Landmark copy = {g_strdup(from->name), g_strdup(from->subject), g_strdup(from->author),
                   from->order, g_strdup(from->toolchain_id)};
  landmark_clear(to);
  *to = copy;
}

static void add_landmark(cJSON *parent, const char *key, const Landmark *landmark) {
  if (!landmark->name)
    return;
  cJSON *json = cJSON_AddObjectToObject(parent, key);
  json_add_text(json, "name", landmark->name);
  json_add_text(json, "subject", landmark->subject);
  json_add_text(json, "author", landmark->author);
  json_add_number(json, "order", landmark->order);
  json_add_text(json, "toolchain_id", landmark->toolchain_id);
}

static Landmark landmark_from_json(const cJSON *json) {
  return (Landmark){g_strdup(json_text(json, "name")), g_strdup(json_text(json, "subject")),
                    g_strdup(json_text(json, "author")), json_count(json, "order"),
                    g_strdup(json_text(json, "toolchain_id"))};
}

Regression *regression_new(RegressionKind kind, const char *branch, const char *case_name,
                           const char *metric) {
  Regression *regression = g_new(Regression, 1);
  *regression = (Regression){.uuid = g_uuid_string_random(),
                             .kind = kind,
                             .branch = g_strdup(branch),
                             .case_name = g_strdup(case_name),
                             .metric = g_strdup(metric),
                             .candidates = g_new0(char *, 1),
                             .opened = clock_now()};
  regression->limit = regression->ratio = regression->low = regression->high = NAN;
  regression->old_value = regression->new_value = NAN;
  return regression;
}

static void clear_evidence(Regression *regression) {
  g_clear_pointer(&regression->bisection, cJSON_Delete);
  g_clear_pointer(&regression->explanation, cJSON_Delete);
  g_clear_pointer(&regression->report, g_free);
}

void regression_free(Regression *regression) {
  if (!regression)
    return;
  g_free(regression->uuid);
  g_free(regression->branch);
  g_free(regression->case_name);
  g_free(regression->metric);
  g_free(regression->versus);
  landmark_clear(&regression->good);
  landmark_clear(&regression->bad);
  landmark_clear(&regression->culprit);
  landmark_clear(&regression->fix);
  landmark_clear(&regression->last_bad);
  landmark_clear(&regression->gone);
  landmark_clear(&regression->floor);
  g_strfreev(regression->candidates);
  g_free(regression->where);
  g_free(regression->outcome);
  g_free(regression->command);
  g_free(regression->report_path);
  g_free(regression->accepted_by);
  g_free(regression->reason);
  g_free(regression->announced);
  g_free(regression->thread);
  clear_evidence(regression);
  g_free(regression);
}

static void add_time(cJSON *json, const char *key, gint64 time) {
  if (time)
    json_add_number(json, key, time);
}

cJSON *regression_summary_json(const Regression *regression) {
  cJSON *json = cJSON_CreateObject();
  json_add_text(json, "uuid", regression->uuid);
  json_add_text(json, "kind", regression_kind_name(regression->kind));
  json_add_text(json, "state", regression_state_name(regression->state));
  json_add_text(json, "branch", regression->branch);
  json_add_text(json, "case", regression->case_name);
  json_add_text(json, "metric", regression->metric);
  json_add_text(json, "versus", regression->versus);
  json_add_number(json, "limit", regression->limit);
  json_add_text(json, "unit", unit_name(regression->unit));
  json_add_number(json, "ratio", regression->ratio);
  json_add_number(json, "low", regression->low);
  json_add_number(json, "high", regression->high);
  cJSON_AddBoolToObject(json, "is_at_least", regression->is_at_least);
  json_add_number(json, "old_value", regression->old_value);
  json_add_number(json, "new_value", regression->new_value);
  add_landmark(json, "good", &regression->good);
  add_landmark(json, "bad", &regression->bad);
  add_landmark(json, "culprit", &regression->culprit);
  add_landmark(json, "fix", &regression->fix);
  json_add_strv(json, "candidates", CONST_STRV(regression->candidates));
  json_add_text(json, "where", regression->where);
  json_add_text(json, "outcome", regression->outcome);
  json_add_text(json, "command", regression->command);
  json_add_text(json, "report_path", regression->report_path);
  add_time(json, "opened", regression->opened);
  add_time(json, "bisected", regression->bisected);
  add_time(json, "closed", regression->closed);
  json_add_text(json, "accepted_by", regression->accepted_by);
  json_add_text(json, "reason", regression->reason);
  json_add_number(json, "attempts", regression->attempts);
  add_landmark(json, "floor", &regression->floor);
  add_landmark(json, "last_bad", &regression->last_bad);
  add_landmark(json, "gone", &regression->gone);
  cJSON_AddBoolToObject(json, "is_fix_pending", regression->is_fix_pending);
  json_add_text(json, "announced", regression->announced);
  json_add_text(json, "thread", regression->thread);
  json_add_number(json, "recurrence_count", regression->recurrence_count);
  cJSON_AddBoolToObject(json, "is_off_branch", regression->is_off_branch);
  cJSON_AddBoolToObject(json, "is_anchor_pending", regression->is_anchor_pending);
  return json;
}

static void add_evidence(cJSON *json, const Regression *regression) {
  cJSON_AddItemToObject(json, "bisection", cJSON_Duplicate(regression->bisection, TRUE));
  cJSON_AddItemToObject(json, "explanation", cJSON_Duplicate(regression->explanation, TRUE));
  json_add_text(json, "report", regression->report);
}

static void take_evidence(Regression *regression, const cJSON *json) {
  clear_evidence(regression);
  regression->bisection = cJSON_Duplicate(json_get(json, "bisection"), TRUE);
  regression->explanation = cJSON_Duplicate(json_get(json, "explanation"), TRUE);
  regression->report = g_strdup(json_text(json, "report"));
}

cJSON *regression_to_json(const Regression *regression) {
  cJSON *json = regression_summary_json(regression);
  add_evidence(json, regression);
  return json;
}

Regression *regression_from_json(const cJSON *json, GError **error) {
  int kind = strv_index(kind_names, json_text(json, "kind"));
  int state = strv_index(state_names, json_text(json, "state"));
  g_autoptr(Regression) regression = g_new(Regression, 1);
  *regression = (Regression){.uuid = g_strdup(json_text(json, "uuid")),
                             .kind = MAX(kind, 0),
                             .state = MAX(state, 0),
                             .branch = g_strdup(json_text(json, "branch")),
                             .case_name = g_strdup(json_text(json, "case")),
                             .metric = g_strdup(json_text(json, "metric")),
                             .versus = g_strdup(json_text(json, "versus")),
                             .limit = json_number(json, "limit"),
                             .ratio = json_number(json, "ratio"),
                             .low = json_number(json, "low"),
                             .high = json_number(json, "high"),
                             .is_at_least = json_flag(json, "is_at_least"),
                             .old_value = json_number(json, "old_value"),
                             .new_value = json_number(json, "new_value"),
                             .good = landmark_from_json(json_get(json, "good")),
                             .bad = landmark_from_json(json_get(json, "bad")),
                             .culprit = landmark_from_json(json_get(json, "culprit")),
                             .fix = landmark_from_json(json_get(json, "fix")),
                             .candidates = json_strv(json, "candidates"),
                             .where = g_strdup(json_text(json, "where")),
                             .command = g_strdup(json_text(json, "command")),
                             .report_path = g_strdup(json_text(json, "report_path")),
                             .opened = json_count(json, "opened"),
                             .bisected = json_count(json, "bisected"),
                             .closed = json_count(json, "closed"),
                             .accepted_by = g_strdup(json_text(json, "accepted_by")),
                             .reason = g_strdup(json_text(json, "reason")),
                             .attempts = json_count(json, "attempts"),
                             .floor = landmark_from_json(json_get(json, "floor")),
                             .last_bad = landmark_from_json(json_get(json, "last_bad")),
                             .gone = landmark_from_json(json_get(json, "gone")),
                             .is_fix_pending = json_flag(json, "is_fix_pending"),
                             .announced = g_strdup(json_text(json, "announced")),
                             .thread = g_strdup(json_text(json, "thread")),
                             .outcome = g_strdup(json_text(json, "outcome")),
                             .recurrence_count = json_count(json, "recurrence_count"),
                             .is_off_branch = json_flag(json, "is_off_branch"),
                             .is_anchor_pending = json_flag(json, "is_anchor_pending")};
  take_evidence(regression, json);
  if (!regression->uuid || !regression->branch || !regression->case_name || !regression->metric ||
      !regression->bad.name || kind < 0 || state < 0 ||
      !(kind == REGRESSION_BUDGET ? regression->versus : regression->good.name) ||
      !unit_from_name(json_text(json, "unit"), &regression->unit))
    return FAIL_NULL(
        error, ERROR_INPUT,
        "a regression lacks its uuid, kind, state, branch, case, metric, unit or ends");
  return g_steal_pointer(&regression);
}

gboolean regressions_save(Store *store, Regression *regression, GError **error) {
  g_autoptr(cJSON) record = regression_summary_json(regression);
  g_autoptr(cJSON) evidence = cJSON_CreateObject();
  add_evidence(evidence, regression);
  g_autofree char *record_text = json_to_text(record);
  g_autofree char *evidence_text = json_to_text(evidence);
  return store_query_integer(
      store,
      "INSERT INTO regressions VALUES (NULL, ?, ?, ?, ?) ON CONFLICT (uuid) DO UPDATE SET"
      " record = excluded.record, evidence = json_patch(evidence, excluded.evidence) RETURNING id",
      PARAMETERS(SQL_TEXT(regression->uuid), SQL_TEXT(regression->branch), SQL_TEXT(record_text),
                 SQL_TEXT(evidence_text)),
      &regression->id, error);
}

typedef struct {
  GPtrArray *regressions;
  GError *damage;
} Listing;

static void take_record(Row *row, gpointer data) {
  Listing *listing = data;
  if (listing->damage)
    return;
  g_autoptr(cJSON) json = json_parse(row_text(row, 1), "a regression", &listing->damage);
  Regression *regression = json ? regression_from_json(json, &listing->damage) : NULL;
  if (regression) {
    regression->id = row_integer(row, 0);
    g_ptr_array_add(listing->regressions, regression);
  }
}

// `sql` selects `id` and `record`, and has the one parameter `text`.
static GPtrArray *query_records(Store *store, const char *sql, const char *text, GError **error) {
  g_autoptr(GPtrArray) regressions =
      g_ptr_array_new_with_free_func((GDestroyNotify)regression_free);
  Listing listing = {regressions, NULL};
  gboolean is_read =
      store_query(store, sql, PARAMETERS(SQL_TEXT(text)), take_record, &listing, error);
  g_autoptr(GError) damage = listing.damage;
  if (is_read && damage)
    return FAIL_NULL(error, ERROR_FAILED, "the store is damaged: %s", damage->message);
  return is_read ? g_steal_pointer(&regressions) : NULL;
}

GPtrArray *regressions_list(Store *store, const char *branch, GError **error) {
  return query_records(
      store, "SELECT id, record FROM regressions WHERE branch = coalesce(?, branch) ORDER BY id",
      branch, error);
}

bool regressions_find(Store *store, const char *uuid, Regression **regression, GError **error) {
  g_autoptr(GPtrArray) matches =
      query_records(store, "SELECT id, record FROM regressions WHERE uuid = ?", uuid, error);
  *regression = matches && matches->len ? g_ptr_array_steal_index(matches, 0) : nullptr;
  return matches != nullptr;
}

static void take_evidence_row(Row *row, gpointer regression) {
  g_autoptr(cJSON) json = cJSON_Parse(row_text(row, 0));
  take_evidence(regression, json);
}

gboolean regressions_read_evidence(Store *store, Regression *regression, GError **error) {
  return store_query(store, "SELECT evidence FROM regressions WHERE uuid = ?",
                     PARAMETERS(SQL_TEXT(regression->uuid)), take_evidence_row, regression, error);
}
