-- What version 3 adds to version-2.sql. It is frozen: a later version adds a step in upgrade.rs.
-- Times are milliseconds since 1970, UTC.

-- The hash of the rules under which `games` were played. An older version did not know it.
ALTER TABLE contest ADD COLUMN rules TEXT;
-- What --deadline or --no-deadline last said.
ALTER TABLE contest ADD COLUMN deadline_flag TEXT;

ALTER TABLE roster ADD COLUMN is_staff INTEGER NOT NULL DEFAULT 0;
-- The hash of the token that the roster's file last gave. A team that staff added has none.
ALTER TABLE roster ADD COLUMN file_hash TEXT;
UPDATE roster SET file_hash = token_hash;

-- Why a player was deleted: 'withdrawn', 'replaced' or 'removed'. A removal has a reason.
ALTER TABLE players ADD COLUMN departure TEXT;
ALTER TABLE players ADD COLUMN reason TEXT;
UPDATE players SET departure = 'withdrawn' WHERE deleted NOTNULL;

CREATE TABLE extensions (
    team TEXT PRIMARY KEY,
    until INTEGER NOT NULL,
    until_text TEXT NOT NULL
) STRICT;

-- The teams that are out of the standings.
CREATE TABLE exclusions (
    team TEXT PRIMARY KEY,
    reason TEXT NOT NULL,
    has_left_roster INTEGER NOT NULL -- if so, it comes back when the roster has it again
) STRICT;

-- The players that are out of the standings because the game's own code failed.
CREATE TABLE holds (
    player INTEGER PRIMARY KEY,
    company TEXT NOT NULL, -- all who were held for that game, as a JSON list
    since INTEGER NOT NULL,
    cause TEXT NOT NULL, -- for its team
    error TEXT NOT NULL -- for staff
) STRICT;

-- The latest failures of the game's own code.
CREATE TABLE game_errors (
    error TEXT PRIMARY KEY,
    players TEXT NOT NULL, -- who was playing when it last happened, in words
    latest INTEGER NOT NULL,
    times INTEGER NOT NULL
) STRICT;

-- All that staff have done. Rows are never changed or removed.
CREATE TABLE acts (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    who TEXT NOT NULL,
    what TEXT NOT NULL
) STRICT;

-- Each team's latest uploads and practice games.
CREATE TABLE attempts (
    id TEXT PRIMARY KEY,
    team TEXT NOT NULL,
    is_upload INTEGER NOT NULL,
    name TEXT NOT NULL,
    began INTEGER NOT NULL,
    decision TEXT, -- JSON: {"Ok": the id of a player or a replay}, or {"Err": a refusal}
    -- The rest is an upload, which is kept here until there is a decision.
    peer TEXT,
    may_replace INTEGER,
    file TEXT,
    source BLOB
) STRICT;
CREATE INDEX attempts_by_team ON attempts (team, began);

-- The browsers that are signed in.
CREATE TABLE sessions (
    digest TEXT PRIMARY KEY, -- of the cookie
    name TEXT NOT NULL,
    token_hash TEXT, -- the token that was used, if there was a roster
    began INTEGER NOT NULL
) STRICT;

-- Games that were played under other rules, with the hash of those.
CREATE TABLE other_games (
    rules TEXT NOT NULL,
    older INTEGER NOT NULL,
    newer INTEGER NOT NULL,
    number INTEGER NOT NULL,
    others TEXT,
    ending INTEGER NOT NULL
) STRICT;

-- Replays gain the purpose 'pair': one of the games between `player` and the newer `rival`, whose
-- topic is the player's result. Its record has the cause of every fault.
ALTER TABLE replays RENAME TO earlier_replays;
DROP INDEX replays_by_topic;
CREATE TABLE replays (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    player INTEGER NOT NULL,
    purpose TEXT NOT NULL,
    topic TEXT NOT NULL,
    company TEXT NOT NULL,
    played INTEGER NOT NULL,
    score REAL,
    times INTEGER,
    is_private INTEGER NOT NULL,
    limits TEXT,
    output TEXT,
    rival INTEGER,
    record TEXT NOT NULL,
    move_data TEXT -- the time of each call, and the output of the players for whom it is kept
) STRICT;
INSERT INTO replays
SELECT id, player, purpose, topic, company, played, score, times, is_private, limits, output, NULL, record, NULL
FROM earlier_replays;
-- No id that has been given out is used again.
DELETE FROM sqlite_sequence WHERE name = 'replays';
UPDATE sqlite_sequence SET name = 'replays' WHERE name = 'earlier_replays';
DROP TABLE earlier_replays;
CREATE INDEX replays_by_topic ON replays (player, purpose, topic);
CREATE INDEX replays_by_rival ON replays (rival, player, topic) WHERE rival NOTNULL;
