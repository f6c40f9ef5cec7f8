#include "bisect/search/state.h"

#include <math.h>

// A 95% interval from a few pairs reaches about this many standard errors each way.
static const double errors_per_margin = 2.5;
// Probes only steer, and a wrong turn is caught later, so they are judged more loosely than that.
static const double steering_errors = 1.5;

Shift shift_from_ratio(double ratio, double low, double high, gboolean is_at_least) {
  if (is_at_least || !(low > 0 && isfinite(high)))
    return (Shift){.value = log(ratio), .is_at_least = is_at_least};
  double below = log(ratio / low), above = log(high / ratio), margin = fmin(below, above);
  return (Shift){.value = log(ratio),
                 .error = margin / errors_per_margin,
                 .margin = margin,
                 .extra_low = below - margin,
                 .extra_high = above - margin};
}

double shift_get_low_ratio(const Shift *shift) {
  return exp(shift->value - shift->margin - shift->extra_low);
}

double shift_get_high_ratio(const Shift *shift) {
  return exp(shift->value + shift->margin + shift->extra_high);
}

bool shift_is_disputed(const Shift *shift) {
  constexpr double rounding_error = 1e-9;
  return shift->extra_low + shift->extra_high > rounding_error;
}

Shift shift_pool(Shift one, Shift other) {
  if (one.error == 0 || other.error == 0)
    return other;
  double error = one.error * other.error / hypot(one.error, other.error);
  double share = pow(error / one.error, 2);
  return (Shift){.value = share * one.value + (1 - share) * other.value,
                 .error = error,
                 .margin = errors_per_margin * error,
                 .extra_low = fmax(one.extra_low, other.extra_low),
                 .extra_high = fmax(one.extra_high, other.extra_high)};
}

Shift shift_add(Shift one, Shift other, double other_sign) {
  return (Shift){one.value + other_sign * other.value,
                 hypot(one.error, other.error),
                 hypot(one.margin, other.margin),
                 one.is_at_least || other.is_at_least,
                 one.extra_low + (other_sign > 0 ? other.extra_low : other.extra_high),
                 one.extra_high + (other_sign > 0 ? other.extra_high : other.extra_low)};
}

gboolean shift_is_above(const Shift *shift, double size) {
  return shift->value >= size && shift->value - steering_errors * shift->error > size / 2;
}

gboolean shift_is_below(const Shift *shift, double size) {
  return shift->value + steering_errors * shift->error < size;
}

gboolean shift_is_sure(const Shift *shift, double size) {
  return shift->value >= size && shift->value - shift->margin >= size / 2;
}
