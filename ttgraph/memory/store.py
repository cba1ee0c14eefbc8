"""The records, in SQLite. They are the truth: every index is made from them.

Each write to a user's memories gets the next revision number, and a changed record is a new row.
An index that knows the last revision it saw can so catch up with any other process.
"""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from ttgraph.errors import InputError, StoreError
from ttgraph.memory.record import SUMMARY, Record, from_json, to_json
from ttgraph.storage import open_store, writing

FILE_NAME = "records.sqlite"
MIGRATIONS = (
    """
    CREATE TABLE changes (
        revision INTEGER PRIMARY KEY AUTOINCREMENT, user TEXT NOT NULL, removed INTEGER
    );
    CREATE INDEX changes_of_user ON changes (user, revision);
    CREATE TABLE records (
        revision INTEGER PRIMARY KEY, position INTEGER NOT NULL, user TEXT NOT NULL,
        id TEXT NOT NULL, kind TEXT NOT NULL, at REAL NOT NULL, has_claims INTEGER NOT NULL,
        body TEXT NOT NULL, UNIQUE (user, id)
    );
    CREATE INDEX records_of_user ON records (user, revision);
    CREATE INDEX records_by_kind ON records (user, kind, at, position);
    CREATE INDEX records_with_claims ON records (user, at, position) WHERE has_claims;
    CREATE TABLE vectors (
        revision INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE, vector BLOB NOT NULL
    );
    CREATE TABLE properties (name TEXT PRIMARY KEY, value TEXT NOT NULL)
    """,
)


class Row(NamedTuple):
    """A record with its bookkeeping."""

    revision: int
    """The write that made this version of it."""
    position: int
    """The write that first added it, which orders memories of the same moment."""
    record: Record


class Store:
    """Every user's records in one folder. Threads and processes may share it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._lock = threading.RLock()
        self._closed = False
        self._db = open_store(self.path, MIGRATIONS)
        with self._guarded():
            # NORMAL survives a killed process; only a power cut can cost the last few writes.
            for pragma in ("synchronous = NORMAL", "secure_delete = ON", "foreign_keys = ON"):
                self._db.execute(f"PRAGMA {pragma}")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is written inside is kept, or none of it. It may be nested."""
        with self._guarded():
            if self._db.in_transaction:
                yield
                return
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._db.execute("COMMIT")
            finally:
                if self._db.in_transaction:
                    self._db.execute("ROLLBACK")

    def put(self, user: str, record: Record) -> None:
        """Add a record, or replace the one with its id. An equal record changes nothing."""
        with self.transaction():
            old = self._row(user, record.id)
            if old and old.record == record:
                return
            if old and old.record.text != record.text:
                self._remove_summaries(user, {record.id})
            if record.replaces:
                self._remove_summaries(user, {record.replaces})
            if old:
                self._remove(user, old.revision)
            revision = self._change(user)
            self._db.execute(
                "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    *(revision, old.position if old else revision, user, record.id, record.kind),
                    *(record.at.timestamp(), bool(record.claims), to_json(record)),
                ),
            )

    def remove(self, user: str, ids: Iterable[str]) -> None:
        """Delete records, and the summaries that may quote them."""
        with self.transaction():
            rows = [row for id in set(ids) if (row := self._row(user, id))]
            for row in rows:
                self._remove(user, row.revision)
            self._remove_summaries(user, {row.record.id for row in rows})

    def scrub(self) -> None:
        """Leave no deleted text in the file's spare room or in its write-ahead log."""
        with self._guarded():
            # With no room for a copy, secure_delete has still overwritten the rows themselves.
            with suppress(sqlite3.OperationalError):
                self._db.execute("VACUUM")
            busy = self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        if busy:
            raise StoreError(
                f"The change is made, but a reader keeps the old text in {self.path}-wal.",
                "Close that program, then run `ttgraph memory rebuild`.",
            )

    def get(self, user: str, id: str) -> Record | None:
        row = self._row(user, id)
        return row.record if row else None

    def records(self, user: str, kind: str | None = None, last: int = -1) -> list[Record]:
        """A user's records, oldest first: all, or the `last` ones."""
        if kind is None:
            return self._latest("", (user, last))
        return self._latest("AND kind = ?", (user, kind, last))

    def with_claims(self, user: str, last: int) -> list[Record]:
        """The last records that hold named values, oldest first."""
        return self._latest("AND has_claims", (user, last))

    def users(self) -> list[str]:
        return [user for (user,) in self._select("SELECT DISTINCT user FROM records ORDER BY 1")]

    def count(self, user: str, kind: str | None = None) -> int:
        sql = "SELECT count(*) FROM records WHERE user = ? AND kind = coalesce(?, kind)"
        return int(self._select(sql, user, kind)[0][0])

    def revision(self, user: str) -> int:
        """The number of the last write to a user's memories."""
        return self._select("SELECT max(revision) FROM changes WHERE user = ?", user)[0][0] or 0

    def added(self, user: str, after: int, until: int) -> list[Row]:
        """The rows written between two revisions that are still there."""
        found = self._select(
            "SELECT revision, position, body FROM records"
            " WHERE user = ? AND revision > ? AND revision <= ? ORDER BY revision",
            *(user, after, until),
        )
        return [Row(revision, position, from_json(body)) for revision, position, body in found]

    def removed(self, user: str, after: int, until: int) -> list[int]:
        """The rows, there at revision `after`, that were gone by `until`."""
        found = self._select(
            "SELECT removed FROM changes"
            " WHERE user = ? AND revision > ? AND revision <= ? AND removed <= ?",
            *(user, after, until, after),
        )
        return [revision for (revision,) in found]

    def unembedded(self, user: str, after: int, limit: int) -> list[tuple[int, str]]:
        """The revision and JSON of the next rows that have no vector."""
        return self._select(
            "SELECT revision, body FROM records LEFT JOIN vectors USING (revision)"
            " WHERE user = ? AND revision > ? AND vector IS NULL ORDER BY revision LIMIT ?",
            *(user, after, limit),
        )

    def vectors(self, user: str, after: int, until: int, limit: int) -> list[tuple[int, bytes]]:
        """The revision and vector of the next rows between two revisions."""
        return self._select(
            "SELECT revision, vector FROM records JOIN vectors USING (revision)"
            " WHERE user = ? AND revision > ? AND revision <= ? ORDER BY revision LIMIT ?",
            *(user, after, until, limit),
        )

    def put_vectors(self, vectors: Iterable[tuple[int, bytes]]) -> None:
        """Keep the vectors of those revisions that are still there."""
        with self.transaction():
            self._db.executemany(
                "INSERT OR REPLACE INTO vectors SELECT revision, ?2 FROM records"
                " WHERE revision = ?1",
                vectors,
            )

    def clear_vectors(self) -> None:
        with self.transaction():
            self._db.execute("DELETE FROM vectors")

    def property(self, name: str) -> Any:
        """A value that belongs to the store, such as its embedder. None if it is not set."""
        found = self._select("SELECT value FROM properties WHERE name = ?", name)
        return json.loads(found[0][0]) if found else None

    def set_property(self, name: str, value: Any) -> None:
        with self.transaction():
            self._db.execute(
                "INSERT OR REPLACE INTO properties VALUES (?, ?)", (name, json.dumps(value))
            )

    def _row(self, user: str, id: str) -> Row | None:
        found = self._select(
            "SELECT revision, position, body FROM records WHERE user = ? AND id = ?", user, id
        )
        return Row(found[0][0], found[0][1], from_json(found[0][2])) if found else None

    def _latest(self, condition: str, values: Sequence[object]) -> list[Record]:
        found = self._select(
            f"SELECT body FROM records WHERE user = ? {condition}"
            " ORDER BY at DESC, position DESC LIMIT ?",
            *values,
        )
        return [from_json(body) for (body,) in reversed(found)]

    def _change(self, user: str, removed: int | None = None) -> int:
        cursor = self._db.execute(
            "INSERT INTO changes (user, removed) VALUES (?, ?)", (user, removed)
        )
        return cursor.lastrowid or 0

    def _remove(self, user: str, revision: int) -> None:
        self._db.execute("DELETE FROM records WHERE revision = ?", (revision,))
        self._change(user, revision)

    def _remove_summaries(self, user: str, ids: set[str]) -> None:
        summaries = self._select(
            "SELECT revision, body FROM records WHERE user = ? AND kind = ?", user, SUMMARY
        )
        for revision, body in summaries:
            if ids.intersection(from_json(body).sources):
                self._remove(user, revision)

    def _select(self, sql: str, *values: object) -> list[Any]:
        with self._guarded():
            return self._db.execute(sql, values).fetchall()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            if self._closed:
                raise InputError(f"The memory in {self.path.parent} is closed.", "Open it again.")
            try:
                with writing(self.path):
                    yield
            except sqlite3.DatabaseError as error:
                raise StoreError(
                    f"{self.path} is damaged: {error}.", "Restore it from a backup or an export."
                ) from None
