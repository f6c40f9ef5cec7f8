#include "suite/drivers/bisect/line_results.h"

#include "bisect/reverts.h"
#include "suite/drivers/bisect/prober.h"

#include <math.h>

static gboolean add_revision(const Line *line, guint position, GPtrArray *list, GError **error) {
  const Changeset *change = line->changes->pdata[position - 1];
  Revision *revision = revision_of_commit(line->history, change->hash, error);
  if (revision)
    g_ptr_array_add(list, revision);
  return revision != NULL;
}

// Earlier twins are worth a mention only if one of them is a revert.
static gboolean add_landings(const Line *line, guint culprit, Step *step, GError **error) {
  g_autoptr(GArray) twins = reverts_find_twins(line->history, line->changes, culprit - 1, error);
  gboolean was_reverted = FALSE;
  for (guint i = 0; twins && i < twins->len; i++) {
    const Twin *twin = &g_array_index(twins, Twin, i);
    was_reverted |= twin->index < culprit && twin->is_revert;
    if (twin->index < culprit && !add_revision(line, twin->index + 1, step->landings, error))
      return FALSE;
  }
  if (!was_reverted)
    g_ptr_array_set_size(step->landings, 0);
  return twins != NULL;
}

gboolean line_fill_step(const Line *line, const Found *found, Step *step, GError **error) {
  step->evidence = found->evidence;
  step->ratio = exp(found->size.value);
  step->low = shift_get_low_ratio(&found->size);
  step->high = shift_get_high_ratio(&found->size);
  step->is_at_least = found->size.is_at_least;
  step->before = g_strdup(variant_commit(found->before));
  step->after = g_strdup(variant_commit(found->after));
  for (guint at = found->first; at <= found->last; at++)
    if (!add_revision(line, at, step->candidates, error))
      return FALSE;
  if (!found->culprit)
    return TRUE;
  step->culprit = revision_copy(step->candidates->pdata[0]);
  return add_landings(line, found->culprit, step, error) &&
         (!found->required || add_revision(line, found->required, step->required, error));
}

gboolean line_add_probe(const Line *line, const Variant *variant, Bisection *bisection,
                        GError **error) {
  guint count = variant->commits->len;
  guint position = count ? g_array_index(variant->commits, guint, count - 1) : variant->base;
  const Changeset *change = line->changes->pdata[MAX(position, 1) - 1];
  Revision *revision =
      revision_of_commit(line->history, position ? change->hash : change->parent, error);
  if (!revision)
    return FALSE;
  const Shift *level = &variant->level;
  Probe probe = {variant->kind,
                 position,
                 revision,
                 count,
                 exp(level->value),
                 shift_get_low_ratio(level),
                 shift_get_high_ratio(level),
                 g_strdup(variant_failure(variant))};
  if (probe.failure)
    probe.ratio = probe.low = probe.high = NAN;
  g_ptr_array_add(bisection->probes, g_memdup2(&probe, sizeof probe));
  return TRUE;
}
