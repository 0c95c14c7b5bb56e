-- Format 2: the conditions of each judgement, what is known about its task, and corrections.

CREATE TABLE conditions (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE) STRICT;
INSERT INTO conditions VALUES (0, '{"rules":""}');  -- unknown, as for all judgements of format 1

-- A row of `conditions`.
ALTER TABLE judgements ADD COLUMN conditions INTEGER NOT NULL DEFAULT 0;
-- If it counts, and the same suite decided pass or fail otherwise: 1 on another machine, plus 2
-- under another build of refgrade.
ALTER TABLE judgements ADD COLUMN drift INTEGER NOT NULL DEFAULT 0;

-- The `conditions` of each judgement in `facts`, 4 bytes each. Empty if all are 0.
ALTER TABLE blocks ADD COLUMN conditions BLOB NOT NULL DEFAULT x'';
-- Those of format 1 do not mark undated trials. The upgrade fills them again.
DELETE FROM blocks WHERE EXISTS (SELECT 1 FROM trials WHERE date IS NULL);

-- When the record's other fields last changed, if they have since the first grading.
ALTER TABLE trials ADD COLUMN amended INTEGER;

-- What the cases say about a task, beyond what bears on a verdict.
CREATE TABLE descriptions (
    suite     INTEGER PRIMARY KEY REFERENCES suites,
    described INTEGER NOT NULL,
    fields    TEXT NOT NULL,      -- a JSON object, the same under each fingerprint of the task
    question  TEXT NOT NULL
) STRICT;

-- The tasks that records brought with them. A candidate's `task` holds only the key.
CREATE TABLE own_tasks (key BLOB NOT NULL UNIQUE, json TEXT NOT NULL) STRICT;

-- Rows are only added. Of `forget` and `restore`, and of `review` and `withdraw`, the latest stands.
CREATE TABLE corrections (
    trial     INTEGER NOT NULL REFERENCES trials,
    made      INTEGER NOT NULL,
    benchmark TEXT NOT NULL,      -- empty for all of them
    action    TEXT NOT NULL,
    verdict   TEXT,               -- of a review
    why       TEXT NOT NULL,
    PRIMARY KEY (trial, made, benchmark, action)
) STRICT, WITHOUT ROWID;

-- Those that are not undone apply in the order in which they were made. `models` is left as it is.
CREATE TABLE renames (
    made   INTEGER NOT NULL,
    old    TEXT NOT NULL,
    new    TEXT NOT NULL,
    undone INTEGER NOT NULL,
    PRIMARY KEY (made, old, new)
) STRICT, WITHOUT ROWID;
