// Moves a finished draft to its directory in workloads/, and deletes nothing that the user wrote.
#pragma once

#include "corpora/import/draft.h"
#include "suite/context.h"

// Where `directory` holds another workload, fails unless `replaces` is set and an import made it.
// That workload is then deleted with the draft's scratch directory if it is as the import left it,
// and otherwise moved to replaced/ in the home.
[[nodiscard]] bool installation_publish(Context *context, const Draft *draft, const char *directory,
                                        bool replaces, GError **error);
