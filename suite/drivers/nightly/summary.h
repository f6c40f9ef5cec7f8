// What a night prints. Call it before the news is announced, since it tells new from standing.
#pragma once

#include "suite/drivers/nightly/night.h"

// `is_ladder`: the night was over a list of toolchains.
void summary_print(const Night *night, gboolean is_ladder);
cJSON *summary_json(const Night *night);
// Prints the records in groups, each with its cause, its `listed` largest cases, its report and its
// command.
void summary_print_records(const GPtrArray *records, guint listed);
// Adds the records as `regressions`, each with its `id` and `is_news`.
void summary_add_records(cJSON *document, const GPtrArray *records);

// Parts of summary_print().
void summary_print_ladder_table(const Night *night);
char *summary_describe_change(const Change *change);
