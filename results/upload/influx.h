// Influx line protocol, for InfluxDB and VictoriaMetrics. docs/dashboards.md lists the
// measurements.
#pragma once

#include "results/upload/target.h"

// `url` is a server, or its /write?db=NAME or /api/v2/write?org=ORG&bucket=NAME.
TargetOpener influx_open;
