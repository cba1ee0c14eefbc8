"""The queries that people approved, and the placeholders on which a model has failed."""

import json
import sqlite3
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from ttgraph.errors import StoreError
from ttgraph.plans import Binding
from ttgraph.queries.lock_entry import Entry, digest, sql_digest
from ttgraph.storage import open_store, writing

PeriodUse = Literal["needed", "absent", "any"]
"""Whether a query holds only in a run with a period, only in one without, or in both."""

FILE_NAME = "queries.sqlite"
KEPT_FAILURES = 5_000

_MIGRATIONS = (
    """
    CREATE TABLE approved (
        words TEXT NOT NULL, period TEXT NOT NULL, plan TEXT, entry TEXT NOT NULL,
        PRIMARY KEY (words, period)
    );
    CREATE INDEX approved_by_plan ON approved (plan);
    CREATE TABLE failures (task TEXT PRIMARY KEY, reason TEXT NOT NULL)
    """,
    # Users with other names for things each keep their own. Plans of version 1 have another form.
    """
    CREATE TABLE approved_2 (
        words TEXT NOT NULL, period TEXT NOT NULL, plan TEXT, entry TEXT NOT NULL,
        made_for TEXT NOT NULL, version INTEGER NOT NULL, PRIMARY KEY (words, period, made_for)
    );
    INSERT INTO approved_2 SELECT words, period, NULL, entry, '', 1 FROM approved ORDER BY rowid;
    DROP TABLE approved;
    ALTER TABLE approved_2 RENAME TO approved;
    CREATE INDEX approved_by_plan ON approved (plan);
    DELETE FROM failures
    """,
)


def plan_key(plan: Mapping[str, Any] | None, bindings: Mapping[str, Binding]) -> str | None:
    """The name by which a plan's approved query is found."""
    return digest(plan, sql_digest("", bindings)) if plan else None


class ApprovedQueries:
    """A store in the home folder. Its file is made at the first write."""

    def __init__(self, home: Path) -> None:
        self.path = Path(home) / FILE_NAME
        self._connection: sqlite3.Connection | None = None
        self._guard = threading.Lock()

    def add(self, words: str, period: PeriodUse, entry: Entry) -> None:
        """Keep `entry` as the answer to `words`, in place of any that it contradicts."""
        plan = plan_key(entry.plan, entry.parameters)
        made_for = digest(entry.made_for)
        row = (words, period, plan, json.dumps(entry.dump(), ensure_ascii=False), made_for)
        self._execute("INSERT OR REPLACE INTO approved VALUES (?, ?, ?, ?, ?, 2)", row)
        self._execute(
            "DELETE FROM approved WHERE words = ?1 AND made_for IN (?3, '')"
            " AND (period = ?2 OR 'any' IN (period, ?2)) AND (period, made_for) != (?2, ?3)",
            (words, period, made_for),
        )

    def remove(self, words: str, has_period: bool, plan: str | None, text: str) -> None:
        self._if_made(
            "DELETE FROM approved WHERE plan = ? OR period != ? AND (words = ?"
            " OR version = 1 AND json_extract(entry, '$.placeholder') = ?)",
            (plan, _ruled_out(has_period), words, text),
        )

    def of_version_1(self) -> list[Entry]:
        """The planner's queries among those that were approved before plans had this form."""
        return self._entries("version = 1 AND json_extract(entry, '$.source') = 'planner'", ())

    def by_words(self, words: str, has_period: bool) -> list[Entry]:
        return self._entries("words = ? AND period != ?", (words, _ruled_out(has_period)))

    def by_plan(self, plan: str | None) -> list[Entry]:
        return self._entries("plan = ?", (plan,))

    def newest(self, limit: int) -> list[Entry]:
        return self._entries("TRUE", (), limit)

    def is_empty(self) -> bool:
        return not self._if_made("SELECT 1 FROM approved LIMIT 1", ())

    def failure(self, task: str) -> str | None:
        """Why the model failed when it was last given `task`, if it did."""
        rows = self._if_made("SELECT reason FROM failures WHERE task = ?", (task,))
        return str(rows[0][0]) if rows else None

    def note_failure(self, task: str, reason: str) -> None:
        self._execute("INSERT OR REPLACE INTO failures VALUES (?, ?)", (task, reason))
        self._execute(
            "DELETE FROM failures WHERE rowid <= (SELECT MAX(rowid) FROM failures) - ?",
            (KEPT_FAILURES,),
        )

    def close(self) -> None:
        with self._guard:
            if self._connection is not None:
                self._connection.close()
                self._connection = None

    def _entries(self, where: str, values: Sequence[object], limit: int = -1) -> list[Entry]:
        sql = f"SELECT entry FROM approved WHERE {where} ORDER BY rowid DESC LIMIT {limit}"
        try:
            return [Entry.load(json.loads(text)) for (text,) in self._if_made(sql, values)]
        except ValueError:
            raise self._damaged() from None

    def _if_made(self, sql: str, values: Sequence[object]) -> list[tuple[Any, ...]]:
        if self._connection is None and not self.path.exists():
            return []
        return self._execute(sql, values)

    def _execute(self, sql: str, values: Sequence[object]) -> list[tuple[Any, ...]]:
        with self._guard:
            if self._connection is None:
                self._connection = open_store(self.path, _MIGRATIONS)
            try:
                with writing(self.path):
                    return self._connection.execute(sql, values).fetchall()
            except sqlite3.DatabaseError:
                raise self._damaged() from None

    def _damaged(self) -> StoreError:
        return StoreError(f"{self.path} is damaged.", "Restore it, or move it away.")


def _ruled_out(has_period: bool) -> PeriodUse:
    return "absent" if has_period else "needed"
