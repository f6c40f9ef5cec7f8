// The Slurm engine: keeps the nodes busy with a batch, and tries again what a node loses.
#pragma once

#include "suite/engine/engine.h"

// Also cancels the jobs of any earlier run whose host went down under it.
Cluster *cluster_open(const Context *context, GError **error);
void cluster_free(Cluster *cluster);
guint cluster_width(const Cluster *cluster);
gboolean cluster_run(Cluster *cluster, const Batch *batch, GError **error);
