-- See bisections.h.
CREATE TABLE bisections (
  id INTEGER PRIMARY KEY,
  record TEXT NOT NULL
);

CREATE TABLE bisection_attempts (
  question TEXT PRIMARY KEY,
  day INTEGER NOT NULL,
  retries INTEGER NOT NULL,
  is_finished INTEGER NOT NULL
);

CREATE TABLE bisection_explanations (
  sides TEXT PRIMARY KEY,
  day INTEGER NOT NULL,
  record TEXT NOT NULL
);
