// Delivers notices as GitHub issues: one issue a thread, and a comment for each later notice.
#pragma once

#include "results/store/notices.h"
#include "results/upload/http.h"

typedef struct {
  const char *api;  // such as https://api.github.com
  const char *repo; // OWNER/NAME
  const char *token;
  HttpPolicy policy;
} Github;

// Posts the notice unless GitHub already has its marker. `*issue` is the thread's issue or 0, and
// becomes the issue that holds the notice.
gboolean github_deliver(const Github *github, const Notice *notice, gint64 *issue, GError **error);
