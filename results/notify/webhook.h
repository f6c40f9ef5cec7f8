// Delivers notices to a Slack-style webhook.
#pragma once

#include "results/store/notices.h"
#include "results/upload/http.h"

// A webhook cannot be asked what it has, so a notice whose answer was lost is sent again.
gboolean webhook_deliver(const char *url, const HttpPolicy *policy, const Notice *notice,
                         GError **error);
