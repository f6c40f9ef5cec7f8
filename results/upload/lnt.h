// LNT's API v4: by REST with a token, else by its submission form.
#pragma once

#include "results/upload/target.h"

// `url` is a server, or any page of one of its suites. Without a suite it keeps to the one used
// before; or else takes our own, which it makes where the server lets it, `compile` or `nts`.
TargetOpener lnt_open;
