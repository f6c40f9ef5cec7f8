-- See runs.h.
CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  uuid TEXT NOT NULL UNIQUE,
  is_night INTEGER NOT NULL,
  outcome TEXT NOT NULL,
  branch TEXT NOT NULL,
  toolchain TEXT NOT NULL,
  revision TEXT,
  commit_order INTEGER NOT NULL,
  subject TEXT,
  author TEXT,
  committed INTEGER NOT NULL,
  started INTEGER NOT NULL,
  ended INTEGER NOT NULL,
  host TEXT NOT NULL,
  configuration TEXT,
  note TEXT
);

-- What many points have in common, kept once. Solo figures have the anchor ''.
CREATE TABLE series (
  id INTEGER PRIMARY KEY,
  case_name TEXT NOT NULL,
  case_version TEXT NOT NULL,
  metric TEXT NOT NULL,
  anchor TEXT NOT NULL,
  unit TEXT NOT NULL,
  UNIQUE (case_name, case_version, metric, anchor, unit)
);

CREATE TABLE points (
  run INTEGER NOT NULL REFERENCES runs,
  series INTEGER NOT NULL REFERENCES series,
  verdict TEXT NOT NULL,
  value REAL,
  ratio REAL,
  low REAL,
  high REAL,
  anchor_value REAL,
  PRIMARY KEY (run, series)
) WITHOUT ROWID;
