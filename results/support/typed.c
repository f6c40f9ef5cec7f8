#include "results/support/typed.h"

#include "results/support/error.h"
#include "results/support/text.h"

#include <math.h>
#include <string.h>

static const struct {
  const char *example;
  struct {
    const char *spellings; // each between bars
    double factor;
  } units[5];
} quantities[] = {
    [QUANTITY_COUNT] = {"a whole number from 1 to 1000000000", {{"||", 1}}},
    [QUANTITY_PERCENT] = {"a percentage such as 2.5%", {{"|%|", 0.01}}},
    [QUANTITY_SECONDS] = {"a time such as 90s, 15m or 2h",
                          {{"||s|sec|seconds|", 1},
                           {"|m|min|minutes|", 60},
                           {"|h|hour|hours|", 3600}}},
    [QUANTITY_BYTES] = {"a size such as 500M or 20G",
                        {{"|k|kb|", 1e3}, {"|m|mb|", 1e6}, {"|g|gb|", 1e9}, {"|t|tb|", 1e12}}},
};

gboolean typed_quantity(const char *text, Quantity quantity, double *value, GError **error) {
  char *end;
  double number = g_ascii_strtod(text, &end);
  g_autofree char *unit = g_strstrip(g_ascii_strdown(end, -1));
  g_autofree char *barred = g_strconcat("|", unit, "|", NULL);
  gboolean in_range = isfinite(number) && number > 0 &&
                      (quantity != QUANTITY_COUNT ||
                       (!strchr(text, '.') && number == floor(number) && number <= 1e9));
  for (guint i = 0; in_range && quantities[quantity].units[i].spellings; i++)
    if (strstr(quantities[quantity].units[i].spellings, barred)) {
      *value = number * quantities[quantity].units[i].factor;
      return TRUE;
    }
  return FAIL(error, ERROR_INPUT, "'%s' is not %s", text, quantities[quantity].example);
}

gboolean typed_flag(const char *text, gboolean *flag, GError **error) {
  g_autofree char *word = g_ascii_strdown(text, -1);
  *flag = g_strv_contains(STRV("true", "yes", "on", "1"), word);
  return *flag || g_strv_contains(STRV("false", "no", "off", "0"), word) ||
         FAIL(error, ERROR_INPUT, "'%s' is neither true nor false", text);
}

char **typed_words(const char *text, GError **error) {
  char **words = NULL;
  if (!text[strspn(text, " \t\n")])
    return g_new0(char *, 1);
  return g_shell_parse_argv(text, NULL, &words, error) ? words : NULL;
}
