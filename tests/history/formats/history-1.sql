-- What format 1 wrote. Never change this file.
PRAGMA journal_mode = WAL;
PRAGMA application_id = 1634289769;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE exchanges (
            id INTEGER PRIMARY KEY, time REAL NOT NULL, undone INTEGER NOT NULL DEFAULT 0,
            request TEXT, folder TEXT, shell TEXT, decision TEXT, origin TEXT,
            stands_alone INTEGER, has_secret INTEGER, status INTEGER,
            command TEXT, proposed TEXT, description TEXT, risk TEXT, reasons TEXT,
            backend TEXT, model TEXT, input_tokens INTEGER, output_tokens INTEGER, cost_usd REAL,
            model_seconds REAL, run_seconds REAL, reply TEXT, output TEXT
        );
INSERT INTO "exchanges" VALUES(1,1800000000.0,0,'find café','/p','bash','approved','edit',1,0,0,'rg café','grep café','','','[]','','',120,30,0.5,0.0,0.0,'','');
CREATE TABLE searchable (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
INSERT INTO "searchable" VALUES(1,'find café
rg café
grep café
');
CREATE TABLE taken_in (name TEXT);
CREATE INDEX repeats ON exchanges (request, folder, shell)
            WHERE command != '' AND decision != 'shown';
CREATE INDEX edits ON exchanges (shell, id, request, command)
            WHERE origin = 'edit' AND status = 0 AND has_secret = 0 AND undone = 0;
COMMIT;
