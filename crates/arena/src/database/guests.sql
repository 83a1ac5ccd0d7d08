-- Version 1. A database gets this table with its first game of a guest.

CREATE TABLE IF NOT EXISTS guests (
    game    INTEGER NOT NULL REFERENCES games,
    side    INTEGER NOT NULL, -- 0 for first, 1 for second
    details TEXT NOT NULL,    -- JSON: its timings, the move of each piece of its log, and its failed move
    PRIMARY KEY (game, side)
) STRICT
