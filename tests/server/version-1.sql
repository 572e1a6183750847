-- A database as the first release wrote it, cut down to part of a round. Every later release must
-- open it, so never change this file. The tokens are first-token, second-token and third-token.
PRAGMA application_id = 2017551469;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE course (
    seed INTEGER NOT NULL, -- secret
    rules TEXT NOT NULL,
    rounds INTEGER NOT NULL,
    deadline INTEGER,
    deadline_text TEXT
) STRICT;
INSERT INTO "course" VALUES(-5412390384127633340,'2018',1,1588287600000,'2020-05-01 09:00+10:00');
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
INSERT INTO "games" VALUES(0,1,0,1,3,1,0);
INSERT INTO "games" VALUES(0,1,1,1,3,1,0);
INSERT INTO "games" VALUES(0,1,2,2,4,0,0);
INSERT INTO "games" VALUES(0,1,3,2,4,0,0);
INSERT INTO "games" VALUES(0,1,4,3,5,0,0);
INSERT INTO "games" VALUES(0,1,5,3,5,0,0);
INSERT INTO "games" VALUES(0,1,6,4,6,1,1);
INSERT INTO "games" VALUES(0,1,7,4,6,1,1);
INSERT INTO "games" VALUES(0,1,8,5,0,1,0);
INSERT INTO "games" VALUES(0,1,9,5,0,1,0);
INSERT INTO "games" VALUES(0,1,10,6,1,1,0);
INSERT INTO "games" VALUES(0,1,11,6,1,1,0);
INSERT INTO "games" VALUES(0,1,12,0,2,1,0);
INSERT INTO "games" VALUES(0,1,13,0,2,1,0);
INSERT INTO "games" VALUES(0,1,14,1,4,1,0);
INSERT INTO "games" VALUES(0,1,15,1,4,1,0);
INSERT INTO "games" VALUES(0,1,16,2,5,0,0);
INSERT INTO "games" VALUES(0,1,17,2,5,0,0);
INSERT INTO "games" VALUES(0,1,18,3,6,0,1);
INSERT INTO "games" VALUES(0,1,19,3,6,0,1);
INSERT INTO "games" VALUES(0,1,20,4,0,1,0);
INSERT INTO "games" VALUES(0,1,21,4,0,1,0);
INSERT INTO "games" VALUES(0,1,22,5,1,1,0);
INSERT INTO "games" VALUES(0,1,23,5,1,1,0);
INSERT INTO "games" VALUES(0,1,24,6,2,1,0);
INSERT INTO "games" VALUES(0,1,25,6,2,1,0);
INSERT INTO "games" VALUES(0,1,26,0,3,1,0);
INSERT INTO "games" VALUES(0,1,27,0,3,1,0);
INSERT INTO "games" VALUES(0,2,0,2,6,0,0);
INSERT INTO "games" VALUES(0,3,0,3,2,0,0);
INSERT INTO "games" VALUES(0,3,1,3,2,0,0);
INSERT INTO "games" VALUES(0,3,2,4,3,1,0);
INSERT INTO "games" VALUES(0,3,3,4,3,1,0);
INSERT INTO "games" VALUES(0,3,4,5,4,1,0);
INSERT INTO "games" VALUES(0,3,5,5,4,1,0);
INSERT INTO "games" VALUES(0,3,6,6,5,1,0);
INSERT INTO "games" VALUES(0,3,7,6,5,1,0);
INSERT INTO "games" VALUES(0,3,8,0,6,1,1);
INSERT INTO "games" VALUES(0,3,9,0,6,1,1);
INSERT INTO "games" VALUES(0,3,10,1,0,1,0);
INSERT INTO "games" VALUES(0,3,11,1,0,1,0);
INSERT INTO "games" VALUES(0,3,12,2,1,0,0);
INSERT INTO "games" VALUES(0,3,13,2,1,0,0);
INSERT INTO "games" VALUES(0,3,14,3,3,0,0);
INSERT INTO "games" VALUES(0,3,15,3,3,0,0);
INSERT INTO "games" VALUES(0,3,16,4,4,1,0);
INSERT INTO "games" VALUES(0,3,17,4,4,1,0);
INSERT INTO "games" VALUES(0,3,18,5,5,1,0);
INSERT INTO "games" VALUES(0,3,19,5,5,1,0);
INSERT INTO "games" VALUES(0,3,20,6,6,1,1);
INSERT INTO "games" VALUES(0,3,21,6,6,1,1);
INSERT INTO "games" VALUES(0,3,22,0,0,1,0);
INSERT INTO "games" VALUES(0,3,23,0,0,1,0);
INSERT INTO "games" VALUES(0,3,24,1,1,1,0);
INSERT INTO "games" VALUES(0,3,25,1,1,1,0);
INSERT INTO "games" VALUES(0,3,26,2,2,0,0);
INSERT INTO "games" VALUES(0,3,27,2,2,0,0);
INSERT INTO "games" VALUES(1,3,0,4,4,3,2);
INSERT INTO "games" VALUES(1,3,1,4,4,3,2);
INSERT INTO "games" VALUES(1,3,2,5,5,0,0);
INSERT INTO "games" VALUES(1,3,3,5,5,0,0);
INSERT INTO "games" VALUES(1,3,4,6,6,1,1);
INSERT INTO "games" VALUES(1,3,5,6,6,1,1);
INSERT INTO "games" VALUES(1,3,6,0,0,0,0);
INSERT INTO "games" VALUES(1,3,7,0,0,0,0);
INSERT INTO "games" VALUES(1,3,8,1,1,0,0);
INSERT INTO "games" VALUES(1,3,9,1,1,0,0);
INSERT INTO "games" VALUES(1,3,10,2,2,0,0);
INSERT INTO "games" VALUES(1,3,11,2,2,0,0);
INSERT INTO "games" VALUES(1,3,12,3,3,0,0);
INSERT INTO "games" VALUES(1,3,13,3,3,0,0);
INSERT INTO "games" VALUES(1,3,14,4,5,0,0);
INSERT INTO "games" VALUES(1,3,15,4,5,0,0);
INSERT INTO "games" VALUES(1,3,16,5,6,0,1);
INSERT INTO "games" VALUES(1,3,17,5,6,0,1);
INSERT INTO "games" VALUES(1,3,18,6,0,1,0);
INSERT INTO "games" VALUES(1,3,19,6,0,1,0);
INSERT INTO "games" VALUES(1,3,20,0,1,0,0);
INSERT INTO "games" VALUES(1,3,21,0,1,0,0);
INSERT INTO "games" VALUES(1,3,22,1,2,0,0);
INSERT INTO "games" VALUES(1,3,23,1,2,0,0);
INSERT INTO "games" VALUES(1,3,24,2,3,0,0);
INSERT INTO "games" VALUES(1,3,25,2,3,0,0);
INSERT INTO "games" VALUES(1,3,26,3,4,3,2);
INSERT INTO "games" VALUES(1,3,27,3,4,3,2);
INSERT INTO "games" VALUES(2,3,0,5,6,0,1);
CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    syndicate INTEGER,
    name TEXT NOT NULL,
    added INTEGER NOT NULL,
    deleted INTEGER,
    source TEXT NOT NULL
) STRICT;
INSERT INTO "players" VALUES(0,NULL,'seeker',1588200000000,NULL,'"""Seeker: pursues its own victory condition and plays 0 in every other column."""

from __future__ import annotations

from collections import Counter

LIMIT = 1023.0
TURNS = 10
PLACES = 5  # The 2018 rules round every value to this many decimal places.


def seek_extreme(data: dict[str, list[float]], name: str, sign: int) -> float:
    """Max (sign 1) or Min (sign -1): take the best unplayed value on the last turn.

    Played earlier, it could be copied. Until then, copy what would outrank it: under
    the 2018 rules a value that occurs twice no longer counts.
    """
    counts = Counter(sign * value for column in data.values() for value in column)
    best = LIMIT
    while best in counts:
        best = round(best - 10**-PLACES, PLACES)
    if len(data[name]) // 2 == TURNS - 1:
        return sign * best
    rivals = [
        value
        for value, count in counts.items()
        if count == 1 and value > best and sign * value not in data[name]
    ]
    return sign * max(rivals, default=0.0)


def seek_zero_mean(column: list[float], theirs: list[float]) -> float:
    """Cancel the sum so far, and the opponent''s last value in case it comes again."""
    return -sum(column) - (theirs[-1] if theirs else 0.0)


def seek_correlation(theirs: list[float], power: float) -> float:
    """Keep step with an opponent who is climbing; otherwise climb alone."""
    if len(theirs) >= 2 and theirs[-1] > theirs[-2]:
        return 2 * theirs[-1] - theirs[-2]
    return float(LIMIT * (len(theirs) / (TURNS - 1)) ** power)


class Player:
    """Remembers what it played in its column, to tell the opponent''s values apart."""

    played: tuple[float, ...] = ()

    def take_turn(self, data: dict[str, list[float]], victory: tuple[str, str]) -> dict[str, float]:
        condition, name = victory
        column = data[name]
        opening_rows = len(column) % 2  # Only the 2018 rules open with a row of zeros.
        pairs = zip(column[opening_rows::2], column[opening_rows + 1 :: 2])
        theirs = [b if a == mine else a for (a, b), mine in zip(pairs, self.played)]

        if condition in ("SumPos", "SumNeg"):
            value = LIMIT if condition == "SumPos" else -LIMIT
        elif condition in ("Max", "Min"):
            value = seek_extreme(data, name, 1 if condition == "Max" else -1)
        elif condition == "ZeroM":
            value = seek_zero_mean(column, theirs)
        elif condition == "Linear":
            value = seek_correlation(theirs, 1)
        else:
            # Quadratic: the 2018 rules take the column''s root, the handout its square.
            value = seek_correlation(theirs, 2 if opening_rows else 0.5)

        value = max(-LIMIT, min(LIMIT, value))
        if opening_rows:
            value = round(value, PLACES)
        self.played = (*self.played[: len(theirs)], value)
        return {other: value if other == name else 0.0 for other in data}
');
INSERT INTO "players" VALUES(1,1,'=up',1588200060000,NULL,'class Player:
 def take_turn(self, data, victory): return {k:5 for k in data}
');
INSERT INTO "players" VALUES(2,1,'old',1588200120000,1588210000000,'class Player:
 def take_turn(self, data, victory): return {k:0 for k in data}
');
INSERT INTO "players" VALUES(3,2,'Zoë',1588200180000,NULL,'class Player:
 def take_turn(self, data, victory): return {k:1/(5 not in data[k] or victory[0]!=''ZeroM'') for k in data}
');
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
INSERT INTO "replays" VALUES(1,1,'Quadratic Min',0,1588220000000,0,NULL,'{"number":1,"round":1,"players":[0,1],"seed":3295533384324219,"player_seeds":[3494882690,1508650965],"options":{"rules":"2018","same_column":false,"conditions":["Min","Quadratic"]},"moves":[[0,{"Ronina":0.0,"Buvavu":-0.0,"Disuva":0.0,"Temini":0.0,"Kukono":0.0}],[1,{"Ronina":5,"Buvavu":5,"Disuva":5,"Temini":5,"Kukono":5}],[0,{"Ronina":0.0,"Buvavu":-0.0,"Disuva":0.0,"Temini":0.0,"Kukono":0.0}],[1,{"Ronina":5,"Buvavu":5,"Disuva":5,"Temini":5,"Kukono":5}],[0,{"Ronina":0.0,"Buvavu":-0.0,"Disuva":0.0,"Temini":0.0,"Kukono":0.0}],[1,{"Ronina":5,"Buvavu":5,"Disuva":5,"Temini":5,"Kukono":5}],[0,{"Ronina":0.0,"Buvavu":-0.0,"Disuva":0.0,"Temini":0.0,"Kukono":0.0}],[1,{"Ronina":5,"Buvavu":5,"Disuva":5,"Temini":5,"Kukono":5}],[0,{"Ronina":0.0,"Buvavu":-0.0,"Disuva":0.0,"Temini":0.0,"Kukono":0.0}],[1,{"Ronina":5,"Buvavu":5,"Disuva":5,"Temini":5,"Kukono":5}],[0,{"Ronina":0.0,"Buvavu":-0.0,"Disuva":0.0,"Temini":0.0,"Kukono":0.0}],[1,{"Ronina":5,"Buvavu":5,"Disuva":5,"Temini":5,"Kukono":5}],[0,{"Ronina":0.0,"Buvavu":-0.0,"Disuva":0.0,"Temini":0.0,"Kukono":0.0}],[1,{"Ronina":5,"Buvavu":5,"Disuva":5,"Temini":5,"Kukono":5}],[0,{"Ronina":0.0,"Buvavu":-0.0,"Disuva":0.0,"Temini":0.0,"Kukono":0.0}],[1,{"Ronina":5,"Buvavu":5,"Disuva":5,"Temini":5,"Kukono":5}],[0,{"Ronina":0.0,"Buvavu":-0.0,"Disuva":0.0,"Temini":0.0,"Kukono":0.0}],[1,{"Ronina":5,"Buvavu":5,"Disuva":5,"Temini":5,"Kukono":5}],[0,{"Ronina":0.0,"Buvavu":-1023.0,"Disuva":0.0,"Temini":0.0,"Kukono":0.0}],[1,{"Ronina":5,"Buvavu":5,"Disuva":5,"Temini":5,"Kukono":5}]],"outcome":{"ranks":[[0],[1]],"goals":[{"name":"Min","met":true},{"name":"Quadratic","met":false}]}}');
INSERT INTO "replays" VALUES(28,3,'raised an error 2',1,1588220000000,NULL,14,'{"number":88,"round":1,"players":[3,1],"seed":329099489543761,"player_seeds":[2956635713,163618686],"options":{"rules":"2018","same_column":false,"conditions":["ZeroM","SumNeg"]},"moves":[[0,{"Zuboku":1.0,"Renate":1.0,"Sokaso":1.0,"Medozi":1.0,"Lamivu":1.0}],[1,{"Zuboku":5,"Renate":5,"Sokaso":5,"Medozi":5,"Lamivu":5}],[1,{"Zuboku":5,"Renate":5,"Sokaso":5,"Medozi":5,"Lamivu":5}]],"ejections":[{"after":2,"seat":0,"turn":2,"call":"take-turn","fault":{"kind":"exception","reason":"","line":2}}],"outcome":{"ranks":[[1]]}}');
CREATE TABLE roster (
    syndicate INTEGER PRIMARY KEY,
    token_hash TEXT NOT NULL UNIQUE
) STRICT;
INSERT INTO "roster" VALUES(1,'5463e268708a32a625d2142b44fb2c1a5f453cff946b6d6d6928ffe1e6832e1b');
INSERT INTO "roster" VALUES(2,'d75855372c8c81da59b44d3559496595bcc158ce3a21fc1a4cabc16a66a8d03c');
INSERT INTO "roster" VALUES(3,'5cb336e0d6be5c9ebaa39c0885959930f7cdb12b3a0a4e424dd82645d6aa7215');
CREATE UNIQUE INDEX current_players ON players (syndicate, name) WHERE deleted IS NULL;
CREATE INDEX replays_by_opponent ON replays (opponent);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('replays',424);
COMMIT;
