#include "suite/drivers/scale.h"

#include "results/support/error.h"
#include "results/support/table.h"
#include "results/support/text.h"
#include "suite/cli/command.h"

#include <math.h>
#include <stdio.h>

enum { MOST_ROUNDS = 1000 };

static const OptionGroup scale_options = {
    "scale", (const Option[]){{"rounds", OPTION_COUNT, "N", "4",
                               "pairs for each doubling, and traced runs of each size"},
                              {0}}};

static void add_exponent(cJSON *json, const Growth *growth) {
  json_add_number(json, "exponent", growth->exponent);
  json_add_number(json, "low", growth->low);
  json_add_number(json, "high", growth->high);
}

static void add_growths(cJSON *document, const char *key, const GPtrArray *growths) {
  cJSON *array = cJSON_AddArrayToObject(document, key);
  for (guint i = 0; i < growths->len; i++) {
    const Growth *growth = growths->pdata[i];
    cJSON *json = json_append_object(array);
    json_add_text(json, "name", growth->name);
    add_exponent(json, growth);
    cJSON_AddItemToObject(json, "values", cJSON_CreateDoubleArray(growth->values, SCALE_SIZES));
  }
}

static void print_json(const Scaling *scaling) {
  g_autoptr(cJSON) document = json_document_new();
  const Growth *lead = scaling->metrics->pdata[0];
  json_add_text(document, "toolchain", scaling->toolchain);
  json_add_text(document, "case", scaling->case_name);
  cJSON *sizes = cJSON_AddArrayToObject(document, "sizes");
  for (guint i = 0; i < SCALE_SIZES; i++)
    cJSON_AddItemToArray(sizes, cJSON_CreateNumber(scaling->sizes[i]));
  json_add_text(document, "metric", lead->name);
  add_exponent(document, lead);
  add_growths(document, "metrics", scaling->metrics);
  add_growths(document, "passes", scaling->passes);
  json_add_text(document, "note", scaling->note);
  json_print(document);
}

// "-" unless both are known. With no `joint`, the first alone.
static Figure exponents_text(double first, const char *joint, double second) {
  Figure figure = {"-"};
  if (isfinite(first) && !joint)
    g_snprintf(figure.text, sizeof figure.text, "%.2f", first);
  else if (isfinite(first + second))
    g_snprintf(figure.text, sizeof figure.text, "%.2f%s%.2f", first, joint, second);
  return figure;
}

static void add_row(Table *table, const Growth *growth, const char *indent) {
  g_autofree char *name = g_strconcat(indent, growth->name, NULL);
  double first = growth_step(growth, 0), second = growth_step(growth, 1);
  table_add(table, TINT_NONE,
            STRV(name, unit_text(growth->unit, growth->values[0]).text,
                 unit_text(growth->unit, growth->values[1]).text,
                 unit_text(growth->unit, growth->values[2]).text,
                 exponents_text(growth->exponent, NULL, NAN).text,
                 exponents_text(growth->low, " to ", growth->high).text,
                 exponents_text(first, ", ", second).text));
}

static void print_text(const Scaling *scaling) {
  g_autoptr(GPtrArray) sizes = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < SCALE_SIZES; i++)
    g_ptr_array_add(sizes, g_strdup_printf(">size %u", scaling->sizes[i]));
  g_autoptr(Table) table = table_new(STRV("", sizes->pdata[0], sizes->pdata[1], sizes->pdata[2],
                                          ">exponent", ">95% interval", ">each doubling"));
  for (guint i = 0; i < scaling->metrics->len; i++) {
    add_row(table, scaling->metrics->pdata[i], "");
    for (guint j = 0; i == 0 && j < scaling->passes->len; j++)
      add_row(table, scaling->passes->pdata[j], "  ");
  }
  printf("%s on %s\n\n", scaling->case_name, scaling->toolchain);
  table_print(table);
  puts("\nAn exponent of 1 is linear, and 2 quadratic. Fixed costs lower it at small sizes.");
  if (scaling->note)
    puts(scaling->note);
}

static Status scale(Context *context, GError **error) {
  guint rounds = (guint)settings_number(context->settings, "scale.rounds");
  if (rounds < 2 || rounds > MOST_ROUNDS) {
    error_set(error, ERROR_INPUT, "--rounds must be from 2 to %d", MOST_ROUNDS);
    return STATUS_ERROR;
  }
  g_autoptr(Scaling) scaling = scale_run(context, context->arguments[0], rounds, error);
  if (!scaling)
    return STATUS_ERROR;
  progress_clear(context->progress);
  (settings_flag(context->settings, "json") ? print_json : print_text)(scaling);
  return STATUS_DONE;
}

const Command scale_command = {
    .name = "scale",
    .usage = "TOOLCHAIN -w CASE",
    .summary = "show how a case's cost grows with its size",
    .details = "Runs a generated case at sizes N, 2N and 4N, and fits the exponent of its growth, "
               "overall and by pass. N is --size, or half the case's own size.",
    .min_arguments = 1,
    .max_arguments = 1,
    .groups = {&scale_options},
    .run = scale,
};
