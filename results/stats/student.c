#include "results/stats/student.h"

#include <math.h>

// P(|T| < t) for the angle atan(t / sqrt(freedom)), as a finite series in its cosine (Abramowitz
// and Stegun, 26.7.3 and 26.7.4).
static double central_probability(double angle, unsigned freedom) {
  unsigned is_odd = freedom % 2;
  double cosine = cos(angle), term = is_odd ? cosine : 1, sum = 0;
  for (unsigned power = is_odd; power + 2 <= freedom; power += 2) {
    sum += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  return is_odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_quantile(double alpha, unsigned freedom) {
  double low = 0, high = M_PI_2;
  for (int halving = 0; halving < 32; halving++) {
    double middle = (low + high) / 2;
    if (central_probability(middle, freedom) < 1 - alpha)
      low = middle;
    else
      high = middle;
  }
  return sqrt(freedom) * tan(high);
}
