CREATE TABLE calls (key TEXT PRIMARY KEY, at TEXT NOT NULL, user TEXT, ok INTEGER, result TEXT);
INSERT INTO calls VALUES ('finished', '2025-02-10T09:00:00.000+00:00', 'ann', 1, 'A-1');
INSERT INTO calls VALUES ('interrupted', '2025-02-10T09:01:00.000+00:00', 'ann', NULL, NULL);
PRAGMA user_version = 1;
