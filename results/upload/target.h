// A server that runs are uploaded to, and the delivery of one run to it.
#pragma once

#include "results/report/record_view.h"
#include "results/upload/http.h"

// What all targets share. It must outlive them.
typedef struct {
  const RecordView *view;
  HttpPolicy policy;
  const char *machine; // what this history is called on the server
  gboolean is_dry_run; // no server is asked anything
} Sender;

typedef enum {
  DELIVERY_DONE,
  DELIVERY_REFUSED, // this run was turned away, and the next may not be
  DELIVERY_STOPPED, // the server is down, or will take nothing from us
} Delivery;

typedef struct Target Target;

// Each kind of target starts with this, and holds more after it.
struct Target {
  const Sender *sender;
  char *name; // its URL without secrets, by which the outbox knows it
  char *url;
  char *token; // or NULL
  // Both take a run with its points. Sending the same run again must add nothing to the server.
  char *(*payload)(Target *target, const Run *run, GError **error);
  Delivery (*send)(Target *target, const Run *run, GError **error);
  void (*clear)(Target *target); // frees the rest; or NULL
};

// `url` has passed http_check_url(). NULL with `error` set where the server will take nothing.
typedef Target *TargetOpener(const Sender *sender, const char *url, const char *token,
                             GError **error);

void target_free(Target *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Target, target_free)

// Sends the run and marks it delivered; in a dry run, prints its payload. Sets `error` unless done.
Delivery target_deliver(Target *target, Run *run, GError **error);
// For `send`: sets `error` from an answer that is no success.
Delivery target_fail(const HttpResponse *response, GError **error);
