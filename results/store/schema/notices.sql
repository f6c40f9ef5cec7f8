-- See notices.h.
CREATE TABLE notices (
  id INTEGER PRIMARY KEY,
  target TEXT NOT NULL,
  marker TEXT NOT NULL,
  thread TEXT NOT NULL,
  title TEXT NOT NULL,
  body TEXT NOT NULL,
  closes INTEGER NOT NULL,
  queued INTEGER NOT NULL,
  is_delivered INTEGER NOT NULL DEFAULT 0,
  issue INTEGER,
  UNIQUE (target, marker)
);
