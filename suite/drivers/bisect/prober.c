#include "suite/drivers/bisect/prober.h"

#include "bisect/reverts.h"
#include "results/stats/reading.h"
#include "results/support/clock.h"
#include "results/support/text.h"
#include "suite/drivers/bisect/limits.h"
#include "suite/engine/engine.h"
#include "suite/process/machine.h"

#include <math.h>

// Once one end is known to hang, a probe this slow need not be waited for.
static const double hang_ratio = 20;

typedef struct {
  char *commit;
  char *failure;
  double count; // of an exact metric; NAN until it has been read
} Source;

typedef struct {
  Line line;
  gint64 started;
  guint built;
  Round *round;
} Prober;

static void source_free(gpointer data) {
  Source *source = data;
  g_free(source->commit);
  g_free(source->failure);
  g_free(source);
}

const char *variant_commit(const Variant *variant) {
  return ((const Source *)variant->data)->commit;
}

const char *variant_failure(const Variant *variant) {
  return ((const Source *)variant->data)->failure;
}

Candidate *candidates_of(const GPtrArray *changes) {
  Candidate *candidates = g_new(Candidate, changes->len);
  for (guint i = 0; i < changes->len; i++) {
    const Changeset *change = changes->pdata[i];
    candidates[i] =
        (Candidate){changeset_is_relevant(change) ? change->steps : NULL, change->weight};
  }
  return candidates;
}

Revision *revision_of_commit(History *history, const char *commit, GError **error) {
  g_autoptr(CommitInfo) info = history_commit_info(history, commit, error);
  return info ? revision_new(info->hash, info->subject, info->author, info->time) : NULL;
}

static const Changeset *change_at(const Prober *prober, guint position) {
  return prober->line.changes->pdata[position - 1];
}

static const char *commit_at(const Prober *prober, guint position) {
  return position ? change_at(prober, position)->hash : change_at(prober, 1)->parent;
}

static char *describe(const Prober *prober, const Variant *variant) {
  const char *base = commit_at(prober, variant->base);
  const char *verb = variant->kind == PROBE_REVERT ? "without" : "with";
  if (variant->commits->len == 0)
    return g_strndup(base, 12);
  if (variant->commits->len > 1)
    return g_strdup_printf("%.12s %s %u commits", base, verb, variant->commits->len);
  return g_strdup_printf("%.12s %s %.12s", base, verb,
                         commit_at(prober, g_array_index(variant->commits, guint, 0)));
}

static gboolean make(Variant *variant, gpointer data, GError **error) {
  const Prober *prober = data;
  Source *source = variant->data = g_new(Source, 1);
  *source = (Source){.count = NAN};
  const char *base = commit_at(prober, variant->base);
  guint count = variant->commits->len, conflict = count;
  g_autofree const Changeset **group = g_new(const Changeset *, count);
  for (guint i = 0; i < count; i++)
    group[i] = change_at(prober, g_array_index(variant->commits, guint, i));
  GError *failure = NULL;
  source->commit =
      count == 0 ? g_strdup(base)
                 : reverts_replay(prober->line.history, base, group, count,
                                  variant->kind == PROBE_REVERT ? REPLAY_REVERT : REPLAY_APPLY,
                                  &conflict, &failure);
  if (failure) {
    g_propagate_error(error, failure);
    return FALSE;
  }
  if (!source->commit || (count > 0 && g_str_equal(source->commit, base)))
    variant->state = VARIANT_CONFLICT;
  if (conflict < count)
    variant->conflict = g_array_index(variant->commits, guint, conflict);
  return TRUE;
}

static void give_up_on(const Prober *prober, Variant *variant, const char *why) {
  Source *source = variant->data;
  variant->state = VARIANT_BROKEN;
  source->failure = g_strndup(why, strcspn(why, "\n"));
  g_autofree char *name = describe(prober, variant);
  progress_note(prober->line.inquiry->context->progress, "  %s: unknown, %s", name,
                source->failure);
}

static gboolean take_build(guint index, Toolchain *toolchain, G_GNUC_UNUSED const char *failure,
                           gpointer data, G_GNUC_UNUSED GError **error) {
  Prober *prober = data;
  guint count;
  Variant *variant = round_variants(prober->round, &count)[index];
  prober->built++;
  if (toolchain) {
    inquiry_keep(prober->line.inquiry, toolchain);
    variant->state = VARIANT_BUILT;
  } else {
    prober->line.inquiry->builds++;
    give_up_on(prober, variant, "does not build");
  }
  round_deliver(prober->round, index);
  return TRUE;
}

static gboolean wants_build(guint index, gpointer data) {
  return round_wants(((const Prober *)data)->round, index);
}

static gboolean build(Round *round, gpointer data, GError **error) {
  Prober *prober = data;
  guint count;
  Variant *const *variants = round_variants(round, &count);
  g_autofree const char **names = g_new0(const char *, count + 1);
  for (guint i = 0; i < count; i++)
    names[i] = variant_commit(variants[i]);
  prober->round = round;
  Inquiry *inquiry = prober->line.inquiry;
  return toolchain_get_many(inquiry->context,
                            &(ToolchainOrder){names, inquiry->needs, take_build, wants_build,
                                              prober, round_is_light(round)},
                            error);
}

// Compares two variants, or with no `first` runs `second` alone.
static Comparison *compare(const Prober *prober, MeasureRequest request, const Query *query,
                           GError **error) {
  Inquiry *inquiry = prober->line.inquiry;
  g_autofree char *tag = inquiry_tag(inquiry, inquiry->attempt.retries, query->batch);
  request.metric = prober->line.change->metric;
  request.reuse = tag;
  request.new.input = prober->line.input;
  request.old.input = query->first ? prober->line.input : NULL;
  if ((query->first && !(request.old.toolchain =
                             inquiry_toolchain(inquiry, variant_commit(query->first), error))) ||
      !(request.new.toolchain = inquiry_toolchain(inquiry, variant_commit(query->second), error)))
    return NULL;
  Comparison *comparison = measure_one(inquiry->context, &request, error);
  if (!comparison)
    return NULL;
  inquiry->runs += comparison->runs;
  limits_take_as_bounds(inquiry->context->settings, comparison);
  if (!request.fixed_pairs) // the full test, which decides a step's size
    inquiry_keep_notes(inquiry, comparison);
  return comparison;
}

// A side that fails fast, or skips the work, must never pass for a fast one.
static gboolean check_side(const Prober *prober, Variant *variant, const ComparisonSide *side) {
  if (side->failure || side->skipped_work)
    give_up_on(prober, variant, side->failure ? side->failure : "skips the work being timed");
  return variant->state != VARIANT_BROKEN;
}

// A count is exact, so one run of each variant answers every query.
static gboolean read_count(const Prober *prober, Variant *variant, GError **error) {
  Source *source = variant->data;
  const Change *ends = prober->line.change;
  if (variant->kind == PROBE_COMMIT && variant->base % prober->line.changes->len == 0)
    source->count = variant->base ? ends->new_value : ends->old_value;
  if (!isnan(source->count))
    return TRUE;
  g_autoptr(Comparison) run =
      compare(prober, (MeasureRequest){0}, &(Query){.second = variant}, error);
  const Change *change = run ? comparison_change(run, ends->metric) : NULL;
  source->count = change ? change->new_value : NAN;
  if (run && check_side(prober, variant, &run->new) && isnan(source->count))
    give_up_on(prober, variant, "does not report the metric");
  return run != NULL;
}

static gboolean measure_count(const Prober *prober, const Query *query, Shift *shift,
                              GError **error) {
  if (!read_count(prober, query->first, error) || !read_count(prober, query->second, error))
    return FALSE;
  const Source *first = query->first->data, *second = query->second->data;
  // As between the ends, so that the steps add up.
  double lift = prober->line.change->old_value == 0 || prober->line.change->new_value == 0;
  *shift = (Shift){log(fmax(second->count + lift, 0.5) / fmax(first->count + lift, 0.5))};
  return TRUE;
}

static gboolean measure_time(const Prober *prober, const Query *query, Shift *shift,
                             GError **error) {
  // Where solo runs overruled the shared pairs at the ends, they must judge the probes too.
  const Change *ends = prober->line.change;
  MeasureRequest request = {.fixed_pairs = query->pairs,
                            .method =
                                query->pairs && !ends->is_at_least ? ends->method : METHOD_SHARED,
                            .limit = query->pairs ? 0 : exp(query->limit),
                            .expected_ratio = exp(query->expected),
                            .cut_off_ratio = ends->is_at_least ? hang_ratio : 0};
  if (query->cut_off > 0)
    request.cut_off_ratio = exp(query->cut_off);
  g_autoptr(Comparison) comparison = compare(prober, request, query, error);
  if (!comparison)
    return FALSE;
  const Change *change = comparison_change(comparison, prober->line.change->metric);
  if (!check_side(prober, query->first, &comparison->old) ||
      !check_side(prober, query->second, &comparison->new))
    return TRUE;
  if (change && isfinite(change->ratio))
    *shift = change_shift(change);
  else
    give_up_on(prober, isnan(query->first->level.value) ? query->first : query->second,
               change && change->note ? change->note : "gives no figure");
  // If shared and solo runs disagree and neither decided, a step must show in both.
  if (change && change->verdict == VERDICT_INCONCLUSIVE)
    shift->margin += shift->extra_low;
  return TRUE;
}

static gboolean measure(const Query *query, Shift *shift, gpointer data, GError **error) {
  const Prober *prober = data;
  gboolean is_timed = g_strv_contains(metric_names, prober->line.change->metric);
  if (!(is_timed ? measure_time : measure_count)(prober, query, shift, error))
    return FALSE;
  g_autofree char *first = describe(prober, query->first);
  g_autofree char *second = describe(prober, query->second);
  if (query->first->state != VARIANT_BROKEN && query->second->state != VARIANT_BROKEN)
    progress_note(prober->line.inquiry->context->progress, "  %s against %s: %s%s", second, first,
                  text_ratio(exp(shift->value)).text, shift->is_at_least ? ", cut off" : "");
  return TRUE;
}

static gboolean find_sequel(guint position, Sequel *sequel, gpointer data, GError **error) {
  const Prober *prober = data;
  g_autoptr(GArray) twins =
      reverts_find_twins(prober->line.history, prober->line.changes, position - 1, error);
  for (guint i = 0; twins && i < twins->len; i++) {
    const Twin *twin = &g_array_index(twins, Twin, i);
    if (twin->index < position)
      continue;
    if (twin->is_revert)
      *sequel = (Sequel){twin->index + 1};
    else if (sequel->revert)
      sequel->landing = twin->index + 1;
  }
  return twins != NULL;
}

static void tell(const SearchStatus *status, gpointer data) {
  const Prober *prober = data;
  g_autoptr(GString) heading = g_string_new(NULL);
  g_string_printf(heading, "%s left", text_count(status->candidates, "candidate").text);
  if (status->suspect)
    g_string_append_printf(heading, ", suspect %.12s", commit_at(prober, status->suspect));
  double seconds = clock_seconds_since(prober->started);
  if (prober->built)
    g_string_append_printf(heading, ", about %s left",
                           text_seconds(ceil(status->builds_left * seconds / prober->built)).text);
  progress_heading(prober->line.inquiry->context->progress, heading->str);
}

static void report_event(SearchEvent event, guint position, gpointer data) {
  const Prober *prober = data;
  Progress *progress = prober->line.inquiry->context->progress;
  const char *commit = commit_at(prober, position);
  if (event == SEARCH_CONFIRMED_STEP) {
    progress_note(progress, "Confirmed a step at %.12s.", commit);
    return;
  }
  progress_note(progress,
                "%.12s has no effect when cherry-picked onto %.12s. Bisecting for the earlier "
                "commit that it requires.",
                commit, commit_at(prober, 0));
  progress_heading(progress, "Bisecting for the required commit");
}

SearchResult *line_search(const Line *line, GError **error) {
  static const SearchTools tools = {make, build,       measure,     find_sequel,
                                    tell, source_free, report_event};
  Prober prober = {*line, .started = g_get_monotonic_time()};
  g_autofree Candidate *candidates = candidates_of(line->changes);
  SearchRequest request = {candidates,
                           line->changes->len,
                           change_shift(line->change),
                           log1p(line->change->threshold),
                           engine_width(line->inquiry->context),
                           &tools,
                           &prober,
                           machine_core_count()};
  return search_run(&request, error);
}
