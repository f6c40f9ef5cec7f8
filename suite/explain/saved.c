#include "results/support/error.h"
#include "suite/explain/causes.h"
#include "suite/explain/explain.h"
#include "suite/explain/time_passes.h"
#include "suite/explain/trace.h"
#include "suite/explain/trace_events.h"

#include <math.h>

static constexpr guint MAX_LINKS_LISTED = 10;

// Appends a Profile to `profiles` for each link in the file.
static bool read_file(const char *path, gboolean folds_analyses, GPtrArray *profiles,
                      GError **error) {
  g_autoptr(Stream) stream = stream_open(path, error);
  if (!stream)
    return false;
  if (!trace_events_recognise(stream))
    return time_passes_read(stream, profiles, error);
  Profile *profile = profile_new();
  g_ptr_array_add(profiles, profile);
  profile->side.toolchain = g_strdup(path);
  profile->side.outcome = OUTCOME_FINISHED;
  return trace_read(stream, &(TraceOptions){folds_analyses}, profile, error);
}

static void scale_tally(G_GNUC_UNUSED gpointer name, gpointer value, gpointer factor) {
  Tally *tally = value;
  tally->seconds *= *(double *)factor;
  tally->serial_seconds *= *(double *)factor;
  if (tally->functions)
    g_hash_table_foreach(tally->functions, scale_tally, factor);
}

// Saved traces were not taken side by side, so the machine's speed differs between them. Shares of
// the total would even that out too, but a pass that doubles would make all others seem to shrink.
static void even_out_speed(Profile *old, Profile *new) {
  double factor = causes_typical_ratio(&(Profiles){&old, &new, 1}, NULL, NULL);
  if (!(fabs(log(factor)) > 0.05))
    return;
  for (CostKind kind = 0; kind < COSTS_COUNT; kind++)
    g_hash_table_foreach(old->tallies[kind], scale_tally, &factor);
  g_ptr_array_add(
      new->notes,
      g_strdup_printf(
          "The typical pass takes %.2f times as long in %s: the machine's speed differed, "
          "or the amount of code. The old rows are scaled by that, to show what stands out.",
          factor, new->side.toolchain));
}

// May read one of the two again, into `profiles`, which owns both.
static gboolean make_comparable(GPtrArray *profiles, Profile **old, Profile **new, GError **error) {
  if ((*old)->is_excerpt != (*new)->is_excerpt)
    return FAIL(error, ERROR_INPUT,
                "a time trace and -time-passes text cannot be compared: give two of a kind");
  if ((*old)->is_excerpt) {
    g_ptr_array_add((*new)->notes,
                    g_strdup("A pass that one report does not list counts as 0 in the change."));
    return TRUE;
  }
  Profile **detailed = (*old)->has_analyses ? old : new;
  const char *path = (*detailed)->side.toolchain;
  if ((*old)->has_analyses != (*new)->has_analyses && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
    if (!read_file(path, TRUE, profiles, error))
      return FALSE;
    *detailed = profiles->pdata[profiles->len - 1];
  }
  even_out_speed(*old, *new);
  return TRUE;
}

static bool is_serial_or_unlisted(const Profile *profile, const char *pass) {
  const Tally *tally = tallies_find(profile->tallies[COSTS_PASSES], pass);
  return !tally || tally->serial_seconds >= tally->seconds / 2;
}

static int compare_serial_first(gconstpointer one, gconstpointer other) {
  return (*(Cost *const *)other)->is_serial - (*(Cost *const *)one)->is_serial;
}

// A difference is real time only if the row is serial in both links. The sort is stable.
static void move_reliable_rows_first(GPtrArray *passes, const Profile *old, const Profile *new) {
  for (guint i = 0; i < passes->len; i++) {
    Cost *pass = passes->pdata[i];
    pass->is_serial =
        is_serial_or_unlisted(old, pass->name) && is_serial_or_unlisted(new, pass->name);
  }
  g_ptr_array_sort(passes, compare_serial_first);
}

static void copy_notes(const Profile *profile, Explanation *explanation) {
  explanation->is_total_unreliable |= profile->is_total_unreliable;
  for (guint i = 0; i < profile->notes->len; i++)
    explanation_note(explanation, "%s", (char *)profile->notes->pdata[i]);
}

static void describe_links(const GPtrArray *profiles, Explanation *explanation) {
  explanation_note(explanation, "The text holds %u separate links. Old is %s, and new is %s.",
                   profiles->len, explanation->old.toolchain, explanation->new.toolchain);
  for (guint i = 1; i < MIN(profiles->len - 1, MAX_LINKS_LISTED); i++) {
    const ExplainedSide *side = &((const Profile *)profiles->pdata[i])->side;
    explanation_note(explanation, "Between them, %s has %s of serial time.", side->toolchain,
                     text_seconds(side->serial_seconds).text);
  }
}

Explanation *explain_files(const char *old_path, const char *new_path, GError **error) {
  g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
  if ((old_path && !read_file(old_path, FALSE, profiles, error)) ||
      !read_file(new_path, FALSE, profiles, error))
    return NULL;
  bool has_several_links_in_a_file = profiles->len > (old_path ? 2 : 1);
  Profile *old = profiles->len > 1 ? profiles->pdata[0] : nullptr;
  Profile *new = profiles->pdata[profiles->len - 1];
  if (old && !make_comparable(profiles, &old, &new, error))
    return NULL;
  Explanation *explanation = ranking_explain(&(Profiles){old ? &old : NULL, &new, 1});
  if (has_several_links_in_a_file)
    describe_links(profiles, explanation);
  if (old)
    copy_notes(old, explanation);
  copy_notes(new, explanation);
  if (old && explanation->is_total_unreliable)
    move_reliable_rows_first(explanation->costs[COSTS_PASSES], old, new);
  return explanation;
}
