#include "corpora/counter.h"

#include "corpora/elf_sizes.h"
#include "results/support/error.h"

#include <math.h>

void counter_free(Counter *counter) {
  if (!counter)
    return;
  g_free(counter->name);
  g_free(counter->pattern);
  g_free(counter->witness);
  g_free(counter->section);
  g_free(counter->symbol);
  g_free(counter->why);
  g_free(counter);
}

cJSON *counter_to_json(const Counter *counter) {
  cJSON *json = cJSON_CreateObject();
  json_add_text(json, "name", counter->name);
  json_add_number(json, "role", counter->role);
  json_add_text(json, "pattern", counter->pattern);
  json_add_text(json, "witness", counter->witness);
  json_add_text(json, "section", counter->section);
  json_add_text(json, "symbol", counter->symbol);
  cJSON_AddBoolToObject(json, "reads_output", counter->reads_output);
  json_add_number(json, "min", counter->min);
  json_add_number(json, "max", counter->max);
  json_add_text(json, "why", counter->why);
  return json;
}

static double bound(const cJSON *json, const char *key, double none) {
  return isnan(json_number(json, key)) ? none : json_number(json, key);
}

Counter *counter_from_json(const cJSON *json) {
  Counter *counter = g_new(Counter, 1);
  *counter = (Counter){.name = g_strdup(json_text(json, "name")),
                       .role = MIN(json_count(json, "role"), COUNTER_PROOF),
                       .pattern = g_strdup(json_text(json, "pattern")),
                       .witness = g_strdup(json_text(json, "witness")),
                       .section = g_strdup(json_text(json, "section")),
                       .symbol = g_strdup(json_text(json, "symbol")),
                       .reads_output = json_flag(json, "reads_output"),
                       .min = bound(json, "min", -INFINITY),
                       .max = bound(json, "max", INFINITY),
                       .why = g_strdup(json_text(json, "why"))};
  return counter;
}

// Raw, since neither a tool's messages nor its output need be UTF-8.
static GRegex *compile(const char *pattern, GError **error) {
  return g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, error);
}

static gboolean check_pattern(const char *pattern, GError **error) {
  g_autoptr(GRegex) regex = pattern ? compile(pattern, error) : NULL;
  return !pattern || regex;
}

gboolean counter_check(const Counter *counter, GError **error) {
  if (!!counter->pattern + !!counter->section + !!counter->symbol != 1)
    return FAIL(error, ERROR_INPUT, "give one of 'pattern', 'section' and 'symbol'");
  if (counter->role != COUNTER_METRIC && isinf(counter->min) && isinf(counter->max))
    return FAIL(error, ERROR_INPUT, "give 'min', 'max' or both");
  if (counter->min > counter->max)
    return FAIL(error, ERROR_INPUT, "'min' is above 'max'");
  return check_pattern(counter->pattern, error) && check_pattern(counter->witness, error);
}

static double captured_number(const GMatchInfo *match) {
  g_autofree char *text = g_match_info_fetch(match, 1);
  char *end = text;
  double number = text ? g_ascii_strtod(text, &end) : NAN;
  return end == text ? NAN : number;
}

static double read_pattern(const char *pattern, const char *bytes, gsize length) {
  g_autoptr(GRegex) regex = compile(pattern, NULL);
  if (!regex)
    return NAN;
  gboolean captures = g_regex_get_capture_count(regex) > 0;
  g_autoptr(GMatchInfo) match = NULL;
  g_autoptr(GError) error = NULL;
  if (!g_regex_match_full(regex, bytes, (gssize)length, 0, 0, &match, &error))
    return captures || error ? NAN : 0;
  double sum = 0;
  do
    sum += captures ? captured_number(match) : 1;
  while (g_match_info_next(match, &error));
  return error ? NAN : sum;
}

static gboolean is_witnessed(const Counter *counter, const char *bytes, gsize length) {
  if (!counter->witness)
    return TRUE;
  g_autoptr(GRegex) regex = compile(counter->witness, NULL);
  return regex && g_regex_match_full(regex, bytes, (gssize)length, 0, 0, NULL, NULL);
}

double counter_read(const Counter *counter, const char *bytes, gsize length) {
  bytes = bytes ? bytes : "";
  if (!is_witnessed(counter, bytes, length))
    return NAN;
  if (counter->section)
    return elf_section_size(bytes, length, counter->section);
  if (counter->symbol)
    return elf_symbol_size(bytes, length, counter->symbol);
  return counter->pattern ? read_pattern(counter->pattern, bytes, length) : NAN;
}

gboolean counter_holds(const Counter *counter, double value) {
  return value >= counter->min && value <= counter->max;
}
