BEGIN TRANSACTION;
CREATE TABLE changes (
        revision INTEGER PRIMARY KEY AUTOINCREMENT, user TEXT NOT NULL, removed INTEGER
    );
INSERT INTO "changes" VALUES(1,'default',NULL);
INSERT INTO "changes" VALUES(2,'default',NULL);
INSERT INTO "changes" VALUES(3,'default',NULL);
INSERT INTO "changes" VALUES(4,'default',NULL);
CREATE TABLE properties (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "properties" VALUES('embedder','{"name": "Xenova/all-MiniLM-L6-v2", "probe": null}');
INSERT INTO "properties" VALUES('epoch','"2c2533661943"');
CREATE TABLE records (
        revision INTEGER PRIMARY KEY, position INTEGER NOT NULL, user TEXT NOT NULL,
        id TEXT NOT NULL, kind TEXT NOT NULL, at REAL NOT NULL, has_claims INTEGER NOT NULL,
        body TEXT NOT NULL, UNIQUE (user, id)
    );
INSERT INTO "records" VALUES(1,1,'default','old','note',1704445200.0,1,'{"id": "old", "text": "I live in Porto", "at": "2024-01-05T09:00:00+00:00", "kind": "note", "entities": ["Porto"], "claims": [["home", "Porto", "user", null]]}');
INSERT INTO "records" VALUES(2,2,'default','new','note',1717225200.0,1,'{"id": "new", "text": "I moved to Ghent", "at": "2024-06-01T09:00:00+02:00", "kind": "note", "metadata": {"project": "atlas"}, "entities": ["Ghent"], "claims": [["home", "Ghent", "user", null]]}');
INSERT INTO "records" VALUES(3,3,'default','turn','conversation',1717315200.0,1,'{"id": "turn", "text": "User: Track order 77\nAssistant: It was sent.", "at": "2024-06-02T10:00:00+02:00", "intent": "tool", "tools": ["track"], "message_digest": "88f43844151cfcbc", "claims": [["order_id", 77, "user", "track"]]}');
INSERT INTO "records" VALUES(4,4,'default','c3fd0cfa829d','fact',1.79818186141886305804e+09,1,'{"id": "c3fd0cfa829d", "text": "我们的财年从四月开始", "at": "2026-12-25T06:57:41.418863+00:00", "kind": "fact", "importance": 0.8, "claims": [["fiscal_year_start", 4, "fact", null]]}');
CREATE TABLE vectors (
        revision INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE, vector BLOB NOT NULL
    );
CREATE INDEX changes_of_user ON changes (user, revision);
CREATE INDEX records_of_user ON records (user, revision);
CREATE INDEX records_by_kind ON records (user, kind, at, position);
CREATE INDEX records_with_claims ON records (user, at, position) WHERE has_claims;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('changes',4);
COMMIT;
PRAGMA user_version = 1;
