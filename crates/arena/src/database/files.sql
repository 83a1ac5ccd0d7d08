-- Version 1. A database gets these tables with its first guest.

-- Each state of a guest that has played. The latest has the highest rowid.
CREATE TABLE IF NOT EXISTS versions (
    bot         TEXT NOT NULL,    -- its spec, or its name in a tournament
    fingerprint BLOB NOT NULL,    -- a part of its identity as a player
    manifest    TEXT NOT NULL,    -- a JSON object: the hash of each of its files
    is_mixed    INTEGER NOT NULL, -- whether they changed while it played
    UNIQUE (bot, fingerprint)
) STRICT;

-- Files among the guests' that are no part of them: their logs, and our own results.
CREATE TABLE IF NOT EXISTS outputs (
    path  TEXT PRIMARY KEY, -- from the database's folder, if it lies within that
    state TEXT NOT NULL     -- JSON
) STRICT;
