#include "results/upload/target.h"

#include "results/store/outbox.h"
#include "results/support/error.h"

#include <stdio.h>

void target_free(Target *target) {
  if (!target)
    return;
  if (target->clear)
    target->clear(target);
  g_free(target->name);
  g_free(target->url);
  g_free(target->token);
  g_free(target);
}

static Delivery print_payload(Target *target, const Run *run, GError **error) {
  g_autofree char *payload = target->payload(target, run, error);
  if (!payload)
    return DELIVERY_STOPPED;
  puts(g_strchomp(payload));
  return DELIVERY_DONE;
}

Delivery target_deliver(Target *target, Run *run, GError **error) {
  Store *store = target->sender->view->store;
  if (!record_view_read_points(target->sender->view, run, error))
    return DELIVERY_STOPPED;
  if (target->sender->is_dry_run)
    return print_payload(target, run, error);
  Delivery delivery = target->send(target, run, error);
  if (delivery == DELIVERY_DONE && !outbox_mark_delivered(store, target->name, run, error))
    return DELIVERY_STOPPED;
  return delivery;
}

Delivery target_fail(const HttpResponse *response, GError **error) {
  error_set(error, ERROR_FAILED, "%s", response->failure);
  // 500 is among these because LNT answers so, for good, to a run that it cannot store.
  long status = response->status;
  return status == 400 || status == 413 || status == 422 || status == 500 ? DELIVERY_REFUSED
                                                                          : DELIVERY_STOPPED;
}
