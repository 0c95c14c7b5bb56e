-- Format 1. Times are microseconds since 1970, UTC. Fingerprints are 16 bytes.
-- Rows of `trials` and `judgements` are never deleted, so their ids count up from 1 without gaps.

CREATE TABLE models (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE) STRICT;
CREATE TABLE labels (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE) STRICT;

CREATE TABLE suites (
    id          INTEGER PRIMARY KEY,
    problem     TEXT NOT NULL,
    benchmark   TEXT NOT NULL,    -- empty outside a published benchmark
    task        TEXT NOT NULL,    -- a case's id, or empty for the problem's program
    fingerprint BLOB NOT NULL,
    UNIQUE (problem, benchmark, task, fingerprint)
) STRICT;

CREATE TABLE trials (
    id        INTEGER PRIMARY KEY,
    key       BLOB NOT NULL,      -- the answer's identity
    name      TEXT NOT NULL,      -- the candidate's id, or else where it was read
    model     INTEGER NOT NULL REFERENCES models,
    date      TEXT,               -- as stated, YYYY-MM-DD
    graded    INTEGER NOT NULL,   -- when the run that first graded it began
    position  INTEGER NOT NULL,   -- its place in the input of that run
    round     INTEGER NOT NULL,   -- 0, or the round of repair
    answer    BLOB NOT NULL,      -- the fingerprint of the answer alone
    candidate TEXT NOT NULL       -- JSON, with the raw answer
) STRICT;

CREATE TABLE judgements (
    id      INTEGER PRIMARY KEY,
    trial   INTEGER NOT NULL REFERENCES trials,
    suite   INTEGER NOT NULL REFERENCES suites,
    judge   TEXT NOT NULL,        -- the release of refgrade
    verdict TEXT NOT NULL,
    partial INTEGER NOT NULL,
    cited   INTEGER NOT NULL,     -- 1 if the expected value is quoted, not computed
    judged  INTEGER NOT NULL,
    counts  INTEGER NOT NULL,     -- 1 for the one that history counts, per trial and benchmark
    flipped INTEGER NOT NULL,     -- 1 if it counts, and another suite decided pass or fail otherwise
    details TEXT NOT NULL         -- JSON, with the results by case
) STRICT;
CREATE INDEX judgements_by_trial ON judgements (trial);

CREATE TABLE tags (
    judgement INTEGER NOT NULL REFERENCES judgements,
    label     INTEGER NOT NULL REFERENCES labels,
    tagged    INTEGER NOT NULL,
    PRIMARY KEY (judgement, label)
) STRICT, WITHOUT ROWID;

-- The rest is derived from the tables above, for speed.

CREATE TABLE keys (key BLOB PRIMARY KEY, trial INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE keyed (through INTEGER NOT NULL) STRICT;  -- `keys` holds all trials up to this id
INSERT INTO keyed VALUES (0);

CREATE TABLE blocks (id INTEGER PRIMARY KEY, facts BLOB NOT NULL) STRICT;
