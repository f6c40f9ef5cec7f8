#include "results/stats/estimate.h"

#include "results/stats/student.h"

#include <math.h>

// Until there are ample pairs, their means by twos are too few to go by alone. Single pairs and the
// expected noise then set a least variance.
enum { AMPLE_PAIRS = 32, PRIOR_FREEDOM = 4 };

static const double alpha = 0.05;
// Neighbouring pairs correlate by up to a quarter, which adds twice that to their mean's variance.
static const double correlation_factor = 1.5;

// The variance of the mean, judged by the means of neighbouring pairs. The start order cancels in
// each, and they show a slow swing that single pairs understate.
static double variance_by_twos(const double *logs, guint count, double mean) {
  guint twos = count / 2;
  double squares = 0;
  for (guint i = 0; i < twos; i++)
    squares += pow((logs[2 * i] + logs[2 * i + 1]) / 2 - mean, 2);
  return twos > 1 ? squares / (twos - 1) / twos : 0;
}

Estimate estimate_new(const double *logs, guint count, double noise) {
  Estimate estimate = {.count = count, .freedom = PRIOR_FREEDOM + count - 1};
  double squares = 0;
  for (guint i = 0; i < count; i++)
    estimate.mean += logs[i] / count;
  for (guint i = 0; i < count; i++)
    squares += pow(logs[i] - estimate.mean, 2);
  estimate.spread = count > 1 ? sqrt(squares / (count - 1)) : NAN;
  double variance = variance_by_twos(logs, count, estimate.mean);
  if (count >= AMPLE_PAIRS) {
    estimate.freedom = count / 2 - 1;
  } else {
    double pair_variance = (PRIOR_FREEDOM * noise * noise + squares) / estimate.freedom;
    variance = fmax(variance, pair_variance * correlation_factor / count);
  }
  estimate.error = sqrt(variance);
  return estimate;
}

static double margin(const Estimate *estimate, const Test *test, guint claims) {
  // The look after 2k pairs spends 1 / (k (k + 1)) of the chance of error, and these add up to 1.
  double look = MAX(estimate->count / 2, 1);
  double share = test->is_fixed ? 1 : 1 / (look * (look + 1));
  double t = student_quantile(alpha * share / claims, estimate->freedom);
  return hypot(t * estimate->error, test->floor);
}

double estimate_margin(const Estimate *estimate, const Test *test) {
  return margin(estimate, test, 1);
}

Verdict estimate_classify(double low, double high, const Test *test) {
  if (low > test->lower && high < test->upper)
    return VERDICT_UNCHANGED;
  if (high < test->lower)
    return VERDICT_IMPROVED;
  return low > test->upper ? VERDICT_REGRESSED : VERDICT_INCONCLUSIVE;
}

Finding estimate_judge(const Estimate *estimate, const Test *test) {
  double mean = estimate->mean, narrow = estimate_margin(estimate, test);
  if (estimate_classify(mean - narrow, mean + narrow, test) == VERDICT_UNCHANGED)
    return (Finding){VERDICT_UNCHANGED, mean - narrow, mean + narrow};
  double wide = margin(estimate, test, MAX(test->claims, 1));
  return (Finding){estimate_classify(mean - wide, mean + wide, test), mean - wide, mean + wide};
}

Estimate estimate_project(const Estimate *estimate, guint count) {
  Estimate later = *estimate;
  later.count = count;
  later.error *= sqrt((double)estimate->count / count);
  later.freedom = MAX(estimate->freedom, count / 2);
  return later;
}

gboolean estimate_has_hope(const Estimate *estimate, const Test *test, guint count) {
  for (int side = -1; side <= 1; side += 2) {
    Estimate later = estimate_project(estimate, count);
    later.mean += side * estimate->error;
    if (estimate_judge(&later, test).verdict != VERDICT_INCONCLUSIVE)
      return TRUE;
  }
  return FALSE;
}
