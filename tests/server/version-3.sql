-- A version 3 database, of tests/games/bids for three. Every later release must open it, so never
-- change this file. The tokens are first-token, second-token, third-token, fourth-token and staff-token.
PRAGMA application_id = 2017551469;
PRAGMA user_version = 3;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE contest (
    seed INTEGER NOT NULL, -- secret
    plan TEXT NOT NULL, -- the configuration as JSON, as a record holds it; it has any private variants
    deadline INTEGER,
    deadline_text TEXT,
    entry TEXT, -- for uploads from now on, as is the build command
    build TEXT
, rules TEXT, deadline_flag TEXT) STRICT;
INSERT INTO contest VALUES(-1116326350158384741,'{"game":"./bids/game.py","description":{"name":"bids","seats":[2,3],"options":{"rounds":3,"coins":5},"variants":[{"coins":4}],"public_variants":[{"coins":4},{"coins":7}],"informing":[],"knockout":{"ranks":1,"opening":["start",[true]],"closing":"end"},"harnesses":["winner"],"lists_moves":true,"draws":true,"ejects":true},"format":"league","rounds":1,"seed":0,"options":{"rounds":3,"coins":5,"table_size":3},"limits":{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024},"players":[{"name":"random","strategy":"random"}]}',4081273200000,'2099-05-01 09:00+10:00',NULL,NULL,'dbfe0482bd0105bfa52469a9d5d45d21a8f628d9b6b716b7ec5721e917b88b3e','2099-05-01 09:00+10:00');
CREATE TABLE roster (
    team TEXT PRIMARY KEY,
    token_hash TEXT NOT NULL UNIQUE
, is_staff INTEGER NOT NULL DEFAULT 0, file_hash TEXT) STRICT;
INSERT INTO roster VALUES('Hares','26f5c01ceee963779c95f0fab7cc69effe8638f14d2addbaa39f9045fc2bb690',0,'26f5c01ceee963779c95f0fab7cc69effe8638f14d2addbaa39f9045fc2bb690');
INSERT INTO roster VALUES('Owls','b99c7b4427b05855d4814882344fadb05767c5b079bb19ab889151b020cd7d4c',0,'b99c7b4427b05855d4814882344fadb05767c5b079bb19ab889151b020cd7d4c');
INSERT INTO roster VALUES('Foxes','1a4a1fa47af5462935a321d0f745698553037cadbc6196c0162196400ed2a5a0',0,'1a4a1fa47af5462935a321d0f745698553037cadbc6196c0162196400ed2a5a0');
INSERT INTO roster VALUES('2','7449da196b726a55dd5afae5ad967f8e5f735941bce90a74ad8ace5fba72e43e',0,'7449da196b726a55dd5afae5ad967f8e5f735941bce90a74ad8ace5fba72e43e');
INSERT INTO roster VALUES('staff','f375fdc1c900df4cc4c5a545bb081c39c3c6134fe3aebb391f7f61e95d6c7e57',1,'f375fdc1c900df4cc4c5a545bb081c39c3c6134fe3aebb391f7f61e95d6c7e57');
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
, departure TEXT, reason TEXT) STRICT;
INSERT INTO players VALUES(0,NULL,'random',1798681103209,NULL,NULL,NULL,NULL,X'65336230633434323938666331633134396166626634633839393666623932343237616534316534363439623933346361343935393931623738353262383535',NULL,NULL);
INSERT INTO players VALUES(1,'Owls','low',1798681104935,1798681105001,NULL,NULL,'p.py',X'636c61737320506c617965723a0a202020206465662074616b655f7475726e2873656c662c20766965772c206c6567616c293a0a20202020202020207072696e7428226d79206f757470757422290a202020202020202072657475726e206c6567616c5b305d0a','replaced',NULL);
INSERT INTO players VALUES(2,'Owls','low',1798681105001,NULL,NULL,NULL,'p.py',X'636c61737320506c617965723a0a202020206465662074616b655f7475726e2873656c662c20766965772c206c6567616c293a0a20202020202020207072696e7428226d79206f757470757422290a202020202020202072657475726e206c6567616c5b6c656e286c6567616c29202f2f20325d0a',NULL,NULL);
INSERT INTO players VALUES(3,'2','high',1798681105086,NULL,NULL,NULL,'p.py',X'636c61737320506c617965723a0a202020206465662074616b655f7475726e2873656c662c20766965772c206c6567616c293a0a20202020202020207072696e7428226d79206f757470757422290a202020202020202072657475726e206c6567616c5b2d315d0a',NULL,NULL);
INSERT INTO players VALUES(4,'Foxes','zero',1798681105165,NULL,NULL,NULL,'p.py',X'636c61737320506c617965723a0a202020206465662074616b655f7475726e2873656c662c20766965772c206c6567616c293a0a20202020202020207072696e7428226d79206f757470757422290a202020202020202072657475726e20300a',NULL,NULL);
INSERT INTO players VALUES(5,'Hares','rude',1798681105262,1798681105426,NULL,NULL,'p.py',X'636c61737320506c617965723a0a202020206465662074616b655f7475726e2873656c662c20766965772c206c6567616c293a0a20202020202020207072696e7428226d79206f757470757422290a202020202020202072657475726e20300a','removed','an offensive name');
CREATE TABLE endings (
    id INTEGER PRIMARY KEY, -- from 1
    variant INTEGER NOT NULL, -- from 0
    outcome TEXT NOT NULL -- JSON, as a record holds it
) STRICT;
INSERT INTO endings VALUES(1,0,'{"ranks":[[0],[1,2]],"scores":[2,0,0]}');
INSERT INTO endings VALUES(2,0,'{"ranks":[[2],[1],[0]],"scores":[0,3,6]}');
INSERT INTO endings VALUES(3,0,'{"ranks":[[0,1,2]],"scores":[0,0,0]}');
INSERT INTO endings VALUES(4,0,'{"ranks":[[0],[2],[1]],"scores":[9,0,6]}');
INSERT INTO endings VALUES(5,0,'{"ranks":[[2],[0,1]],"scores":[0,0,1]}');
INSERT INTO endings VALUES(6,0,'{"ranks":[[0,1],[2]],"scores":[5,5,0]}');
INSERT INTO endings VALUES(7,0,'{"ranks":[[2],[1],[0]],"scores":[0,2,6]}');
INSERT INTO endings VALUES(8,0,'{"ranks":[[0],[1],[2]],"scores":[12,1,0]}');
INSERT INTO endings VALUES(9,0,'{"ranks":[[2],[1],[0]],"scores":[0,4,8]}');
INSERT INTO endings VALUES(10,0,'{"ranks":[[0],[1,2]],"scores":[11,0,0]}');
INSERT INTO endings VALUES(11,0,'{"ranks":[[2],[0,1]],"scores":[2,2,5]}');
INSERT INTO endings VALUES(12,0,'{"ranks":[[0],[2],[1]],"scores":[6,0,5]}');
INSERT INTO endings VALUES(13,0,'{"ranks":[[0],[2],[1]],"scores":[9,0,4]}');
INSERT INTO endings VALUES(14,0,'{"ranks":[[1],[0,2]],"scores":[0,8,0]}');
INSERT INTO endings VALUES(15,0,'{"ranks":[[2],[0],[1]],"scores":[1,0,4]}');
INSERT INTO endings VALUES(16,0,'{"ranks":[[1],[0],[2]],"scores":[6,9,0]}');
INSERT INTO endings VALUES(17,0,'{"ranks":[[1],[0],[2]],"scores":[4,5,3]}');
INSERT INTO endings VALUES(18,0,'{"ranks":[[1],[0,2]],"scores":[6,10,6]}');
INSERT INTO endings VALUES(19,0,'{"ranks":[[2],[1],[0]],"scores":[0,10,11]}');
INSERT INTO endings VALUES(20,0,'{"ranks":[[0,1],[2]],"scores":[6,6,0]}');
INSERT INTO endings VALUES(21,0,'{"ranks":[[1],[2],[0]],"scores":[0,10,6]}');
INSERT INTO endings VALUES(22,0,'{"ranks":[[2],[0],[1]],"scores":[3,0,4]}');
INSERT INTO endings VALUES(23,0,'{"ranks":[[0],[2],[1]],"scores":[6,0,1]}');
INSERT INTO endings VALUES(24,0,'{"ranks":[[1],[0],[2]],"scores":[4,8,0]}');
INSERT INTO endings VALUES(25,0,'{"ranks":[[2],[1],[0]],"scores":[0,1,3]}');
INSERT INTO endings VALUES(26,0,'{"ranks":[[1],[2],[0]],"scores":[0,11,6]}');
INSERT INTO endings VALUES(27,0,'{"ranks":[[1],[0,2]],"scores":[0,2,0]}');
INSERT INTO endings VALUES(28,0,'{"ranks":[[1],[2],[0]],"scores":[0,8,2]}');
INSERT INTO endings VALUES(29,0,'{"ranks":[[2],[1],[0]],"scores":[0,5,9]}');
INSERT INTO endings VALUES(30,0,'{"ranks":[[1],[0],[2]],"scores":[2,6,0]}');
INSERT INTO endings VALUES(31,0,'{"ranks":[[0],[1],[2]],"scores":[5,3,0]}');
INSERT INTO endings VALUES(32,0,'{"ranks":[[0],[1,2]],"scores":[4,0,0]}');
INSERT INTO endings VALUES(33,0,'{"ranks":[[0],[1],[2]],"scores":[7,3,0]}');
INSERT INTO endings VALUES(34,0,'{"ranks":[[2],[0],[1]],"scores":[1,0,7]}');
INSERT INTO endings VALUES(35,0,'{"ranks":[[2],[0],[1]],"scores":[5,0,9]}');
INSERT INTO endings VALUES(36,0,'{"ranks":[[1],[2],[0]],"scores":[0,8,4]}');
INSERT INTO endings VALUES(37,0,'{"ranks":[[2],[0],[1]],"scores":[4,0,5]}');
INSERT INTO endings VALUES(38,0,'{"ranks":[[1,2],[0]],"scores":[0,6,6]}');
INSERT INTO endings VALUES(39,0,'{"ranks":[[0],[1],[2]],"scores":[13,3,0]}');
INSERT INTO endings VALUES(40,0,'{"ranks":[[1],[2],[0]],"scores":[0,5,4]}');
CREATE TABLE games (
    older INTEGER NOT NULL,
    newer INTEGER NOT NULL,
    number INTEGER NOT NULL,
    others TEXT, -- the rest of a table of three or more, as a JSON list
    ending INTEGER NOT NULL,
    PRIMARY KEY (older, newer, number)
) STRICT, WITHOUT ROWID;
INSERT INTO games VALUES(0,1,0,'[0]',1);
INSERT INTO games VALUES(0,1,1,'[0]',2);
INSERT INTO games VALUES(0,1,2,'[0]',3);
INSERT INTO games VALUES(0,1,3,'[0]',4);
INSERT INTO games VALUES(0,1,4,'[0]',5);
INSERT INTO games VALUES(0,1,5,'[0]',6);
INSERT INTO games VALUES(0,2,0,'[0]',7);
INSERT INTO games VALUES(0,2,1,'[0]',8);
INSERT INTO games VALUES(0,2,2,'[0]',9);
INSERT INTO games VALUES(0,2,3,'[0]',2);
INSERT INTO games VALUES(0,2,4,'[0]',10);
INSERT INTO games VALUES(0,2,5,'[0]',11);
INSERT INTO games VALUES(0,3,0,'[0]',12);
INSERT INTO games VALUES(0,3,1,'[0]',14);
INSERT INTO games VALUES(0,3,2,'[0]',16);
INSERT INTO games VALUES(0,3,3,'[0]',17);
INSERT INTO games VALUES(0,3,4,'[0]',19);
INSERT INTO games VALUES(0,3,5,'[0]',21);
INSERT INTO games VALUES(0,4,0,'[0]',22);
INSERT INTO games VALUES(0,4,1,'[0]',25);
INSERT INTO games VALUES(0,4,2,'[0]',27);
INSERT INTO games VALUES(0,4,3,'[0]',34);
INSERT INTO games VALUES(0,4,4,'[0]',36);
INSERT INTO games VALUES(0,4,5,'[0]',3);
INSERT INTO games VALUES(0,5,0,'[0]',31);
INSERT INTO games VALUES(2,3,0,'[0]',13);
INSERT INTO games VALUES(2,3,1,'[0]',15);
INSERT INTO games VALUES(2,3,2,'[0]',18);
INSERT INTO games VALUES(2,3,3,'[0]',20);
INSERT INTO games VALUES(2,3,4,'[4]',38);
INSERT INTO games VALUES(2,3,5,'[4]',40);
INSERT INTO games VALUES(2,4,0,'[3]',23);
INSERT INTO games VALUES(2,4,1,'[3]',26);
INSERT INTO games VALUES(2,4,2,'[3]',30);
INSERT INTO games VALUES(2,4,3,'[3]',37);
INSERT INTO games VALUES(2,4,4,'[3]',36);
INSERT INTO games VALUES(2,4,5,'[3]',39);
INSERT INTO games VALUES(2,5,0,'[3]',33);
INSERT INTO games VALUES(3,4,0,'[2]',24);
INSERT INTO games VALUES(3,4,1,'[2]',28);
INSERT INTO games VALUES(3,4,2,'[2]',29);
INSERT INTO games VALUES(3,4,3,'[2]',35);
INSERT INTO games VALUES(3,4,4,'[2]',37);
INSERT INTO games VALUES(3,4,5,'[2]',6);
INSERT INTO games VALUES(3,5,0,'[4]',32);
CREATE TABLE extensions (
    team TEXT PRIMARY KEY,
    until INTEGER NOT NULL,
    until_text TEXT NOT NULL
) STRICT;
INSERT INTO extensions VALUES('Foxes',4083951600000,'2099-06-01 09:00:00 +10:00');
CREATE TABLE exclusions (
    team TEXT PRIMARY KEY,
    reason TEXT NOT NULL,
    has_left_roster INTEGER NOT NULL -- if so, it comes back when the roster has it again
) STRICT;
INSERT INTO exclusions VALUES('Hares','left the course',0);
CREATE TABLE holds (
    player INTEGER PRIMARY KEY,
    company TEXT NOT NULL, -- all who were held for that game, as a JSON list
    since INTEGER NOT NULL,
    cause TEXT NOT NULL, -- for its team
    error TEXT NOT NULL -- for staff
) STRICT;
CREATE TABLE game_errors (
    error TEXT PRIMARY KEY,
    players TEXT NOT NULL, -- who was playing when it last happened, in words
    latest INTEGER NOT NULL,
    times INTEGER NOT NULL
) STRICT;
CREATE TABLE acts (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    who TEXT NOT NULL,
    what TEXT NOT NULL
) STRICT;
INSERT INTO acts VALUES(1,1798681105426,'staff','removed "rude" of team Hares: an offensive name');
INSERT INTO acts VALUES(2,1798681105459,'staff','gave team Foxes until 2099-06-01 09:00:00 +10:00');
INSERT INTO acts VALUES(3,1798681105490,'staff','took team Hares out of the standings: left the course');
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
INSERT INTO attempts VALUES('bec6218794244efcf508bd3d2215dfd4','Owls',1,'low',1798681104935,'{"Ok":1}',NULL,1,'p.py',NULL);
INSERT INTO attempts VALUES('fdf3425fc9d554c1e33a746a275d6a4b','Owls',1,'low',1798681105001,'{"Ok":2}',NULL,1,'p.py',NULL);
INSERT INTO attempts VALUES('5738df2b45aa2688c2a66a725df40447','2',1,'high',1798681105086,'{"Ok":3}',NULL,1,'p.py',NULL);
INSERT INTO attempts VALUES('0734590a1be9d30929bbf6486ce4f608','Foxes',1,'zero',1798681105165,'{"Ok":4}',NULL,1,'p.py',NULL);
INSERT INTO attempts VALUES('03060b8be2b8e4d2c81b0bdf57352315','Hares',1,'rude',1798681105262,'{"Ok":5}',NULL,1,'p.py',NULL);
INSERT INTO attempts VALUES('b8f26930a15f2a345ee1ac58bf9c5cdb','Owls',0,'low',1798681105379,'{"Ok":43}',NULL,NULL,NULL,NULL);
CREATE TABLE sessions (
    digest TEXT PRIMARY KEY, -- of the cookie
    name TEXT NOT NULL,
    token_hash TEXT, -- the token that was used, if there was a roster
    began INTEGER NOT NULL
) STRICT;
CREATE TABLE other_games (
    rules TEXT NOT NULL,
    older INTEGER NOT NULL,
    newer INTEGER NOT NULL,
    number INTEGER NOT NULL,
    others TEXT,
    ending INTEGER NOT NULL
) STRICT;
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
INSERT INTO replays VALUES(9,2,'cell','All Seat 2','[0,0,2]',1798681105082,0.5,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,NULL,'{"number":1,"round":1,"players":[0,2,0],"seed":133553448760525,"player_seeds":[3932135605,1380472208,3186050272],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,1],[1,2],[2,3],[0,0],[1,1],[2,1],[0,0],[1,1],[2,0]],"outcome":{"ranks":[[2],[1],[0]],"scores":[0,2,6]}}','{"micros":[0,20,0,0,11,0,0,11,0],"output":{"1":"my output\n","4":"my output\n","7":"my output\n"}}');
INSERT INTO replays VALUES(10,0,'pair','won','[0,0,2]',1798681105082,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,2,'{"number":1,"round":1,"players":[0,2,0],"seed":133553448760525,"player_seeds":[3932135605,1380472208,3186050272],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,1],[1,2],[2,3],[0,0],[1,1],[2,1],[0,0],[1,1],[2,0]],"outcome":{"ranks":[[2],[1],[0]],"scores":[0,2,6]}}','{"micros":[0,20,0,0,11,0,0,11,0],"output":{"1":"my output\n","4":"my output\n","7":"my output\n"}}');
INSERT INTO replays VALUES(11,2,'cell','All Seat 1','[0,0,2]',1798681105093,1.0,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,NULL,'{"number":2,"round":1,"players":[2,0,0],"seed":6991678564507850,"player_seeds":[3340276885,991220578,388578334],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,2],[1,4],[2,3],[0,1],[1,0],[2,0],[0,1],[1,0],[2,0]],"outcome":{"ranks":[[0],[1],[2]],"scores":[12,1,0]}}','{"micros":[13,0,0,10,0,0,12,0,0],"output":{"0":"my output\n","3":"my output\n","6":"my output\n"}}');
INSERT INTO replays VALUES(12,0,'pair','lost','[0,0,2]',1798681105094,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,2,'{"number":2,"round":1,"players":[2,0,0],"seed":6991678564507850,"player_seeds":[3340276885,991220578,388578334],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,2],[1,4],[2,3],[0,1],[1,0],[2,0],[0,1],[1,0],[2,0]],"outcome":{"ranks":[[0],[1],[2]],"scores":[12,1,0]}}','{"micros":[13,0,0,10,0,0,12,0,0],"output":{"0":"my output\n","3":"my output\n","6":"my output\n"}}');
INSERT INTO replays VALUES(13,2,'cell','All Seat 3','[0,0,2]',1798681105104,1.0,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,NULL,'{"number":3,"round":1,"players":[0,0,2],"seed":6429734992402132,"player_seeds":[2874111536,2622500664,2146382461],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,1],[1,1],[2,2],[0,0],[1,2],[2,1],[0,0],[1,0],[2,1]],"outcome":{"ranks":[[2],[1],[0]],"scores":[0,4,8]}}','{"micros":[0,0,14,0,0,8,0,0,8],"output":{"2":"my output\n","5":"my output\n","8":"my output\n"}}');
INSERT INTO replays VALUES(14,0,'pair','lost','[0,0,2]',1798681105104,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,2,'{"number":3,"round":1,"players":[0,0,2],"seed":6429734992402132,"player_seeds":[2874111536,2622500664,2146382461],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,1],[1,1],[2,2],[0,0],[1,2],[2,1],[0,0],[1,0],[2,1]],"outcome":{"ranks":[[2],[1],[0]],"scores":[0,4,8]}}','{"micros":[0,0,14,0,0,8,0,0,8],"output":{"2":"my output\n","5":"my output\n","8":"my output\n"}}');
INSERT INTO replays VALUES(15,0,'pair','won','[0,0,2]',1798681105116,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,2,'{"number":4,"round":1,"players":[0,2,0],"seed":1536867077795110,"player_seeds":[901613426,327643919,1652494395],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,2],[1,2],[2,4],[0,1],[1,1],[2,0],[0,0],[1,1],[2,0]],"outcome":{"ranks":[[2],[1],[0]],"scores":[0,3,6]}}','{"micros":[0,16,0,0,11,0,0,10,0],"output":{"1":"my output\n","4":"my output\n","7":"my output\n"}}');
INSERT INTO replays VALUES(16,3,'cell','All Seat 3','[0,0,3]',1798681105161,0.5,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,NULL,'{"number":1,"round":1,"players":[0,0,3],"seed":5736974396024451,"player_seeds":[1328714531,1906598376,1641605387],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,1],[1,2],[2,4],[0,2],[1,1],[2,0],[0,0],[1,0],[2,0]],"outcome":{"ranks":[[0],[2],[1]],"scores":[6,0,5]}}','{"micros":[0,0,16,0,0,11,0,0,7],"output":{"2":"my output\n","5":"my output\n","8":"my output\n"}}');
INSERT INTO replays VALUES(17,0,'pair','won','[0,0,3]',1798681105161,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,3,'{"number":1,"round":1,"players":[0,0,3],"seed":5736974396024451,"player_seeds":[1328714531,1906598376,1641605387],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,1],[1,2],[2,4],[0,2],[1,1],[2,0],[0,0],[1,0],[2,0]],"outcome":{"ranks":[[0],[2],[1]],"scores":[6,0,5]}}','{"micros":[0,0,16,0,0,11,0,0,7],"output":{"2":"my output\n","5":"my output\n","8":"my output\n"}}');
INSERT INTO replays VALUES(18,2,'pair','won','[0,2,3]',1798681105164,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,3,'{"number":1,"round":1,"players":[2,0,3],"seed":4196142971901469,"player_seeds":[669364261,2638587318,1616726808],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,2],[1,0],[2,4],[0,1],[1,0],[2,0],[0,1],[1,0],[2,0]],"outcome":{"ranks":[[0],[2],[1]],"scores":[9,0,4]}}','{"micros":[21,0,13,17,0,10,15,0,9],"output":{"0":"my output\n","2":"my output\n","3":"my output\n","5":"my output\n","6":"my output\n","8":"my output\n"}}');
INSERT INTO replays VALUES(19,3,'cell','All Seat 1','[0,0,3]',1798681105183,0.25,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,NULL,'{"number":2,"round":1,"players":[3,0,0],"seed":683293191850384,"player_seeds":[1191616961,165916159,481277639],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,4],[1,1],[2,4],[0,0],[1,1],[2,0],[0,0],[1,1],[2,0]],"outcome":{"ranks":[[1],[0,2]],"scores":[0,8,0]}}','{"micros":[284,0,0,106,0,0,0,0,0],"output":{"0":"my output\n","3":"my output\n","6":"my output\n"}}');
INSERT INTO replays VALUES(20,0,'pair','won','[0,0,3]',1798681105183,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,3,'{"number":2,"round":1,"players":[3,0,0],"seed":683293191850384,"player_seeds":[1191616961,165916159,481277639],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,4],[1,1],[2,4],[0,0],[1,1],[2,0],[0,0],[1,1],[2,0]],"outcome":{"ranks":[[1],[0,2]],"scores":[0,8,0]}}','{"micros":[284,0,0,106,0,0,0,0,0],"output":{"0":"my output\n","3":"my output\n","6":"my output\n"}}');
INSERT INTO replays VALUES(21,2,'pair','won','[0,2,3]',1798681105192,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,3,'{"number":2,"round":1,"players":[3,0,2],"seed":3933890618568196,"player_seeds":[2776177837,1435003380,1700270665],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,4],[1,3],[2,2],[0,0],[1,0],[2,1],[0,0],[1,0],[2,1]],"outcome":{"ranks":[[2],[0],[1]],"scores":[1,0,4]}}','{"micros":[38,0,31,15,0,9,17,0,8],"output":{"0":"my output\n","2":"my output\n","3":"my output\n","5":"my output\n","6":"my output\n","8":"my output\n"}}');
INSERT INTO replays VALUES(22,0,'pair','won','[0,0,3]',1798681105200,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,3,'{"number":3,"round":1,"players":[3,0,0],"seed":880611183590085,"player_seeds":[3426431448,3138169061,458161680],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,4],[1,1],[2,3],[0,0],[1,1],[2,0],[0,0],[1,2],[2,1]],"outcome":{"ranks":[[1],[0],[2]],"scores":[6,9,0]}}','{"micros":[177,0,0,102,0,0,80,0,0],"output":{"0":"my output\n","3":"my output\n","6":"my output\n"}}');
INSERT INTO replays VALUES(23,3,'cell','All Seat 2','[0,0,3]',1798681105215,1.0,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,NULL,'{"number":4,"round":1,"players":[0,3,0],"seed":2438286270589254,"player_seeds":[606240610,3214675571,3744650903],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,0],[1,4],[2,0],[0,0],[1,0],[2,4],[0,3],[1,0],[2,0]],"outcome":{"ranks":[[1],[0],[2]],"scores":[4,5,3]}}','{"micros":[0,203,0,0,113,0,0,92,0],"output":{"1":"my output\n","4":"my output\n","7":"my output\n"}}');
INSERT INTO replays VALUES(24,0,'pair','lost','[0,0,3]',1798681105215,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,3,'{"number":4,"round":1,"players":[0,3,0],"seed":2438286270589254,"player_seeds":[606240610,3214675571,3744650903],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,0],[1,4],[2,0],[0,0],[1,0],[2,4],[0,3],[1,0],[2,0]],"outcome":{"ranks":[[1],[0],[2]],"scores":[4,5,3]}}','{"micros":[0,203,0,0,113,0,0,92,0],"output":{"1":"my output\n","4":"my output\n","7":"my output\n"}}');
INSERT INTO replays VALUES(25,2,'pair','won','[0,2,3]',1798681105220,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,3,'{"number":3,"round":1,"players":[3,2,0],"seed":2615025509095201,"player_seeds":[3717836271,3624680809,335704184],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,4],[1,2],[2,2],[0,0],[1,1],[2,2],[0,0],[1,1],[2,0]],"outcome":{"ranks":[[1],[0,2]],"scores":[6,10,6]}}','{"micros":[19,15,0,256,102,0,105,95,0],"output":{"0":"my output\n","1":"my output\n","3":"my output\n","4":"my output\n","6":"my output\n","7":"my output\n"}}');
INSERT INTO replays VALUES(26,3,'cell','All Seat 2','[0,0,3]',1798681105226,0.5,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,NULL,'{"number":5,"round":1,"players":[0,3,0],"seed":7352626354364852,"player_seeds":[2920518619,4053484880,1923577994],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,3],[1,4],[2,1],[0,0],[1,0],[2,1],[0,0],[1,0],[2,2]],"outcome":{"ranks":[[2],[1],[0]],"scores":[0,10,11]}}','{"micros":[0,200,0,0,78,0,0,61,0],"output":{"1":"my output\n","4":"my output\n","7":"my output\n"}}');
INSERT INTO replays VALUES(27,2,'cell','All Seat 1','[0,2,3]',1798681105244,0.75,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,NULL,'{"number":4,"round":1,"players":[2,3,0],"seed":8610211116715630,"player_seeds":[2028319893,3314232322,1991852478],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,2],[1,4],[2,3],[0,1],[1,0],[2,0],[0,1],[1,0],[2,1]],"outcome":{"ranks":[[0,1],[2]],"scores":[6,6,0]}}','{"micros":[32,484,0,18,109,0,15,9,0],"output":{"0":"my output\n","1":"…","3":"my output\n","4":"…","6":"my output\n","7":"…"}}');
INSERT INTO replays VALUES(28,2,'pair','drew','[0,2,3]',1798681105244,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,3,'{"number":4,"round":1,"players":[2,3,0],"seed":8610211116715630,"player_seeds":[2028319893,3314232322,1991852478],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,2],[1,4],[2,3],[0,1],[1,0],[2,0],[0,1],[1,0],[2,1]],"outcome":{"ranks":[[0,1],[2]],"scores":[6,6,0]}}','{"micros":[32,484,0,18,109,0,15,9,0],"output":{"0":"my output\n","1":"my output\n","3":"my output\n","4":"my output\n","6":"my output\n","7":"my output\n"}}');
INSERT INTO replays VALUES(29,4,'cell','All Seat 2','[0,0,4]',1798681105256,0.0,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,NULL,'{"number":1,"round":1,"players":[0,4,0],"seed":2076395547436388,"player_seeds":[3629293851,2116182149,2446318482],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,1],[1,0],[2,3],[0,1],[1,0],[2,0],[0,0],[1,0],[2,1]],"outcome":{"ranks":[[2],[0],[1]],"scores":[3,0,4]}}','{"micros":[0,23,0,0,16,0,0,11,0],"output":{"1":"my output\n","4":"my output\n","7":"my output\n"}}');
INSERT INTO replays VALUES(30,0,'pair','won','[0,0,4]',1798681105256,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,4,'{"number":1,"round":1,"players":[0,4,0],"seed":2076395547436388,"player_seeds":[3629293851,2116182149,2446318482],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,1],[1,0],[2,3],[0,1],[1,0],[2,0],[0,0],[1,0],[2,1]],"outcome":{"ranks":[[2],[0],[1]],"scores":[3,0,4]}}','{"micros":[0,23,0,0,16,0,0,11,0],"output":{"1":"my output\n","4":"my output\n","7":"my output\n"}}');
INSERT INTO replays VALUES(31,2,'pair','won','[2,3,4]',1798681105285,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,4,'{"number":1,"round":1,"players":[2,4,3],"seed":8864206597111972,"player_seeds":[2153566918,1161745388,4106436783],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,2],[1,0],[2,4],[0,1],[1,0],[2,0],[0,1],[1,0],[2,0]],"outcome":{"ranks":[[0],[2],[1]],"scores":[6,0,1]}}','{"micros":[274,15,132,9,7,78,8,63,5],"output":{"0":"my output\n","1":"my output\n","2":"…","3":"my output\n","4":"my output\n","5":"…","6":"my output\n","7":"my output\n","8":"…"}}');
INSERT INTO replays VALUES(32,4,'cell','All Seat 3','[2,3,4]',1798681105290,0.0,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,NULL,'{"number":1,"round":1,"players":[3,2,4],"seed":1120672637092910,"player_seeds":[895987771,3654037009,631635606],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,4],[1,2],[2,0],[0,0],[1,1],[2,0],[0,0],[1,1],[2,0]],"outcome":{"ranks":[[1],[0],[2]],"scores":[4,8,0]}}','{"micros":[238,198,12,21,12,10,59,9,7],"output":{"0":"…","1":"…","2":"my output\n","3":"…","4":"…","5":"my output\n","6":"…","7":"…","8":"my output\n"}}');
INSERT INTO replays VALUES(33,3,'pair','won','[2,3,4]',1798681105290,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,4,'{"number":1,"round":1,"players":[3,2,4],"seed":1120672637092910,"player_seeds":[895987771,3654037009,631635606],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,4],[1,2],[2,0],[0,0],[1,1],[2,0],[0,0],[1,1],[2,0]],"outcome":{"ranks":[[1],[0],[2]],"scores":[4,8,0]}}','{"micros":[238,198,12,21,12,10,59,9,7],"output":{"0":"my output\n","1":"…","2":"my output\n","3":"my output\n","4":"…","5":"my output\n","6":"my output\n","7":"…","8":"my output\n"}}');
INSERT INTO replays VALUES(34,4,'cell','All Seat 1','[0,0,4]',1798681105295,0.0,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,NULL,'{"number":2,"round":1,"players":[4,0,0],"seed":2225884386908234,"player_seeds":[3622385840,657281026,1780473959],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,0],[1,4],[2,1],[0,0],[1,0],[2,1],[0,0],[1,0],[2,2]],"outcome":{"ranks":[[2],[1],[0]],"scores":[0,1,3]}}','{"micros":[235,0,0,11,0,0,7,0,0],"output":{"0":"my output\n","3":"my output\n","6":"my output\n"}}');
INSERT INTO replays VALUES(35,0,'pair','won','[0,0,4]',1798681105295,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,4,'{"number":2,"round":1,"players":[4,0,0],"seed":2225884386908234,"player_seeds":[3622385840,657281026,1780473959],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,0],[1,4],[2,1],[0,0],[1,0],[2,1],[0,0],[1,0],[2,2]],"outcome":{"ranks":[[2],[1],[0]],"scores":[0,1,3]}}','{"micros":[235,0,0,11,0,0,7,0,0],"output":{"0":"my output\n","3":"my output\n","6":"my output\n"}}');
INSERT INTO replays VALUES(36,2,'pair','won','[2,3,4]',1798681105316,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,4,'{"number":2,"round":1,"players":[4,2,3],"seed":1378655541442972,"player_seeds":[4240692378,2779039848,4177454340],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,0],[1,2],[2,4],[0,0],[1,1],[2,0],[0,0],[1,1],[2,0]],"outcome":{"ranks":[[1],[2],[0]],"scores":[0,11,6]}}','{"micros":[252,184,9,11,8,6,8,6,79],"output":{"0":"my output\n","1":"my output\n","2":"…","3":"my output\n","4":"my output\n","5":"…","6":"my output\n","7":"my output\n","8":"…"}}');
INSERT INTO replays VALUES(37,0,'pair','won','[0,0,4]',1798681105329,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,4,'{"number":3,"round":1,"players":[0,0,4],"seed":3982731609903083,"player_seeds":[1630945220,744133275,2732113953],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,0],[1,1],[2,0],[0,2],[1,2],[2,0],[0,0],[1,0],[2,0]],"outcome":{"ranks":[[1],[0,2]],"scores":[0,2,0]}}','{"micros":[0,0,198,0,0,116,0,0,93],"output":{"2":"my output\n","5":"my output\n","8":"my output\n"}}');
INSERT INTO replays VALUES(38,3,'pair','won','[2,3,4]',1798681105336,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,4,'{"number":2,"round":1,"players":[4,2,3],"seed":4405703938366503,"player_seeds":[128360624,86347798,3270405729],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,0],[1,2],[2,4],[0,0],[1,1],[2,0],[0,0],[1,1],[2,0]],"outcome":{"ranks":[[1],[2],[0]],"scores":[0,8,2]}}','{"micros":[17,11,140,17,9,96,12,8,57],"output":{"0":"my output\n","1":"…","2":"my output\n","3":"my output\n","4":"…","5":"my output\n","6":"my output\n","7":"…","8":"my output\n"}}');
INSERT INTO replays VALUES(39,3,'pair','won','[2,3,4]',1798681105366,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,4,'{"number":3,"round":1,"players":[4,3,2],"seed":3350765593406288,"player_seeds":[527478108,4067381970,460105279],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,0],[1,4],[2,2],[0,0],[1,0],[2,1],[0,0],[1,0],[2,1]],"outcome":{"ranks":[[2],[1],[0]],"scores":[0,5,9]}}','{"micros":[22,199,13,11,101,14,12,10,89],"output":{"0":"my output\n","1":"my output\n","2":"…","3":"my output\n","4":"my output\n","5":"…","6":"my output\n","7":"my output\n","8":"…"}}');
INSERT INTO replays VALUES(40,2,'pair','won','[2,3,4]',1798681105373,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,4,'{"number":3,"round":1,"players":[3,2,4],"seed":2187065856577351,"player_seeds":[335132717,623280543,1027862934],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,4],[1,2],[2,0],[0,0],[1,1],[2,0],[0,0],[1,1],[2,0]],"outcome":{"ranks":[[1],[0],[2]],"scores":[2,6,0]}}','{"micros":[21,11,8,12,8,6,10,7,7],"output":{"0":"…","1":"my output\n","2":"my output\n","3":"…","4":"my output\n","5":"my output\n","6":"…","7":"my output\n","8":"my output\n"}}');
INSERT INTO replays VALUES(43,2,'practice','','[0,0,2]',1798681105401,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',replace('my output\nmy output\nmy output\n','\n',char(10)),NULL,'{"number":1,"round":1,"players":[0,2,0],"seed":2270449372337978,"player_seeds":[3390326073,3683645445,3856256590],"options":{"rounds":3,"coins":7,"table_size":3},"moves":[[0,2],[1,4],[2,7],[0,4],[1,2],[2,0],[0,1],[1,1],[2,0]],"outcome":{"ranks":[[2],[0],[1]],"scores":[3,0,6]}}','{"micros":[0,183,0,0,109,0,0,117,0],"output":{"1":"my output\n","4":"my output\n","7":"my output\n"}}');
INSERT INTO replays VALUES(45,3,'pair','won','[3,4,5]',1798681105413,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,5,'{"number":1,"round":1,"players":[3,5,4],"seed":4701284643074353,"player_seeds":[930634476,869436873,186133766],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,4],[1,0],[2,0],[0,0],[1,0],[2,0],[0,0],[1,0],[2,0]],"outcome":{"ranks":[[0],[1,2]],"scores":[4,0,0]}}','{"micros":[14,11,161,11,10,94,10,8,77],"output":{"0":"my output\n","1":"my output\n","2":"…","3":"my output\n","4":"my output\n","5":"…","6":"my output\n","7":"my output\n","8":"…"}}');
INSERT INTO replays VALUES(46,2,'pair','won','[2,3,5]',1798681105416,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,5,'{"number":1,"round":1,"players":[2,3,5],"seed":169410052555918,"player_seeds":[1777940190,629514935,1255029088],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,2],[1,4],[2,0],[0,1],[1,0],[2,0],[0,1],[1,0],[2,0]],"outcome":{"ranks":[[0],[1],[2]],"scores":[7,3,0]}}','{"micros":[242,223,175,152,110,88,13,83,6],"output":{"0":"my output\n","1":"…","2":"my output\n","3":"my output\n","4":"…","5":"my output\n","6":"my output\n","7":"…","8":"my output\n"}}');
INSERT INTO replays VALUES(47,0,'pair','won','[0,0,4]',1798681105452,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,4,'{"number":4,"round":1,"players":[0,4,0],"seed":6737333662782001,"player_seeds":[1393533244,3404100668,836850933],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,3],[1,0],[2,1],[0,0],[1,0],[2,1],[0,1],[1,0],[2,2]],"outcome":{"ranks":[[2],[0],[1]],"scores":[1,0,7]}}','{"micros":[0,17,0,0,11,0,0,10,0],"output":{"1":"my output\n","4":"my output\n","7":"my output\n"}}');
INSERT INTO replays VALUES(48,3,'pair','won','[2,3,4]',1798681105482,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,4,'{"number":4,"round":1,"players":[3,4,2],"seed":980525564521559,"player_seeds":[2876339476,484121942,2623639994],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,4],[1,0],[2,2],[0,0],[1,0],[2,1],[0,0],[1,0],[2,1]],"outcome":{"ranks":[[2],[0],[1]],"scores":[5,0,9]}}','{"micros":[23,10,135,10,8,9,10,8,7],"output":{"0":"my output\n","1":"my output\n","2":"…","3":"my output\n","4":"my output\n","5":"…","6":"my output\n","7":"my output\n","8":"…"}}');
INSERT INTO replays VALUES(49,2,'pair','won','[2,3,4]',1798681105500,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,4,'{"number":4,"round":1,"players":[3,4,2],"seed":7291049063890678,"player_seeds":[2782549213,2782841399,924858671],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,4],[1,0],[2,2],[0,0],[1,0],[2,1],[0,0],[1,0],[2,1]],"outcome":{"ranks":[[2],[0],[1]],"scores":[4,0,5]}}','{"micros":[28,21,289,14,8,7,11,9,9],"output":{"0":"…","1":"my output\n","2":"my output\n","3":"…","4":"my output\n","5":"my output\n","6":"…","7":"my output\n","8":"my output\n"}}');
INSERT INTO replays VALUES(50,2,'cell','All Seat 1','[2,3,4]',1798681105525,0.5,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,NULL,'{"number":5,"round":1,"players":[2,4,3],"seed":3862374205841165,"player_seeds":[3228090096,2880012696,3187363442],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,2],[1,0],[2,4],[0,1],[1,0],[2,0],[0,1],[1,0],[2,0]],"outcome":{"ranks":[[2],[0],[1]],"scores":[4,0,5]}}','{"micros":[20,198,150,113,91,76,8,6,71],"output":{"0":"my output\n","1":"…","2":"…","3":"my output\n","4":"…","5":"…","6":"my output\n","7":"…","8":"…"}}');
INSERT INTO replays VALUES(51,2,'cell','All Seat 3','[2,3,4]',1798681105527,0.5,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,NULL,'{"number":5,"round":1,"players":[4,3,2],"seed":8674202707052006,"player_seeds":[3858542990,1025963584,837303452],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,0],[1,4],[2,2],[0,0],[1,0],[2,1],[0,0],[1,0],[2,1]],"outcome":{"ranks":[[1],[2],[0]],"scores":[0,8,4]}}','{"micros":[19,9,148,14,10,9,17,12,7],"output":{"0":"…","1":"…","2":"my output\n","3":"…","4":"…","5":"my output\n","6":"…","7":"…","8":"my output\n"}}');
INSERT INTO replays VALUES(52,0,'pair','drew','[0,0,4]',1798681105537,NULL,NULL,0,'{"call_seconds":3.0,"load_seconds":20.0,"memory_mb":1024}',NULL,4,'{"number":6,"round":1,"players":[0,0,4],"seed":1958167109354652,"player_seeds":[2492999277,1283957886,181156080],"options":{"rounds":3,"coins":4,"table_size":3},"moves":[[0,4],[1,4],[2,0],[0,0],[1,0],[2,0],[0,0],[1,0],[2,0]],"outcome":{"ranks":[[0,1,2]],"scores":[0,0,0]}}','{"micros":[0,0,16,0,0,15,0,0,11],"output":{"2":"my output\n","5":"my output\n","8":"my output\n"}}');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('replays',52);
CREATE UNIQUE INDEX current_players ON players (team, name) WHERE deleted IS NULL;
CREATE INDEX attempts_by_team ON attempts (team, began);
CREATE INDEX replays_by_topic ON replays (player, purpose, topic);
CREATE INDEX replays_by_rival ON replays (rival, player, topic) WHERE rival NOTNULL;
COMMIT;
