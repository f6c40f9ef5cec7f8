-- See unfinished_series.h.
CREATE TABLE unfinished_series (key TEXT PRIMARY KEY, uuid TEXT NOT NULL);
