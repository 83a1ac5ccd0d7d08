-- A database of version 1, which every later build must open. Never change this file.
PRAGMA application_id = 1414812227;
PRAGMA user_version = 1;
PRAGMA foreign_keys = OFF;
BEGIN TRANSACTION;
CREATE TABLE about (game TEXT NOT NULL) STRICT;
INSERT INTO "about" VALUES('othello');
CREATE TABLE games ( id INTEGER PRIMARY KEY, identity BLOB NOT NULL UNIQUE, rules TEXT NOT NULL, setup TEXT NOT NULL, seed INTEGER NOT NULL, first_player INTEGER NOT NULL REFERENCES players, second_player INTEGER NOT NULL REFERENCES players, first_limit TEXT NOT NULL, second_limit TEXT NOT NULL, result TEXT NOT NULL, score REAL, reason TEXT NOT NULL, detail TEXT, position TEXT, first_cpu REAL NOT NULL, second_cpu REAL NOT NULL, course INTEGER NOT NULL, ended INTEGER NOT NULL DEFAULT (unixepoch()), moves TEXT NOT NULL, seats TEXT NOT NULL, microseconds TEXT NOT NULL
) STRICT;
INSERT INTO "games" VALUES(1,X'5369F946C382BCFDDF8FD64A6DD1AF7D','standard','f5d6',5984931572962950,1,2,'time=100ms','time=100ms','second',-32.0,'finished',NULL,NULL,2.7211e-05,5.1867e-05,4228403479438329945,1798198274,'["c6","b6","c4","d3","b7","g6","f4","g3","h7","b4","c2","d2","a4","b5","d1","e2","e6","f7","h2","b2","b1","g4","h4","b3","a6","b8","g8","f3","f2","f1","a2","c5","e3","h3","e1","c1","g1","c7","c3","a3","f6","g5","d7","h6","h5","h8","c8","a5","e7","d8","a7","a8","f8","e8","g7","a1","g2","h1"]','0101010101010101010101010101010101010101010101010101010101','[13,7,0,1,0,5,0,2,0,2,0,1,0,1,0,1,0,1,0,2,0,1,0,1,0,1,0,0,0,1,0,1,0,3,0,2,0,1,0,1,0,1,0,1,0,1,0,1,0,0,0,0,0,0,0,0,0,0]');
INSERT INTO "games" VALUES(2,X'DDA6B6322EA942BF95143D9381503CD6','standard','f5d6',5984931572962950,2,1,'time=100ms','time=100ms','first',6.0,'finished',NULL,NULL,3.4093e-05,1.45e-05,875339054312581082,1798198274,'["c6","f4","f3","g4","h3","b7","a8","e3","c4","g5","h5","b4","a4","g3","g2","d3","c7","h4","d2","h1","e2","g6","h7","b8","g1","d1","c5","c3","b5","f6","f7","a5","d7","d8","b3","h2","e7","a3","f2","b6","a7","e1","f1","c8","c1","c2","a6","f8","e6","b1","a2","g7","e8","h6","g8","h8","b2","a1"]','0101010101010101010101010101010101010101010101010101010101','[0,0,0,0,0,0,0,0,0,0,1,0,1,0,3,0,1,0,1,0,0,0,1,0,1,0,1,0,1,0,1,0,1,2,1,0,1,0,1,0,1,0,1,0,1,0,0,0,0,0,0,0,0,0,0,0,0,0]');
CREATE TABLE logs ( game INTEGER NOT NULL REFERENCES games, side INTEGER NOT NULL, stderr TEXT NOT NULL, stdout TEXT NOT NULL, PRIMARY KEY (game, side)
) STRICT;
CREATE TABLE notes ( game INTEGER NOT NULL REFERENCES games, move INTEGER NOT NULL, notes TEXT NOT NULL, PRIMARY KEY (game, move)
) STRICT, WITHOUT ROWID;
CREATE TABLE players ( id INTEGER PRIMARY KEY, identity BLOB NOT NULL UNIQUE, spec TEXT NOT NULL
) STRICT;
INSERT INTO "players" VALUES(1,X'E7F8E1733DA7BBF13EAFD984015CFEBB','greedy');
INSERT INTO "players" VALUES(2,X'5F86B975386562A12613660180478E6E','net-flips');
COMMIT;
