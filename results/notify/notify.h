// Tells people of each change in a regression's state, once. The caller keeps other processes from
// doing the same at the same time.
#pragma once

#include "results/notify/github.h"
#include "results/report/record_view.h"

typedef struct {
  Github github;       // `repo` NULL: off
  const char *webhook; // its URL; NULL: off
} Audience;

// Queues notices for the records whose state people have not heard of, and marks them as announced.
// Records with one cause share a notice. A state that a later one has overtaken is passed over.
// With nobody to tell they are only marked, so that a target set up later gets no backlog.
gboolean notify_queue(const RecordView *view, const Audience *audience, GError **error);
// Sends what is owed, in order. What cannot be sent stays owed, and is the error.
gboolean notify_deliver(const RecordView *view, const Audience *audience, GError **error);
