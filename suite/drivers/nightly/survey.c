#include "suite/drivers/nightly/survey.h"

#include "suite/drivers/comparison_validity.h"
#include "suite/drivers/nightly/budgets.h"
#include "suite/drivers/nightly/fixes.h"
#include "suite/drivers/nightly/force_push.h"
#include "suite/drivers/nightly/judge.h"
#include "suite/drivers/nightly/records.h"
#include "suite/source/source.h"

typedef struct {
  Night *night;
  const Visit *visit;
  GPtrArray *cases;       // those that have not had this commit
  GPtrArray *surveys;     // of Survey, one for each of them
  GHashTable *toolchains; // by baseline; NULL for one that can no longer be built
  GPtrArray *wanted;      // the baselines being built
} Plan;

static void plan_clear(Plan *plan) {
  g_ptr_array_unref(plan->cases);
  g_ptr_array_unref(plan->surveys);
  g_hash_table_unref(plan->toolchains);
  g_ptr_array_unref(plan->wanted);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

static void survey_free(gpointer data) {
  Survey *survey = data;
  watch_free(survey->watch);
  g_hash_table_unref(survey->comparisons);
  g_free(survey);
}

const Comparison *survey_comparison(const Survey *survey, const Landmark *baseline) {
  return baseline->name ? g_hash_table_lookup(survey->comparisons, baseline->name) : NULL;
}

const Change *survey_change(const Survey *survey, const Landmark *baseline, const char *metric) {
  const Comparison *comparison = survey_comparison(survey, baseline);
  return is_comparison_valid(comparison) ? comparison_change(comparison, metric) : NULL;
}

const Landmark *survey_get_nearest_baseline(const Survey *survey) {
  const Watch *watch = survey->watch;
  return survey_comparison(survey, &watch->last) ? &watch->last : &watch->anchor;
}

static void add_baseline(Survey *survey, const Landmark *baseline) {
  if (baseline->name)
    g_hash_table_insert(survey->comparisons, g_strdup(baseline->name), NULL);
}

static void add_baselines(const Night *night, Survey *survey) {
  const Watch *watch = survey->watch;
  add_baseline(survey, &watch->anchor);
  if (survey->is_history)
    return;
  add_baseline(survey, &watch->last);
  for (guint i = 0; i < watch->levels->len; i++)
    add_baseline(survey, &((const Level *)watch->levels->pdata[i])->reference);
  for (guint i = 0; i < night->records->len; i++) {
    const Regression *record = night->records->pdata[i];
    if (regression_is_standing(record) && record_is_of(record, watch->case_name, record->metric)) {
      add_baseline(survey, fixes_floor(record));
      add_baseline(survey, &record->bad);
    }
  }
}

// A pin counts when it is first given, and not again: `accept` moves anchors on from it.
static gboolean settle_anchor(const Plan *plan, Watch *watch, GError **error) {
  const Landmark *pin = plan->visit->pin;
  if (pin && g_strcmp0(watch->pin, pin->name) != 0) {
    g_free(watch->pin);
    watch->pin = g_strdup(pin->name);
    return watch_move_anchor(plan->night->store, watch, pin, error);
  }
  if (!watch->anchor.name)
    landmark_copy(&watch->anchor, &plan->visit->commit);
  return TRUE;
}

static gboolean plan_case(Plan *plan, Case *a_case, GError **error) {
  const Visit *visit = plan->visit;
  g_autoptr(Watch) watch =
      watches_get(plan->night->store, plan->night->branch, case_name(a_case), error);
  if (!watch || !settle_anchor(plan, watch, error))
    return FALSE;
  if (g_strcmp0(watch->last.name, visit->commit.name) == 0)
    return TRUE;
  if (!force_push_update_watch(plan->night, watch, error))
    return FALSE;
  Survey *survey = g_new(Survey, 1);
  survey->commit = &visit->commit;
  survey->is_history =
      !visit->is_tip && visit->commit.order < MAX(watch->last.order, watch->anchor.order);
  survey->watch = g_steal_pointer(&watch);
  survey->comparisons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  add_baselines(plan->night, survey);
  g_ptr_array_add(plan->surveys, survey);
  g_ptr_array_add(plan->cases, a_case);
  return TRUE;
}

static void want_baseline(gpointer baseline, G_GNUC_UNUSED gpointer comparison, gpointer data) {
  Plan *plan = data;
  if (g_str_equal(baseline, plan->visit->commit.name) ||
      !g_hash_table_insert(plan->toolchains, g_strdup(baseline), NULL))
    return;
  // A rewritten branch may have left it in no repository.
  g_autofree char *commit = history_resolve(plan->night->context->history, baseline, NULL);
  if (commit)
    g_ptr_array_add(plan->wanted, g_steal_pointer(&commit));
}

static gboolean take_toolchain(guint index, Toolchain *toolchain, G_GNUC_UNUSED const char *failure,
                               gpointer data, G_GNUC_UNUSED GError **error) {
  Plan *plan = data;
  g_hash_table_insert(plan->toolchains, g_strdup(plan->wanted->pdata[index]), toolchain);
  return TRUE;
}

static const Toolchain *toolchain_of(const Plan *plan, const char *commit) {
  if (g_strcmp0(commit, plan->visit->commit.name) == 0)
    return plan->visit->toolchain;
  return commit ? g_hash_table_lookup(plan->toolchains, commit) : NULL;
}

// An old anchor may stop building under a new host compiler or recipe.
static gboolean replace_lost_anchor(const Plan *plan, Survey *survey, Run *run, GError **error) {
  Watch *watch = survey->watch;
  if (toolchain_of(plan, watch->anchor.name))
    return TRUE;
  const Landmark *heir = toolchain_of(plan, watch->last.name) ? &watch->last : survey->commit;
  run_add_note(run, "%s: the anchor %.12s can no longer be built, and is replaced by %.12s",
               watch->case_name, watch->anchor.name, heir->name);
  if (heir == survey->commit && watch->last.name)
    night_add_error(plan->night, "%s: no earlier commit can be built, so %.12s was not judged",
                    watch->case_name, heir->name);
  add_baseline(survey, heir);
  return watch_move_anchor(plan->night->store, watch, heir, error);
}

static gboolean build_baselines(Plan *plan, Run *run, GError **error) {
  for (guint i = 0; i < plan->surveys->len; i++)
    g_hash_table_foreach(((Survey *)plan->surveys->pdata[i])->comparisons, want_baseline, plan);
  Context *context = plan->night->context;
  if (!source_retain_commit(context, plan->visit->commit.name, error))
    return FALSE;
  for (guint i = 0; i < plan->wanted->len; i++)
    if (!source_retain_commit(context, plan->wanted->pdata[i], error))
      return FALSE;
  ToolchainOrder order = {CONST_STRV(plan->wanted->pdata), plan->night->needs, take_toolchain,
                          .data = plan};
  if (!toolchain_get_many(context, &order, error))
    return FALSE;
  for (guint i = 0; i < plan->surveys->len; i++)
    if (!replace_lost_anchor(plan, plan->surveys->pdata[i], run, error))
      return FALSE;
  return TRUE;
}

static guint oldest_major(const Plan *plan) {
  guint major = plan->visit->toolchain->major;
  for (guint i = 0; i < plan->wanted->len; i++) {
    const Toolchain *toolchain = toolchain_of(plan, plan->wanted->pdata[i]);
    if (toolchain && toolchain->major)
      major = major ? MIN(major, toolchain->major) : toolchain->major;
  }
  return major;
}

// Where the comparison that answers a request belongs.
typedef struct {
  Survey *survey;
  const char *baseline;
} Slot;

static void request_survey(const Plan *plan, Survey *survey, const Input *input, GArray *requests,
                           GArray *slots) {
  g_autofree const char **baselines =
      (const char **)g_hash_table_get_keys_as_array(survey->comparisons, NULL);
  for (const char **baseline = baselines; *baseline; baseline++) {
    const Toolchain *old = toolchain_of(plan, *baseline);
    if (!old)
      continue;
    MeasureRequest request = {.new = {plan->visit->toolchain, input},
                              .is_nightly = TRUE,
                              .requires_wall = records_require_wall(plan->night, input->name)};
    if (old != plan->visit->toolchain)
      request.old = (Side){old, input};
    g_array_append_val(requests, request);
    g_array_append_vals(slots, &(Slot){survey, *baseline}, 1);
  }
}

static gboolean judge_and_record(Plan *plan, Comparison *const *of_budgets, guint budget_count,
                                 Run *run, GError **error) {
  Night *night = plan->night;
  g_autoptr(Transaction) transaction = store_begin(night->store, error);
  if (!transaction)
    return FALSE;
  for (guint i = 0; i < plan->surveys->len; i++)
    if (!judge_survey(night, plan->surveys->pdata[i], run, error))
      return FALSE;
  return budgets_judge(night, of_budgets, budget_count, &plan->visit->commit, error) &&
         night_record(night, run, error) && transaction_commit(transaction, error);
}

static gboolean measure_plan(Plan *plan, Run *run, GError **error) {
  Night *night = plan->night;
  g_autoptr(GPtrArray) inputs =
      inputs_prepare(night->context, plan->cases, oldest_major(plan), 0, error);
  if (!inputs)
    return FALSE;
  g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(MeasureRequest));
  g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(Slot));
  for (guint i = 0; i < inputs->len; i++)
    request_survey(plan, plan->surveys->pdata[i], inputs->pdata[i], requests, slots);
  g_autoptr(GPtrArray) budget_inputs =
      plan->visit->is_tip ? budgets_request(night, plan->visit->toolchain, requests, error)
                          : g_ptr_array_new();
  Comparison *const *made = budget_inputs ? night_measure(night, requests, error) : NULL;
  if (!made)
    return FALSE;
  for (guint i = 0; i < slots->len; i++) {
    const Slot *slot = &g_array_index(slots, Slot, i);
    g_hash_table_insert(slot->survey->comparisons, g_strdup(slot->baseline), made[i]);
  }
  return judge_and_record(plan, made + slots->len, requests->len - slots->len, run, error);
}

gboolean survey_commit(Night *night, const Visit *visit, Run *run, GError **error) {
  g_auto(Plan) plan = {
      night,
      visit,
      g_ptr_array_new(),
      g_ptr_array_new_with_free_func(survey_free),
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)toolchain_free),
      g_ptr_array_new_null_terminated(1, g_free, TRUE)};
  if (!records_move_anchors(night, error))
    return FALSE;
  for (guint i = 0; i < night->cases->len; i++)
    if (!plan_case(&plan, night->cases->pdata[i], error))
      return FALSE;
  if (plan.surveys->len > 0)
    return build_baselines(&plan, run, error) && measure_plan(&plan, run, error);
  run->outcome = run->note ? RUN_UNBUILDABLE : RUN_IDLE;
  return night_record(night, run, error);
}
