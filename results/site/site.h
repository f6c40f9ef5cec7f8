// The dashboard: a static site that opens from disk, with no network.
//
//   index.html               the page, with all that the front page shows
//   ltowatch/site.js, .css   the files of web/, joined; dygraph.js draws the charts
//   ltowatch/case-*.js       a case's whole history, fetched when its page is opened
//   ltowatch/evidence-*.js   a regression's probes, passes and report, likewise
//
// The data files are scripts because a page on disk may not fetch JSON.
#pragma once

#include "results/report/record_view.h"
#include "results/support/json.h"

// Replaces the site in `folder`, and refuses to overwrite a file that is not ours. Other files are
// left alone. `options` becomes the page's: {thresholds: {METRIC: fraction}, commit_url}.
gboolean site_write(const RecordView *view, const char *folder, const cJSON *options,
                    GError **error);
