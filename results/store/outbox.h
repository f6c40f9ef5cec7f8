// Which runs each upload target has had. Nothing is queued: a run is owed until it is marked
// delivered, so a target that is added later gets the whole history. A target's name is its URL
// without secrets.
#pragma once

#include "results/store/runs.h"

// Every measured Run that the target has not had, without its points, oldest commit first.
GPtrArray *outbox_owed(Store *store, const char *target, GError **error);
// Whether anything was ever sent to it.
gboolean outbox_knows(Store *store, const char *target, gboolean *is_known, GError **error);
gboolean outbox_mark_delivered(Store *store, const char *target, const Run *run, GError **error);

// For a server that takes one run a slot, such as a machine and a revision. Runs that share a slot
// are numbered, and a run claims its number before it is sent. So a claim that is still there on a
// later day means that the run may have arrived, and under which number.
typedef struct {
  const char *target;
  const char *slot;
  gint64 copy;     // from 1
  gboolean is_old; // made by an earlier upload
} Claim;

// Sets `copy` and `is_old` from the run's claim, or else to the slot's next number. Writes nothing.
gboolean outbox_find_claim(Store *store, const Run *run, Claim *claim, GError **error);
gboolean outbox_claim(Store *store, const Run *run, const Claim *claim, GError **error);
// Drops the claim of a run that certainly did not arrive.
gboolean outbox_withdraw(Store *store, const char *target, const Run *run, GError **error);

// For exports: a run's `uploads` member, so that a history that moves is not uploaded again.
gboolean outbox_export(Store *store, const Run *run, cJSON *run_json, GError **error);
gboolean outbox_import(Store *store, const Run *run, const cJSON *run_json, GError **error);
