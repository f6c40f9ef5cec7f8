// What `ltowatch report` prints: whether each branch's last night ran, the regressions, and each
// case's latest figures.
#pragma once

#include "results/report/record_view.h"

typedef enum { DIGEST_TEXT, DIGEST_MARKDOWN, DIGEST_JSON } DigestStyle;

// To standard output. Markdown ends with the full report of each regression that stands.
gboolean digest_print(const RecordView *view, DigestStyle style, GError **error);
