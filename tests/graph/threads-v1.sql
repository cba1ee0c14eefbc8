BEGIN TRANSACTION;
CREATE TABLE ttgraph_messages (
        owner TEXT NOT NULL, thread TEXT NOT NULL, position INTEGER NOT NULL,
        role TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (owner, thread, position));
INSERT INTO "ttgraph_messages" VALUES('ana','kept',0,'user','revenue by region in 2024');
INSERT INTO "ttgraph_messages" VALUES('ana','kept',1,'assistant','| Region | Revenue |
| --- | ---: |
| West | 10 |
| East | 5 |

Sum of revenue, by region, with sale date 2024-01-01 to 2024-12-31');
CREATE TABLE ttgraph_threads (
        owner TEXT NOT NULL, thread TEXT NOT NULL, length INTEGER NOT NULL,
        carried TEXT NOT NULL, updated_at TEXT NOT NULL, PRIMARY KEY (owner, thread));
INSERT INTO "ttgraph_threads" VALUES('ana','kept',2,'{"version": 1, "turn": 3, "conversation": "kept", "intents": ["question"], "topics": [{"text": "revenue by region in 2024", "plan": {"measures": [{"aggregate": "metric", "of": {"defined": "revenue"}}], "groups": [{"table": "sales", "column": "region"}], "period": {"start": "2024-01-01", "end": "2025-01-01", "grain": "year"}}, "head": [["West", 10.0], ["East", 5.0]], "complete": true, "answered": true}], "last_result": "Sum of revenue, by region, with sale date 2024-01-01 to 2024-12-31\nSQL: SELECT\n  \"sales\".\"region\" AS \"Region\",\n  SUM(\"sales\".\"amount\") AS \"Revenue\"\nFROM \"sales\"\nWHERE\n  \"sales\".\"sale_date\" >= ''2024-01-01'' AND \"sales\".\"sale_date\" < ''2025-01-01''\nGROUP BY\n  \"sales\".\"region\"\nORDER BY\n  SUM(\"sales\".\"amount\") DESC,\n  \"sales\".\"region\" NULLS LAST", "report": "", "pending": null, "status": "answered", "intent": "question", "state": "new_conversation", "trace_id": "83c2c52b11db4d80a54369cd13554ff0", "files": [], "sql": "SELECT\n  \"sales\".\"region\" AS \"Region\",\n  SUM(\"sales\".\"amount\") AS \"Revenue\"\nFROM \"sales\"\nWHERE\n  \"sales\".\"sale_date\" >= ''2024-01-01'' AND \"sales\".\"sale_date\" < ''2025-01-01''\nGROUP BY\n  \"sales\".\"region\"\nORDER BY\n  SUM(\"sales\".\"amount\") DESC,\n  \"sales\".\"region\" NULLS LAST", "source": "planner"}','2026-12-25T07:58:50+00:00');
COMMIT;
PRAGMA user_version = 1;
