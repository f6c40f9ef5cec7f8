// Puts both sides' files into the page cache, and in the same state.
//
// Being in the cache is not enough. A file's pages are grouped by how they came there: one by one
// from running it, more from a copy or a plain read. Larger groups mean fewer page faults and more
// resident memory. For that alone, copies of one lld read 5% apart in CPU time on a short link, and
// 20 MB apart in memory.
#pragma once

#include "suite/measure/plan.h"

// Reads each side's programs, their libraries and its input files in full. Programs and libraries
// that only one side uses are dropped from the cache first, so that all come in the same way. The
// kernel keeps what another process has mapped, and a wrapper script hides the program behind it.
void page_cache_level(const Plan *plan);
