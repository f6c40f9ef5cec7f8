// Options, from their defaults, the config file and the command line, in rising precedence.
// An option is declared once, as a row of an OptionGroup. That row makes the flag `--NAME`, the key
// NAME in the config's [SECTION], the help, the man page and the completion. Values are checked as
// they are read, so the getters cannot fail.
#pragma once

#include <glib.h>

typedef enum {
  OPTION_FLAG,
  OPTION_TEXT,
  OPTION_PATH,  // made absolute; in a config, relative to that file
  OPTION_LIST,  // repeats, and splits at commas
  OPTION_PATHS, // a list of paths
  OPTION_WORDS, // split as a shell would
  OPTION_COUNT,
  OPTION_PERCENT, // as a fraction
  OPTION_SECONDS,
  OPTION_BYTES,
} OptionType;

typedef struct {
  const char *name;
  OptionType type;
  const char *argument; // for the help, such as "DIR". With bars, "local|slurm", the only choices.
  const char *fallback; // the default, as it would be typed; or NULL
  const char *help;
  char letter; // a short flag, or 0
} Option;

typedef struct {
  const char *section;   // NULL: the keys at the top of the config
  const Option *options; // ends with {0}
} OptionGroup;

typedef struct Settings Settings;

// `groups` ends with NULL, and must outlive the settings.
Settings *settings_new(const OptionGroup *const *groups);
void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)

// Takes a value from the command line. Lists add up.
gboolean settings_set(Settings *settings, const Option *option, const char *text, GError **error);
// Fills in from a config file whatever the command line left unset.
gboolean settings_read_config(Settings *settings, const char *path, GError **error);

// `key` is "NAME" or "SECTION.NAME", and must have been declared. Unset gives NULL, NAN, FALSE or
// an empty vector.
const char *settings_text(const Settings *settings, const char *key);
double settings_number(const Settings *settings, const char *key);
gboolean settings_flag(const Settings *settings, const char *key);
const char *const *settings_list(const Settings *settings, const char *key);
// The toolchain that the config's [pins] gives this name, or NULL.
const char *settings_pin(const Settings *settings, const char *name);
// The threshold for a metric, as a fraction: --threshold, else the config's [thresholds]; or NAN.
double settings_threshold(const Settings *settings, const char *metric);

// The keys of the config's [thresholds], in lower case. Free only the vector.
const char **settings_threshold_names(const Settings *settings);
