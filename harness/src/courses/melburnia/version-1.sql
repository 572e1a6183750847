-- Fills version 2's tables from version 1's. In those, the older player sits first in a pair's even
-- games, and conditions are numbered as below. A player's fate is 0 if it missed its condition, 1 if
-- it met it, 2 if it forfeited, and 3 if only its opponent did.

INSERT INTO contest
SELECT seed,
       json_object(
           'game', 'melburnia', 'format', 'league', 'rounds', rounds, 'seed', 0,
           'options', json_object('rules', rules, 'same_column', json('false')),
           'limits', json_object('call_seconds', 3.0, 'load_seconds', 20.0, 'memory_mb', 1024),
           'players', json_array()),
       deadline, deadline_text, NULL, NULL
FROM old_course;

INSERT INTO roster SELECT CAST(syndicate AS TEXT), token_hash FROM old_roster;

INSERT INTO players
SELECT id, CAST(syndicate AS TEXT), name, added, deleted, NULL, NULL, NULL, CAST(source AS BLOB)
FROM old_players;

-- An ending's id spells out the first seat's condition, the second's, and then their fates.
INSERT INTO games
SELECT older, newer, number, NULL,
       1 + iif(number % 2 = 0,
               (older_condition * 7 + newer_condition) * 16 + older_fate * 4 + newer_fate,
               (newer_condition * 7 + older_condition) * 16 + newer_fate * 4 + older_fate)
FROM old_games;

INSERT INTO endings
WITH conditions(number, name) AS (
         VALUES (0, 'Max'), (1, 'Min'), (2, 'Linear'), (3, 'Quadratic'), (4, 'ZeroM'),
                (5, 'SumNeg'), (6, 'SumPos')),
     used AS (
         SELECT ending AS id, (ending - 1) / 16 AS variant,
                (ending - 1) / 4 % 4 AS first_fate, (ending - 1) % 4 AS second_fate
         FROM (SELECT DISTINCT ending FROM games))
SELECT id, variant,
       CASE
           WHEN first_fate = 2 AND second_fate = 2 THEN '{"ranks":[]}'
           WHEN first_fate = 2 THEN '{"ranks":[[1]]}'
           WHEN second_fate = 2 THEN '{"ranks":[[0]]}'
           ELSE json_object(
               'ranks', json(CASE WHEN first_fate > second_fate THEN '[[0],[1]]'
                                  WHEN first_fate < second_fate THEN '[[1],[0]]'
                                  ELSE '[[0,1]]' END),
               'goals', json_array(
                   json_object('name', one.name, 'met', json(iif(first_fate, 'true', 'false'))),
                   json_object('name', other.name, 'met', json(iif(second_fate, 'true', 'false')))))
       END
FROM used
JOIN conditions one ON one.number = variant / 7
JOIN conditions other ON other.number = variant % 7;

-- Version 1 knew only the latest opponent of each fault. Three half-points meant that any game may
-- replace the replay, as a score of 1.5 does now.
INSERT INTO replays
SELECT id, player, iif(times ISNULL, 'cell', 'fault'), topic,
       json_array(min(player, opponent), max(player, opponent)),
       played, half_points / 2.0, times, 0, NULL, NULL, record
FROM old_replays;

-- No id that has been given out is used again.
DELETE FROM sqlite_sequence WHERE name = 'replays';
UPDATE sqlite_sequence SET name = 'replays' WHERE name = 'old_replays';
