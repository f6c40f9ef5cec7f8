// Bisects what the records leave open: the culprit of each new regression, and the commit that
// fixed each one that is gone.
#pragma once

#include "suite/drivers/nightly/night.h"

// Does every search that is due and has not been tried tonight, which `tried` remembers. One that
// fails is a trouble of the night, and stays due.
void searches_run(Night *night, GHashTable *tried);
