-- Version 1. It is frozen: a later version adds a step to `UPGRADES` in store.rs.
-- Times are milliseconds since 1970, UTC.

CREATE TABLE course (
    seed INTEGER NOT NULL, -- secret
    rules TEXT NOT NULL,
    rounds INTEGER NOT NULL,
    deadline INTEGER,
    deadline_text TEXT
) STRICT;

CREATE TABLE roster (
    syndicate INTEGER PRIMARY KEY,
    token_hash TEXT NOT NULL UNIQUE
) STRICT;

-- Rows are never removed. The house player has id 0 and no syndicate.
CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    syndicate INTEGER,
    name TEXT NOT NULL,
    added INTEGER NOT NULL,
    deleted INTEGER,
    source TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX current_players ON players (syndicate, name) WHERE deleted IS NULL;

-- A pair's games are numbered from 0, and the older player sits first in the even ones.
-- Conditions: 0 Max, 1 Min, 2 Linear, 3 Quadratic, 4 ZeroM, 5 SumNeg, 6 SumPos.
-- Fates: 0 missed its condition, 1 met it, 2 forfeited, 3 only its opponent forfeited.
CREATE TABLE games (
    older INTEGER NOT NULL,
    newer INTEGER NOT NULL,
    number INTEGER NOT NULL,
    older_condition INTEGER NOT NULL,
    newer_condition INTEGER NOT NULL,
    older_fate INTEGER NOT NULL,
    newer_fate INTEGER NOT NULL,
    PRIMARY KEY (older, newer, number)
) STRICT, WITHOUT ROWID;

-- The few games that are kept whole. All of this is public.
CREATE TABLE replays (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    player INTEGER NOT NULL,
    topic TEXT NOT NULL, -- a cell of the player's grid, or a fault's kind and line
    opponent INTEGER NOT NULL,
    played INTEGER NOT NULL,
    half_points INTEGER, -- for a cell; 3 once any game may replace it
    times INTEGER, -- for a fault
    record TEXT NOT NULL,
    UNIQUE (player, topic)
) STRICT;
CREATE INDEX replays_by_opponent ON replays (opponent);
