// Student's t distribution.
#pragma once

// The t whose size is exceeded with probability `alpha`, both tails together.
double student_quantile(double alpha, unsigned freedom);
