"""The record of calls that change things, so that none is ever made twice."""

import threading
from datetime import UTC, datetime
from pathlib import Path

from ttgraph.storage import open_store, writing
from ttgraph.tools.tool import Result

FILE_NAME = "tool_calls.sqlite"
_MIGRATIONS = (
    """CREATE TABLE calls (
        key TEXT PRIMARY KEY, at TEXT NOT NULL, user TEXT, ok INTEGER, result TEXT)""",
)
_UNFINISHED = (
    "This call was started earlier and its end was not recorded, so it is not made again. "
    "Check whether it took effect."
)
_ERASED = "This call was made earlier, and its result is no longer kept."


class CallJournal:
    """A call is entered before it is made. Threads and processes may share the file."""

    def __init__(self, home: Path) -> None:
        self._path = home / FILE_NAME
        self._store = open_store(self._path, _MIGRATIONS)
        self._store.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
        self._lock = threading.Lock()

    def claim(self, key: str, user: str) -> Result | None:
        """None if the call is now the caller's to make, else what came of it before."""
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        with self._lock, writing(self._path):
            entry = "INSERT OR IGNORE INTO calls (key, at, user) VALUES (?, ?, ?)"
            if self._store.execute(entry, (key, now, user)).rowcount:
                return None
            found = self._store.execute("SELECT ok, result FROM calls WHERE key = ?", (key,))
            ok, text = found.fetchone()
        if ok is None:
            return Result(_UNFINISHED, ok=False)
        return Result(_ERASED if text is None else text, bool(ok))

    def finish(self, key: str, result: Result) -> None:
        with self._lock, writing(self._path):
            self._store.execute(
                "UPDATE calls SET ok = ?, result = ? WHERE key = ?", (result.ok, result.text, key)
            )

    def erase(self, before: datetime, user: str | None = None) -> None:
        """Erase old results. Their keys stay, because an old checkpoint may still be resumed."""
        with self._lock, writing(self._path):
            self._store.execute(
                "UPDATE calls SET result = NULL, user = NULL "
                "WHERE at <= :at AND (:user IS NULL OR user = :user)",
                {"at": before.astimezone(UTC).isoformat(timespec="milliseconds"), "user": user},
            )
            self._store.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._lock:
            self._store.close()
