-- See regressions.h. All but what is searched for is in `record`, as JSON.
CREATE TABLE regressions (
  id INTEGER PRIMARY KEY,
  uuid TEXT NOT NULL UNIQUE,
  branch TEXT NOT NULL,
  record TEXT NOT NULL,
  evidence TEXT NOT NULL
);
