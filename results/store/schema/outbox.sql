-- See outbox.h. A measured run with no row for a target, or an undelivered one, is owed to it.
CREATE TABLE outbox (
  target TEXT NOT NULL,
  run INTEGER NOT NULL REFERENCES runs,
  slot TEXT,
  copy INTEGER NOT NULL,
  is_delivered INTEGER NOT NULL,
  PRIMARY KEY (target, run)
) WITHOUT ROWID;
CREATE INDEX outbox_by_slot ON outbox (target, slot, copy);
CREATE INDEX outbox_by_run ON outbox (run);
