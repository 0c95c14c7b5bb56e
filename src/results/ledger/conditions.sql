-- Format 2: the conditions under which each judgement was made.

CREATE TABLE conditions (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE) STRICT;
INSERT INTO conditions VALUES (0, '{"rules":""}');  -- unknown, as for all judgements of format 1

-- A row of `conditions`.
ALTER TABLE judgements ADD COLUMN conditions INTEGER NOT NULL DEFAULT 0;
-- If it counts, and the same suite decided pass or fail otherwise: 1 on another machine, plus 2
-- under another build of refgrade.
ALTER TABLE judgements ADD COLUMN drift INTEGER NOT NULL DEFAULT 0;

-- The `conditions` of each judgement in `facts`, 4 bytes each. Empty if all are 0.
ALTER TABLE blocks ADD COLUMN conditions BLOB NOT NULL DEFAULT x'';
