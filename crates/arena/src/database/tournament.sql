-- Version 1. A database gets these tables with its first tournament.

-- What the check of a guest has found.
CREATE TABLE IF NOT EXISTS checks (
    identity BLOB PRIMARY KEY, -- a hash of the player, the rules and its time to start
    fault    TEXT,             -- what it did, if it is broken
    stderr   TEXT NOT NULL
) STRICT;

-- One row, for the latest run. The revision grows whenever games are not merely added.
CREATE TABLE IF NOT EXISTS tournament (title TEXT NOT NULL, revision INTEGER NOT NULL) STRICT;

-- One row: the seed for a file that names none. It is drawn, so that nobody can practise the games.
CREATE TABLE IF NOT EXISTS secret (seed INTEGER NOT NULL) STRICT;

-- The players of that run.
CREATE TABLE IF NOT EXISTS entries (
    player   INTEGER PRIMARY KEY REFERENCES players,
    is_staff INTEGER NOT NULL,
    byes     INTEGER NOT NULL, -- the games that it was given for sitting out a round
    fault    TEXT,             -- why it is broken, if it is
    stderr   TEXT NOT NULL
) STRICT;

-- The games of that run. Those of players that have changed or left stay stored, but do not count.
CREATE TABLE IF NOT EXISTS counted (game INTEGER PRIMARY KEY REFERENCES games) STRICT;

-- One row: that run's points and tie-breaks, as JSON. Without it, a win is 1 and a draw a half.
CREATE TABLE IF NOT EXISTS scoring (scoring TEXT NOT NULL) STRICT;

-- Each decided meeting of that run's knockout, in order, as JSON. Its games are not `counted`.
CREATE TABLE IF NOT EXISTS knockout (tie TEXT NOT NULL) STRICT;

-- Each run that came to its end.
CREATE TABLE IF NOT EXISTS runs (
    id        INTEGER PRIMARY KEY,
    ended     INTEGER NOT NULL DEFAULT (unixepoch()),
    standings TEXT NOT NULL -- a JSON list, with the names that a site may show
) STRICT;
