-- Version 1. "first" is the side that moves first from the standard start.

-- One row: a database holds one game.
CREATE TABLE about (game TEXT NOT NULL) STRICT;

CREATE TABLE players (
    id       INTEGER PRIMARY KEY,
    identity BLOB NOT NULL UNIQUE, -- a hash of its options, conditions, and code or weights
    spec     TEXT NOT NULL         -- as its user first wrote it, or its name in a tournament
) STRICT;

CREATE TABLE games (
    id            INTEGER PRIMARY KEY,
    identity      BLOB NOT NULL UNIQUE, -- a hash of the rules, set-up, seed, players and limits
    rules         TEXT NOT NULL,
    setup         TEXT NOT NULL,        -- the opening or map; empty for the standard start
    seed          INTEGER NOT NULL,
    first_player  INTEGER NOT NULL REFERENCES players,
    second_player INTEGER NOT NULL REFERENCES players,
    first_limit   TEXT NOT NULL,        -- such as time=100ms
    second_limit  TEXT NOT NULL,
    result        TEXT NOT NULL,        -- first, second, draw, or neither if both failed
    score         REAL,                 -- for the first side; null after a forfeit
    reason        TEXT NOT NULL,        -- finished, resigned, start, crash, time, illegal or memory
    detail        TEXT,                 -- after a forfeit: what the loser did
    position      TEXT,                 -- and where
    first_cpu     REAL NOT NULL,        -- in seconds
    second_cpu    REAL NOT NULL,
    course        INTEGER NOT NULL,     -- equal for games with the same set-up and moves
    ended         INTEGER NOT NULL DEFAULT (unixepoch()),
    moves         TEXT NOT NULL,        -- a JSON list of the moves after the set-up, passes included
    seats         TEXT NOT NULL,        -- a digit for each move: who made it. Even seats are first's
    microseconds  TEXT NOT NULL         -- a JSON list: the time charged for each move
) STRICT;

-- What a guest printed during a game, if anything.
CREATE TABLE logs (
    game   INTEGER NOT NULL REFERENCES games,
    side   INTEGER NOT NULL, -- 0 for first, 1 for second
    stderr TEXT NOT NULL,    -- the end of its standard error
    stdout TEXT NOT NULL,    -- the end of the lines that were no part of its protocol
    PRIMARY KEY (game, side)
) STRICT;

CREATE TABLE notes (
    game  INTEGER NOT NULL REFERENCES games,
    move  INTEGER NOT NULL, -- an index into games.moves, from 0
    notes TEXT NOT NULL,    -- a JSON object
    PRIMARY KEY (game, move)
) STRICT, WITHOUT ROWID;
