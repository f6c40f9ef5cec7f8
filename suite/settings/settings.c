#include "suite/settings/settings.h"

#include "results/support/error.h"
#include "results/support/ini.h"
#include "results/support/text.h"
#include "results/support/typed.h"

#include <math.h>

#define TOP_SECTION "ltowatch"

typedef struct {
  const Option *option;
  gboolean is_set; // by the user
  double number;
  GPtrArray *texts;
} Value;

struct Settings {
  const OptionGroup *const *groups;
  GHashTable *values;     // by key
  GHashTable *pins;       // by name, in lower case
  GHashTable *thresholds; // of double, by metric, in lower case
};

static void value_free(gpointer data) {
  Value *value = data;
  g_ptr_array_unref(value->texts);
  g_free(value);
}

static char *absolute_path(const char *path, const char *base) {
  if (g_str_has_prefix(path, "~/"))
    return g_canonicalize_filename(path + 2, g_get_home_dir());
  return g_canonicalize_filename(path, base);
}

static gboolean add_choice(Value *value, const char *text, GError **error) {
  g_auto(GStrv) choices = g_strsplit(value->option->argument, "|", -1);
  g_ptr_array_add(value->texts, g_ascii_strdown(text, -1));
  return g_strv_contains(CONST_STRV(choices), value->texts->pdata[0]) ||
         FAIL(error, ERROR_INPUT, "'%s' is not one of %s", text, value->option->argument);
}

static gboolean add_items(Value *value, const char *text, const char *base, GError **error) {
  OptionType type = value->option->type;
  g_auto(GStrv) items = type == OPTION_WORDS ? typed_words(text, error) : g_strsplit(text, ",", -1);
  for (char **item = items; item && *item; item++)
    if (*g_strstrip(*item))
      g_ptr_array_add(value->texts,
                      type == OPTION_PATHS ? absolute_path(*item, base) : g_strdup(*item));
  return items != NULL;
}

// `base` is the folder that relative paths start from; NULL for the current one.
static gboolean value_parse(Value *value, const char *text, const char *base, GError **error) {
  static const Quantity quantities[] = {[OPTION_COUNT] = QUANTITY_COUNT,
                                        [OPTION_PERCENT] = QUANTITY_PERCENT,
                                        [OPTION_SECONDS] = QUANTITY_SECONDS,
                                        [OPTION_BYTES] = QUANTITY_BYTES};
  gboolean flag;
  switch (value->option->type) {
  case OPTION_FLAG:
    if (!typed_flag(text, &flag, error))
      return FALSE;
    value->number = flag;
    return TRUE;
  case OPTION_TEXT:
    if (strchr(value->option->argument, '|'))
      return add_choice(value, text, error);
    g_ptr_array_add(value->texts, g_strdup(text));
    return TRUE;
  case OPTION_PATH:
    g_ptr_array_add(value->texts, absolute_path(text, base));
    return TRUE;
  case OPTION_LIST:
  case OPTION_PATHS:
  case OPTION_WORDS:
    return add_items(value, text, base, error);
  default:
    return typed_quantity(text, quantities[value->option->type], &value->number, error);
  }
}

static gboolean is_list(const Option *option) {
  return option->type == OPTION_LIST || option->type == OPTION_PATHS ||
         option->type == OPTION_WORDS;
}

static gboolean value_set(Value *value, const char *text, const char *base, GError **error) {
  if (!*text && !is_list(value->option))
    return FAIL(error, ERROR_INPUT, "the value is empty");
  if (!value->is_set || !is_list(value->option))
    g_ptr_array_set_size(value->texts, 0);
  value->is_set = TRUE;
  return value_parse(value, text, base, error);
}

static char *key_of(const char *section, const char *name) {
  return section ? g_strconcat(section, ".", name, NULL) : g_strdup(name);
}

Settings *settings_new(const OptionGroup *const *groups) {
  Settings *settings = g_new(Settings, 1);
  *settings = (Settings){groups, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, value_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
  for (; *groups; groups++)
    for (const Option *option = (*groups)->options; option->name; option++) {
      Value *value = g_new(Value, 1);
      *value = (Value){option, FALSE, NAN, g_ptr_array_new_null_terminated(1, g_free, TRUE)};
      if (option->fallback && !value_parse(value, option->fallback, NULL, NULL))
        g_error("bad default for --%s", option->name);
      g_hash_table_insert(settings->values, key_of((*groups)->section, option->name), value);
    }
  return settings;
}

void settings_free(Settings *settings) {
  if (!settings)
    return;
  g_hash_table_unref(settings->values);
  g_hash_table_unref(settings->pins);
  g_hash_table_unref(settings->thresholds);
  g_free(settings);
}

static gboolean is_value_of(G_GNUC_UNUSED gpointer key, gpointer value, gpointer option) {
  return ((Value *)value)->option == option;
}

gboolean settings_set(Settings *settings, const Option *option, const char *text, GError **error) {
  if (value_set(g_hash_table_find(settings->values, is_value_of, (gpointer)option), text, NULL,
                error))
    return TRUE;
  g_prefix_error(error, "--%s: ", option->name);
  return FALSE;
}

static const char *section_of(const OptionGroup *group) {
  return group->section ? group->section : TOP_SECTION;
}

static gboolean fail_unknown(const Settings *settings, const char *section, const char *name,
                             GError **error) {
  g_autoptr(GPtrArray) sections = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  const char *elsewhere = NULL;
  g_ptr_array_add(sections, (gpointer) "pins");
  g_ptr_array_add(sections, (gpointer) "thresholds");
  for (const OptionGroup *const *group = settings->groups; *group; group++) {
    g_ptr_array_add(sections, (gpointer)section_of(*group));
    for (const Option *option = (*group)->options; option->name; option++)
      if (g_str_equal(section_of(*group), section))
        g_ptr_array_add(names, (gpointer)option->name);
      else if (g_str_equal(option->name, name))
        elsewhere = section_of(*group);
  }
  if (names->len > 0 && elsewhere)
    return FAIL(error, ERROR_INPUT, "this key belongs in [%s]", elsewhere);
  g_autofree char *hint = names->len > 0 ? text_suggest(name, CONST_STRV(names->pdata))
                                         : text_suggest(section, CONST_STRV(sections->pdata));
  return FAIL(error, ERROR_INPUT, "unknown %s%s", names->len > 0 ? "key" : "section", hint);
}

static gboolean read_entry(Settings *settings, GKeyFile *ini, const char *section, const char *name,
                           const char *base, GError **error) {
  g_autofree char *text = ini_text(ini, section, name);
  if (g_str_equal(section, "pins")) {
    gboolean is_path = g_regex_match_simple("^(\\.\\.?|~)/", text, 0, 0);
    g_hash_table_insert(settings->pins, g_strdup(name),
                        is_path ? absolute_path(text, base) : g_strdup(text));
    return TRUE;
  }
  if (g_str_equal(section, "thresholds")) {
    double *fraction = g_new(double, 1);
    g_hash_table_insert(settings->thresholds, g_strdup(name), fraction);
    return typed_quantity(text, QUANTITY_PERCENT, fraction, error);
  }
  g_autofree char *key = key_of(g_str_equal(section, TOP_SECTION) ? NULL : section, name);
  Value *value = g_hash_table_lookup(settings->values, key);
  if (!value)
    return fail_unknown(settings, section, name, error);
  // In a list of words, quotes join words.
  g_autofree char *quoted = g_key_file_get_value(ini, section, name, NULL);
  return value->is_set ||
         value_set(value, value->option->type == OPTION_WORDS ? quoted : text, base, error);
}

gboolean settings_read_config(Settings *settings, const char *path, GError **error) {
  g_autoptr(GKeyFile) ini = ini_read(path, TOP_SECTION, error);
  if (!ini)
    return FALSE;
  g_autofree char *base = g_path_get_dirname(path);
  g_auto(GStrv) sections = g_key_file_get_groups(ini, NULL);
  for (char **section = sections; *section; section++) {
    g_auto(GStrv) names = g_key_file_get_keys(ini, *section, NULL, NULL);
    for (char **name = names; *name; name++) {
      if (!read_entry(settings, ini, *section, *name, base, error)) {
        g_prefix_error(error, "%s: '%s' in [%s]: ", path, *name, *section);
        return FALSE;
      }
    }
  }
  return TRUE;
}

static const Value *value_of(const Settings *settings, const char *key) {
  const Value *value = g_hash_table_lookup(settings->values, key);
  if (!value)
    g_error("the option %s is not declared", key);
  return value;
}

const char *const *settings_list(const Settings *settings, const char *key) {
  return CONST_STRV(value_of(settings, key)->texts->pdata);
}

const char *settings_text(const Settings *settings, const char *key) {
  return settings_list(settings, key)[0];
}

double settings_number(const Settings *settings, const char *key) {
  return value_of(settings, key)->number;
}

gboolean settings_flag(const Settings *settings, const char *key) {
  return settings_number(settings, key) > 0;
}

static gpointer lookup_folded(GHashTable *table, const char *name) {
  g_autofree char *folded = ini_key_for(name);
  return g_hash_table_lookup(table, folded);
}

const char *settings_pin(const Settings *settings, const char *name) {
  return lookup_folded(settings->pins, name);
}

double settings_threshold(const Settings *settings, const char *metric) {
  const double *own = lookup_folded(settings->thresholds, metric);
  double common = settings_number(settings, "threshold");
  return isnan(common) && own ? *own : common;
}

const char **settings_threshold_names(const Settings *settings) {
  return (const char **)g_hash_table_get_keys_as_array(settings->thresholds, NULL);
}
