#include "results/support/order.h"

#include <math.h>
#include <string.h>

int compare_texts(gconstpointer one, gconstpointer other) {
  return strcmp(*(char *const *)one, *(char *const *)other);
}

static int compare_numbers(gconstpointer one, gconstpointer other) {
  return COMPARE(*(const double *)one, *(const double *)other);
}

double sort_to_median(GArray *numbers) {
  g_array_sort(numbers, compare_numbers);
  return numbers->len ? g_array_index(numbers, double, numbers->len / 2) : NAN;
}
