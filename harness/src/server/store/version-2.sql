-- Version 2, which is frozen. A new database is made from this and then from version-3.sql.
-- Times are milliseconds since 1970, UTC.

CREATE TABLE contest (
    seed INTEGER NOT NULL, -- secret
    plan TEXT NOT NULL, -- the configuration as JSON, as a record holds it; it has any private variants
    deadline INTEGER,
    deadline_text TEXT,
    entry TEXT, -- for uploads from now on, as is the build command
    build TEXT
) STRICT;

CREATE TABLE roster (
    team TEXT PRIMARY KEY,
    token_hash TEXT NOT NULL UNIQUE
) STRICT;

-- Rows are never removed. A house player has no team.
CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    team TEXT,
    name TEXT NOT NULL,
    added INTEGER NOT NULL,
    deleted INTEGER,
    entry TEXT,
    build TEXT,
    file TEXT, -- the upload's name; with none, the source is Python, or a house player's hash
    source BLOB NOT NULL -- emptied when an upload of over 1 MB is withdrawn
) STRICT;
CREATE UNIQUE INDEX current_players ON players (team, name) WHERE deleted IS NULL;

CREATE TABLE endings (
    id INTEGER PRIMARY KEY, -- from 1
    variant INTEGER NOT NULL, -- from 0
    outcome TEXT NOT NULL -- JSON, as a record holds it
) STRICT;

-- A pair's games are numbered from 0. The number says who sat where: see schedule.rs.
CREATE TABLE games (
    older INTEGER NOT NULL,
    newer INTEGER NOT NULL,
    number INTEGER NOT NULL,
    others TEXT, -- the rest of a table of three or more, as a JSON list
    ending INTEGER NOT NULL,
    PRIMARY KEY (older, newer, number)
) STRICT, WITHOUT ROWID;

-- The few games that are kept whole. An id always means the same game.
CREATE TABLE replays (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    player INTEGER NOT NULL, -- whose page links to it
    purpose TEXT NOT NULL CHECK (purpose IN ('cell', 'fault', 'practice')),
    topic TEXT NOT NULL, -- a cell of the player's grid, or a fault's kind and line
    company TEXT NOT NULL, -- everyone at the table, as a sorted JSON list
    played INTEGER NOT NULL, -- for a fault, when it was last made
    score REAL, -- for a cell
    times INTEGER, -- for a fault, in this company
    is_private INTEGER NOT NULL, -- whether its variant is, so that it is never shown
    limits TEXT, -- JSON; unknown for a game from version 1
    output TEXT, -- for practice: the end of what the player printed
    record TEXT NOT NULL -- the cause of a fault is there only if it was this player's
) STRICT;
CREATE INDEX replays_by_topic ON replays (player, purpose, topic);
