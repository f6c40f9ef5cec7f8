-- Every comparison, whole, as comparison_to_json() writes it.
CREATE TABLE comparisons (
  id INTEGER PRIMARY KEY,
  reuse_key TEXT, -- set where an equal request may be answered from here
  recorded_at INTEGER NOT NULL,
  json TEXT NOT NULL
);
CREATE INDEX comparisons_by_reuse_key ON comparisons (reuse_key) WHERE reuse_key IS NOT NULL;

-- The raw samples, a row for each timed run, for people who query the store.
CREATE VIEW samples AS
SELECT comparisons.id AS comparison, recorded_at, comparisons.json ->> 'host' AS host,
       comparisons.json -> run.key ->> 'toolchain' AS toolchain,
       comparisons.json -> run.key ->> 'case' AS case_name,
       pair.key AS pair, pair.value ->> 'method' AS method, run.key AS side,
       run.value ->> 'outcome' AS outcome, run.value ->> 'cpu_seconds' AS cpu_seconds,
       run.value ->> 'wall_seconds' AS wall_seconds, run.value ->> 'memory_bytes' AS memory_bytes,
       run.value ->> 'instructions' AS instructions, run.value ->> 'output_bytes' AS output_bytes
FROM comparisons, json_each(comparisons.json, '$.pairs') AS pair, json_each(pair.value) AS run
WHERE run.type = 'object';

-- How far one pair's log ratio strays on each host, by method.
CREATE TABLE host_noise (
  host TEXT NOT NULL,
  method TEXT NOT NULL,
  variance REAL NOT NULL,
  weight REAL NOT NULL, -- the degrees of freedom behind it
  PRIMARY KEY (host, method)
);
