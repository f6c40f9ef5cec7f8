// Sorting.
#pragma once

#include <glib.h>

// -1, 0 or 1, for two numbers of any type.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// For an array of strings.
int compare_texts(gconstpointer one, gconstpointer other);

// Sorts an array of double, and returns the higher of its middle two; NAN where it is empty.
double sort_to_median(GArray *numbers);
