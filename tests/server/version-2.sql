-- A version 2 database, of tests/games/bids for three. Every later release must open it, so never
-- change this file. The tokens are first-token, second-token, third-token and fourth-token.
PRAGMA application_id = 2017551469;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE contest (
    seed INTEGER NOT NULL, -- secret
    plan TEXT NOT NULL, -- the configuration as JSON, as a record holds it; it has any private variants
    deadline INTEGER,
    deadline_text TEXT,
    entry TEXT, -- for uploads from now on, as is the build command
    build TEXT
) STRICT;
INSERT INTO "contest" VALUES(-2902984843340992259,'{"game":"./bids","description":{"name":"bids","seats":[2,3],"options":{"rounds":3,"coins":5},"variants":[{"coins":4}],"informing":[],"knockout":{"ranks":1,"opening":["start",[true]],"closing":"end"},"harnesses":["winner"],"lists_moves":true,"draws":true,"ejects":true},"format":"league","rounds":1,"seed":0,"options":{"rounds":3,"coins":5,"table_size":3},"limits":{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024},"players":[{"name":"random","strategy":"random"}]}',1588287600000,'2020-05-01 09:00+10:00',NULL,'echo BID = 1 > made.py');
CREATE TABLE endings (
    id INTEGER PRIMARY KEY, -- from 1
    variant INTEGER NOT NULL, -- from 0
    outcome TEXT NOT NULL -- JSON, as a record holds it
) STRICT;
INSERT INTO "endings" VALUES(1,0,'{"ranks":[[0],[1],[2]],"scores":[10,6,3]}');
INSERT INTO "endings" VALUES(2,0,'{"ranks":[[0],[2],[1]],"scores":[12,0,5]}');
INSERT INTO "endings" VALUES(3,0,'{"ranks":[[1],[0],[2]],"scores":[1,4,0]}');
INSERT INTO "endings" VALUES(4,0,'{"ranks":[[0],[1],[2]],"scores":[5,2,1]}');
INSERT INTO "endings" VALUES(5,0,'{"ranks":[[2],[0],[1]],"scores":[1,0,6]}');
INSERT INTO "endings" VALUES(6,0,'{"ranks":[[1],[0],[2]],"scores":[3,5,0]}');
INSERT INTO "endings" VALUES(7,0,'{"ranks":[[1,2],[0]],"scores":[0,5,5]}');
INSERT INTO "endings" VALUES(8,0,'{"ranks":[[1],[0,2]],"scores":[0,2,0]}');
INSERT INTO "endings" VALUES(9,0,'{"ranks":[[2],[1],[0]],"scores":[0,4,12]}');
INSERT INTO "endings" VALUES(10,0,'{"ranks":[[2],[0,1]],"scores":[0,0,8]}');
INSERT INTO "endings" VALUES(11,0,'{"ranks":[[1],[0,2]],"scores":[0,5,0]}');
INSERT INTO "endings" VALUES(12,0,'{"ranks":[[1],[2],[0]],"scores":[0,10,3]}');
INSERT INTO "endings" VALUES(13,0,'{"ranks":[[0],[2],[1]],"scores":[6,0,2]}');
INSERT INTO "endings" VALUES(14,0,'{"ranks":[[0],[1,2]],"scores":[3,0,0]}');
INSERT INTO "endings" VALUES(15,0,'{"ranks":[[1],[0],[2]],"scores":[3,6,0]}');
INSERT INTO "endings" VALUES(16,0,'{"ranks":[[0],[1,2]],"scores":[2,0,0]}');
INSERT INTO "endings" VALUES(17,0,'{"ranks":[[0],[1,2]],"scores":[7,0,0]}');
INSERT INTO "endings" VALUES(18,0,'{"ranks":[[0],[1],[2]],"scores":[7,3,0]}');
INSERT INTO "endings" VALUES(19,0,'{"ranks":[[1],[2],[0]],"scores":[0,8,4]}');
INSERT INTO "endings" VALUES(20,0,'{"ranks":[[0],[1],[2]],"scores":[5,3,2]}');
INSERT INTO "endings" VALUES(21,0,'{"ranks":[[1],[0],[2]],"scores":[6,8,0]}');
INSERT INTO "endings" VALUES(22,0,'{"ranks":[[1],[0],[2]],"scores":[2,10,0]}');
INSERT INTO "endings" VALUES(23,0,'{"ranks":[[2],[1],[0]],"scores":[3,4,5]}');
INSERT INTO "endings" VALUES(24,0,'{"ranks":[[1],[2],[0]],"scores":[0,6,4]}');
INSERT INTO "endings" VALUES(25,0,'{"ranks":[[0,1,2]],"scores":[0,0,0]}');
INSERT INTO "endings" VALUES(26,0,'{"ranks":[[2],[0],[1]],"scores":[1,0,7]}');
INSERT INTO "endings" VALUES(27,0,'{"ranks":[[1],[2],[0]],"scores":[0,12,10]}');
INSERT INTO "endings" VALUES(28,0,'{"ranks":[[1],[2],[0]],"scores":[0,10,6]}');
INSERT INTO "endings" VALUES(29,0,'{"ranks":[[0],[1],[2]],"scores":[6,4,3]}');
INSERT INTO "endings" VALUES(30,0,'{"ranks":[[1],[0],[2]],"scores":[2,3,0]}');
INSERT INTO "endings" VALUES(31,0,'{"ranks":[[2],[0],[1]],"scores":[3,0,17]}');
INSERT INTO "endings" VALUES(32,0,'{"ranks":[[0],[2],[1]],"scores":[8,0,3]}');
INSERT INTO "endings" VALUES(33,0,'{"ranks":[[0],[1],[2]],"scores":[10,9,0]}');
INSERT INTO "endings" VALUES(34,0,'{"ranks":[[0],[2],[1]],"scores":[6,0,4]}');
INSERT INTO "endings" VALUES(35,0,'{"ranks":[[1],[2],[0]],"scores":[0,5,4]}');
INSERT INTO "endings" VALUES(36,0,'{"ranks":[[0],[1],[2]],"scores":[9,5,0]}');
INSERT INTO "endings" VALUES(37,0,'{"ranks":[[2],[1],[0]],"scores":[0,1,3]}');
INSERT INTO "endings" VALUES(38,0,'{"ranks":[[1],[0],[2]],"scores":[3,7,0]}');
INSERT INTO "endings" VALUES(39,0,'{"ranks":[[2],[1],[0]],"scores":[0,4,7]}');
INSERT INTO "endings" VALUES(40,0,'{"ranks":[[1],[2],[0]],"scores":[0,9,1]}');
INSERT INTO "endings" VALUES(41,0,'{"ranks":[[0,1],[2]],"scores":[5,5,0]}');
INSERT INTO "endings" VALUES(42,0,'{"ranks":[[1],[2],[0]],"scores":[0,8,6]}');
INSERT INTO "endings" VALUES(43,0,'{"ranks":[[0,2],[1]],"scores":[2,0,2]}');
INSERT INTO "endings" VALUES(44,0,'{"ranks":[[0],[2],[1]],"scores":[14,0,12]}');
INSERT INTO "endings" VALUES(45,0,'{"ranks":[[0],[2],[1]],"scores":[8,0,7]}');
INSERT INTO "endings" VALUES(46,0,'{"ranks":[[2],[1],[0]],"scores":[0,1,4]}');
INSERT INTO "endings" VALUES(47,0,'{"ranks":[[0,2],[1]],"scores":[6,0,6]}');
INSERT INTO "endings" VALUES(48,0,'{"ranks":[[0],[2],[1]],"scores":[5,0,2]}');
INSERT INTO "endings" VALUES(49,0,'{"ranks":[[1],[0],[2]],"scores":[1,12,0]}');
INSERT INTO "endings" VALUES(50,0,'{"ranks":[[0],[1],[2]],"scores":[10,5,0]}');
CREATE TABLE games (
    older INTEGER NOT NULL,
    newer INTEGER NOT NULL,
    number INTEGER NOT NULL,
    others TEXT, -- the rest of a table of three or more, as a JSON list
    ending INTEGER NOT NULL,
    PRIMARY KEY (older, newer, number)
) STRICT, WITHOUT ROWID;
INSERT INTO "games" VALUES(0,1,0,'[0]',1);
INSERT INTO "games" VALUES(0,1,1,'[0]',2);
INSERT INTO "games" VALUES(0,1,2,'[0]',3);
INSERT INTO "games" VALUES(0,1,3,'[0]',4);
INSERT INTO "games" VALUES(0,1,4,'[0]',13);
INSERT INTO "games" VALUES(0,1,5,'[0]',10);
INSERT INTO "games" VALUES(0,2,0,'[0]',5);
INSERT INTO "games" VALUES(0,2,1,'[0]',7);
INSERT INTO "games" VALUES(0,2,2,'[0]',8);
INSERT INTO "games" VALUES(0,2,3,'[0]',10);
INSERT INTO "games" VALUES(0,2,4,'[0]',11);
INSERT INTO "games" VALUES(0,2,5,'[0]',15);
INSERT INTO "games" VALUES(0,3,0,'[0]',17);
INSERT INTO "games" VALUES(0,3,1,'[0]',20);
INSERT INTO "games" VALUES(0,3,2,'[0]',23);
INSERT INTO "games" VALUES(0,3,3,'[0]',25);
INSERT INTO "games" VALUES(0,3,4,'[0]',29);
INSERT INTO "games" VALUES(0,3,5,'[0]',13);
INSERT INTO "games" VALUES(0,4,0,'[0]',34);
INSERT INTO "games" VALUES(0,4,1,'[0]',37);
INSERT INTO "games" VALUES(0,4,2,'[0]',41);
INSERT INTO "games" VALUES(0,4,3,'[0]',43);
INSERT INTO "games" VALUES(0,4,4,'[0]',46);
INSERT INTO "games" VALUES(0,4,5,'[0]',49);
INSERT INTO "games" VALUES(1,2,0,'[0]',6);
INSERT INTO "games" VALUES(1,2,1,'[0]',9);
INSERT INTO "games" VALUES(1,2,2,'[0]',12);
INSERT INTO "games" VALUES(1,2,3,'[0]',14);
INSERT INTO "games" VALUES(1,2,4,'[0]',16);
INSERT INTO "games" VALUES(1,2,5,'[3]',33);
INSERT INTO "games" VALUES(1,3,0,'[0]',20);
INSERT INTO "games" VALUES(1,3,1,'[0]',34);
INSERT INTO "games" VALUES(1,3,2,'[0]',35);
INSERT INTO "games" VALUES(1,3,3,'[4]',28);
INSERT INTO "games" VALUES(1,3,4,'[4]',31);
INSERT INTO "games" VALUES(1,3,5,'[4]',13);
INSERT INTO "games" VALUES(1,4,0,'[3]',36);
INSERT INTO "games" VALUES(1,4,1,'[3]',39);
INSERT INTO "games" VALUES(1,4,2,'[3]',42);
INSERT INTO "games" VALUES(1,4,3,'[3]',44);
INSERT INTO "games" VALUES(1,4,4,'[3]',47);
INSERT INTO "games" VALUES(1,4,5,'[3]',50);
INSERT INTO "games" VALUES(2,3,0,'[1]',19);
INSERT INTO "games" VALUES(2,3,1,'[1]',22);
INSERT INTO "games" VALUES(2,3,2,'[1]',26);
INSERT INTO "games" VALUES(2,3,3,'[1]',27);
INSERT INTO "games" VALUES(2,3,4,'[1]',30);
INSERT INTO "games" VALUES(2,3,5,'[1]',32);
INSERT INTO "games" VALUES(3,4,0,'[1]',38);
INSERT INTO "games" VALUES(3,4,1,'[1]',40);
INSERT INTO "games" VALUES(3,4,2,'[1]',7);
INSERT INTO "games" VALUES(3,4,3,'[1]',45);
INSERT INTO "games" VALUES(3,4,4,'[1]',48);
INSERT INTO "games" VALUES(3,4,5,'[1]',18);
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
INSERT INTO "players" VALUES(0,NULL,'random',1588200000000,NULL,NULL,NULL,NULL,X'65336230633434323938666331633134396166626634633839393666623932343237616534316534363439623933346361343935393931623738353262383535');
INSERT INTO "players" VALUES(1,'Owls','one',1588200060000,NULL,NULL,'echo BID = 1 > made.py','player.zip',X'504B030414000000080000002100460400BA72000000880000000D000000706C617965722F626F742E70792DCBBD0AC2301486E13D57F16D4DA00EAE8EA54B37779172484F24983F4E4F14EF5E8ABEF3F306A919993646CCAD8A625A66E313ED3BAE893E2C1703001B07283D79D52EC5EE9CC28857E4F788C40F4AEEA78E840F8226B1A81D9A90D7E819B56BEB3A3854418EC54ECBFC7F6FA7F3DD992F504B0102140314000000080000002100460400BA72000000880000000D0000000000000000000000A48100000000706C617965722F626F742E7079504B050600000000010001003B0000009D0000000000');
INSERT INTO "players" VALUES(2,'2','old',1588200120000,1588210000000,NULL,'echo BID = 1 > made.py','zero.py',X'636C61737320506C617965723A0A202020206465662074616B655F7475726E2873656C662C20766965772C206C6567616C293A0A202020202020202072657475726E20300A');
INSERT INTO "players" VALUES(3,'Zoë','=top',1588200180000,NULL,NULL,'echo BID = 1 > made.py','top.py',X'636C61737320506C617965723A0A202020206465662074616B655F7475726E2873656C662C20766965772C206C6567616C293A0A202020202020202072657475726E206C6567616C5B2D315D0A');
INSERT INTO "players" VALUES(4,'2','zero',1588200240000,NULL,NULL,'echo BID = 1 > made.py','zero.py',X'636C61737320506C617965723A0A202020206465662074616B655F7475726E2873656C662C20766965772C206C6567616C293A0A202020202020202072657475726E20300A');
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
INSERT INTO "replays" VALUES(1,1,'cell','All Seat 3','[0,0,1]',1588220000000,0.0,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,'{"number":1,"round":1,"players":[0,0,1],"seed":2716413454821047,"player_seeds":[3360737113,1823097272,3292821511],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,0],[1,4],[2,1],[0,3],[1,0],[2,1],[0,0],[1,0],[2,1]],"outcome":{"ranks":[[0],[1],[2]],"scores":[10,6,3]}}');
INSERT INTO "replays" VALUES(2,1,'cell','All Seat 1','[0,0,1]',1588220000000,1.0,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,'{"number":2,"round":1,"players":[1,0,0],"seed":4566381816058919,"player_seeds":[305704111,2738591066,726513586],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,1],[1,2],[2,4],[0,1],[1,0],[2,0],[0,1],[1,0],[2,0]],"outcome":{"ranks":[[0],[2],[1]],"scores":[12,0,5]}}');
INSERT INTO "replays" VALUES(3,1,'cell','All Seat 1','[0,0,1]',1588220000000,0.5,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,'{"number":3,"round":1,"players":[1,0,0],"seed":8856308148852887,"player_seeds":[2820366068,67318643,2714097619],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,1],[1,4],[2,3],[0,1],[1,0],[2,1],[0,1],[1,0],[2,0]],"outcome":{"ranks":[[1],[0],[2]],"scores":[1,4,0]}}');
INSERT INTO "replays" VALUES(4,1,'cell','All Seat 2','[0,0,1]',1588220000000,0.5,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,'{"number":4,"round":1,"players":[0,1,0],"seed":3640793644570359,"player_seeds":[2455771924,385195662,4247148528],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,1],[1,1],[2,2],[0,3],[1,1],[2,1],[0,0],[1,1],[2,0]],"outcome":{"ranks":[[0],[1],[2]],"scores":[5,2,1]}}');
INSERT INTO "replays" VALUES(8,1,'cell','All Seat 2','[0,0,1]',1588220000000,0.0,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,'{"number":5,"round":1,"players":[0,1,0],"seed":5476371413166743,"player_seeds":[4142562308,969124776,3606604680],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,1],[1,1],[2,2],[0,3],[1,1],[2,1],[0,0],[1,1],[2,1]],"outcome":{"ranks":[[0],[2],[1]],"scores":[6,0,2]}}');
INSERT INTO "replays" VALUES(9,3,'cell','All Seat 3','[0,0,3]',1588220000000,0.25,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,'{"number":1,"round":1,"players":[0,0,3],"seed":2399973631256590,"player_seeds":[1457265418,4269392756,1850319107],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,1],[1,4],[2,4],[0,2],[1,0],[2,0],[0,1],[1,0],[2,0]],"outcome":{"ranks":[[0],[1,2]],"scores":[7,0,0]}}');
INSERT INTO "replays" VALUES(11,3,'cell','All Seat 1','[0,0,3]',1588220000000,1.0,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,'{"number":2,"round":1,"players":[3,0,0],"seed":2216085224502339,"player_seeds":[3636593426,1038013494,951078881],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,4],[1,2],[2,2],[0,0],[1,0],[2,1],[0,0],[1,2],[2,0]],"outcome":{"ranks":[[0],[1],[2]],"scores":[5,3,2]}}');
INSERT INTO "replays" VALUES(13,3,'cell','All Seat 1','[0,0,3]',1588220000000,0.0,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,'{"number":3,"round":1,"players":[3,0,0],"seed":7734677202108703,"player_seeds":[3546006634,3511038726,30801198],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,4],[1,0],[2,3],[0,0],[1,4],[2,0],[0,0],[1,0],[2,1]],"outcome":{"ranks":[[2],[1],[0]],"scores":[3,4,5]}}');
INSERT INTO "replays" VALUES(14,3,'cell','All Seat 2','[0,1,3]',1588220000000,0.5,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,'{"number":1,"round":1,"players":[1,3,0],"seed":2127520288356700,"player_seeds":[2055725738,3939680638,3803440709],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,1],[1,4],[2,2],[0,1],[1,0],[2,2],[0,1],[1,0],[2,0]],"outcome":{"ranks":[[0],[1],[2]],"scores":[5,3,2]}}');
INSERT INTO "replays" VALUES(15,4,'cell','All Seat 2','[0,0,4]',1588220000000,0.0,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,'{"number":1,"round":1,"players":[0,4,0],"seed":6605471525827047,"player_seeds":[314895905,3889270022,3514599601],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,2],[1,0],[2,1],[0,0],[1,0],[2,0],[0,1],[1,0],[2,3]],"outcome":{"ranks":[[0],[2],[1]],"scores":[6,0,4]}}');
INSERT INTO "replays" VALUES(16,4,'cell','All Seat 3','[1,3,4]',1588220000000,0.0,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,'{"number":1,"round":1,"players":[1,3,4],"seed":3627793946961569,"player_seeds":[1188291257,2090555246,3301915645],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,1],[1,4],[2,0],[0,1],[1,0],[2,0],[0,1],[1,0],[2,0]],"outcome":{"ranks":[[0],[1],[2]],"scores":[9,5,0]}}');
INSERT INTO "replays" VALUES(17,4,'cell','All Seat 1','[0,0,4]',1588220000000,0.0,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,'{"number":2,"round":1,"players":[4,0,0],"seed":5588169644704383,"player_seeds":[1693461294,3431958112,2873660293],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,0],[1,4],[2,0],[0,0],[1,0],[2,4],[0,0],[1,0],[2,0]],"outcome":{"ranks":[[2],[1],[0]],"scores":[0,1,3]}}');
INSERT INTO "replays" VALUES(18,1,'practice','','[0,0,1]',1588220000000,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}','practice output
practice output
practice output','{"number":1,"round":1,"players":[0,1,0],"seed":6252773990550993,"player_seeds":[2138996857,4027280956,653949077],"options":{"rounds":3,"coins":7,"table_size":3},"moves":[[0,2],[1,1],[2,2],[0,2],[1,1],[2,2],[0,3],[1,1],[2,2]],"outcome":{"ranks":[[0],[1,2]],"scores":[6,0,0]}}');
CREATE TABLE roster (
    team TEXT PRIMARY KEY,
    token_hash TEXT NOT NULL UNIQUE
) STRICT;
INSERT INTO "roster" VALUES('=absent','bd13d761c767870c390334a875be2e147febb6868078223c8e44b3c2088d5888');
INSERT INTO "roster" VALUES('2','5131c3280bb1779af4b745579a8845afd144488d2a8878f7fa8102de46f6e146');
INSERT INTO "roster" VALUES('Owls','597a6addc88cab9fe9d544bc1c1658900fdc97d44df09c85dfd4b17f713c218a');
INSERT INTO "roster" VALUES('Zoë','8e367d2d279dcacb569100d1266c4468b9f8e696fc63738a43d3ca27a9b281e5');
CREATE UNIQUE INDEX current_players ON players (team, name) WHERE deleted IS NULL;
CREATE INDEX replays_by_topic ON replays (player, purpose, topic);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('replays',18);
COMMIT;
