-- See watches.h.
CREATE TABLE watches (
  branch TEXT NOT NULL,
  case_name TEXT NOT NULL,
  case_version TEXT,
  pin TEXT,
  anchor TEXT NOT NULL,
  anchor_order INTEGER NOT NULL,
  last TEXT NOT NULL,
  last_order INTEGER NOT NULL,
  baseline_failure_count INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (branch, case_name)
);

CREATE TABLE levels (
  branch TEXT NOT NULL,
  case_name TEXT NOT NULL,
  metric TEXT NOT NULL,
  anchor_value REAL,
  reference TEXT,
  reference_order INTEGER NOT NULL,
  PRIMARY KEY (branch, case_name, metric)
);
