// A command line of ld.lld, reduced to what is fair to time. What is kept is spelt anew,
// in the one form that every release reads the same way, so no word can mean more to lld than it
// meant to us.
#pragma once

#include "corpora/import/link_options.h"
#include "corpora/import/removals.h"

enum { OLDEST_LLD = 13 };

typedef struct {
  const LinkOption *option; // NULL: an input file, whose path is `value`
  char *name;               // the long name, without dashes
  char *value;              // or NULL
  char *written;            // as the user had it
  gboolean is_ours;         // an input that is relative to the workload's folder already
} LinkArgument;

// An array of LinkArgument. `words` hold neither the program nor a response file.
GPtrArray *link_line_parse(const char *const *words, Removals *removals, GError **error);
// An empty line, and an argument for one: an input where `name` is NULL.
GPtrArray *link_line_new(void);
LinkArgument *link_argument_new(const char *name, const char *value);
gboolean link_argument_is(const LinkArgument *argument, const char *name);

// Removes the options that lld `oldest` lacks, and returns the oldest lld that takes the rest.
guint link_line_fit(GPtrArray *line, guint oldest, Removals *removals);
// Points every path into `workload`/root, where the link's files lie under their absolute paths.
// `directory` is where the link ran. A file that is missing or lies outside is an error.
gboolean link_line_confine(GPtrArray *line, const char *workload, const char *directory,
                           Removals *removals, GError **error);
// The words for lld, less an output. Without `with_ours`, they are for an installed lld that only
// collects the files, and leave out options newer than NEWEST_KNOWN_LLD too.
char **link_line_words(const GPtrArray *line, gboolean with_ours);
