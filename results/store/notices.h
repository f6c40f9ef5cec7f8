// The outbox of notifications. A notice is queued in the transaction that marks its regressions as
// announced, and stays owed until its target has taken it.
#pragma once

#include "results/store/store.h"

typedef struct {
  char *target; // "webhook", or "github:OWNER/NAME"; never a secret
  char *marker; // names this notice. Another home that found the same makes the same marker.
  char *thread; // notices about the same regressions share it
  char *title;
  char *body;      // Markdown
  gboolean closes; // nothing in the thread stands any more
  gint64 queued;
} Notice;

// Does nothing where the target already has this marker.
gboolean notices_queue(Store *store, const Notice *notice, GError **error);
// The notices (Notice) that a target is owed, oldest first.
GPtrArray *notices_owed(Store *store, const char *target, GError **error);
// `issue` is the GitHub issue that it went to, or 0.
gboolean notices_mark_delivered(Store *store, const Notice *notice, gint64 issue, GError **error);
// The issue that its thread last went to, or 0.
gboolean notices_thread_issue(Store *store, const Notice *notice, gint64 *issue, GError **error);
