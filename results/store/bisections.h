// Finished bisections, and the little that an unfinished one needs. A search is deterministic, so
// it continues by starting again and finding its builds, samples and explanation already there.
#pragma once

#include "results/bisection.h"
#include "results/store/store.h"

gboolean bisections_add(Store *store, const Bisection *bisection, GError **error);

// The names of the old ends of the stored bisections in which this case and metric regressed,
// latest first.
[[nodiscard]] GPtrArray *bisections_list_baselines(Store *store, const char *case_name,
                                                   const char *metric, GError **error);

// Which stored samples a search may use.
typedef struct {
  gint64 day;    // those of searches begun on this day, counted from 1970
  guint retries; // earlier runs of the same question that ended with no answer
} Attempt;

// An unfinished attempt goes on, however old. A finished one is repeated only on the same day:
// later the question deserves fresh samples, since the machine may have changed.
gboolean attempt_begin(Store *store, const char *question, gint64 today, Attempt *attempt,
                       GError **error);
// With no answer, the next attempt that day has one more of `retries`.
gboolean attempt_finish(Store *store, const char *question, gboolean has_answer, GError **error);

// An explanation steers the search and is noisy, so a search that continues needs the same one.
// `*explanation` is NULL where there is none of that day.
gboolean attempt_read_explanation(Store *store, const Attempt *attempt, const char *sides,
                                  Explanation **explanation, GError **error);
gboolean attempt_keep_explanation(Store *store, const Attempt *attempt, const char *sides,
                                  const Explanation *explanation, GError **error);
