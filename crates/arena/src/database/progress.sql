-- Version 1. A database gets this table with its first run.

-- How far each match or tournament that is running has got, or else the one that ended last.
CREATE TABLE IF NOT EXISTS progress (
    run        INTEGER NOT NULL UNIQUE, -- a random number
    done       INTEGER NOT NULL,        -- its games that have results, stored earlier or not
    planned    INTEGER,                 -- all its games; null if there is no limit
    is_at_most INTEGER NOT NULL,        -- whether a test or a time limit may end it sooner
    state      TEXT NOT NULL,           -- running, stopped or finished
    updated    INTEGER NOT NULL DEFAULT (unixepoch()) -- renewed every few seconds while it runs
) STRICT;
