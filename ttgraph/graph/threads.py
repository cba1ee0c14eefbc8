"""An `Agent`'s conversations, in SQLite or PostgreSQL.

Each message is written once, and a turn reads a bounded window, so storage grows linearly and
time per turn stays flat. LangGraph's checkpointers write the whole history at every step.
"""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from ttgraph.errors import InputError, StoreError
from ttgraph.logs import redact
from ttgraph.storage import check_version, open_store, writing

DEFAULT_USER = "default"

_MIGRATIONS = (
    """
    CREATE TABLE ttgraph_threads (
        owner TEXT NOT NULL, thread TEXT NOT NULL, length INTEGER NOT NULL,
        carried TEXT NOT NULL, updated_at TEXT NOT NULL, PRIMARY KEY (owner, thread));
    CREATE TABLE ttgraph_messages (
        owner TEXT NOT NULL, thread TEXT NOT NULL, position INTEGER NOT NULL,
        role TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (owner, thread, position))
    """,
    """
    CREATE TABLE ttgraph_answers (
        owner TEXT NOT NULL, thread TEXT NOT NULL, position INTEGER NOT NULL, id TEXT NOT NULL,
        shown TEXT NOT NULL, state TEXT NOT NULL, PRIMARY KEY (owner, thread, position));
    CREATE INDEX ttgraph_answers_by_id ON ttgraph_answers (owner, id)
    """,
)
# The window's start moves in steps of this many messages, so prompts keep their beginning.
WINDOW_STEP = 128
TITLE_CHARACTERS = 120

Data = dict[str, Any]
_Execute = Callable[[str, Sequence[Any]], Any]


@dataclass(frozen=True)
class ThreadInfo:
    """One stored conversation."""

    name: str
    messages: int
    updated_at: str
    """In ISO form, UTC."""
    title: str = ""
    """The start of its first message."""


class Threads:
    """Conversations by user and name. They are kept in `home`, or in PostgreSQL at `url`."""

    def __init__(self, home: Path, url: str | None = None) -> None:
        self._file, self._url = home / "threads.sqlite", url
        self._connection: Any = None
        self._lock = threading.Lock()
        self._turns: WeakValueDictionary[tuple[str, str], threading.RLock] = WeakValueDictionary()
        self._turns_guard = threading.Lock()

    def turn(self, user: str, thread: str) -> AbstractContextManager[object]:
        """Held while a message is answered, so that a conversation has one turn at a time."""
        with self._turns_guard:
            return self._turns.setdefault((user, thread), threading.RLock())

    def load(
        self, user: str, thread: str, *, whole: bool = False
    ) -> tuple[list[tuple[str, str]], dict[str, Any]]:
        """The recent (role, text) messages, and what the last reply carried."""
        with self._transaction(write=False) as execute:
            found = execute(
                "SELECT length, carried FROM ttgraph_threads WHERE owner = ? AND thread = ?",
                (user, thread),
            ).fetchone()
            if not found:
                return [], {}
            start = 0 if whole else (found[0] // WINDOW_STEP - 1) * WINDOW_STEP
            messages = execute(
                "SELECT role, text FROM ttgraph_messages"
                " WHERE owner = ? AND thread = ? AND position >= ? ORDER BY position",
                (user, thread, start),
            ).fetchall()
        return messages, json.loads(found[1])

    def append(
        self, user: str, thread: str, messages: Sequence[tuple[str, str]], carried: dict[str, Any]
    ) -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        with self._transaction() as execute:
            [(length,)] = execute(
                "INSERT INTO ttgraph_threads VALUES (?, ?, ?, ?, ?) ON CONFLICT (owner, thread)"
                " DO UPDATE SET length = ttgraph_threads.length + excluded.length,"
                " carried = excluded.carried, updated_at = excluded.updated_at RETURNING length",
                (user, thread, len(messages), json.dumps(carried), now),
            ).fetchall()
            for position, (role, text) in enumerate(messages, length - len(messages)):
                execute(
                    "INSERT INTO ttgraph_messages VALUES (?, ?, ?, ?, ?)",
                    (user, thread, position, role, redact(text).replace("\0", "")),
                )

    def of_user(self, user: str) -> list[ThreadInfo]:
        """A user's conversations, newest first."""
        with self._transaction(write=False) as execute:
            rows = execute(
                f"SELECT thread, length, updated_at, SUBSTR(text, 1, {TITLE_CHARACTERS})"
                " FROM ttgraph_threads JOIN ttgraph_messages USING (owner, thread)"
                " WHERE owner = ? AND position = 0 ORDER BY updated_at DESC, thread",
                (user,),
            ).fetchall()
        return [ThreadInfo(*row) for row in rows]

    def prune(self, before: datetime) -> int:
        """Delete every conversation last used before `before`, and say how many there were."""
        with self._transaction() as execute:
            old = execute(
                "DELETE FROM ttgraph_threads WHERE updated_at < ? RETURNING owner, thread",
                (before.astimezone(UTC).isoformat(),),
            ).fetchall()
            for names in old:
                _delete(execute, *names)
        return len(old)

    def delete(self, user: str, thread: str) -> None:
        with self._transaction() as execute:
            _delete(execute, user, thread)

    def keep_answer(self, user: str, thread: str, id: str, shown: Data, state: Data) -> None:
        """Store, beside the latest reply, what a page shows of it and the run that made it."""
        with self._transaction() as execute:
            execute(
                "INSERT INTO ttgraph_answers SELECT owner, thread, length - 1, ?, ?, ?"
                " FROM ttgraph_threads WHERE owner = ? AND thread = ?",
                (id, json.dumps(shown), json.dumps(state), user, thread),
            )

    def change_answer(self, user: str, id: str, shown: Data) -> None:
        with self._transaction() as execute:
            execute(
                "UPDATE ttgraph_answers SET shown = ? WHERE owner = ? AND id = ?",
                (json.dumps(shown), user, id),
            )

    def answer(self, user: str, id: str) -> tuple[Data, Data] | None:
        """What `keep_answer` stored under `id`."""
        with self._transaction(write=False) as execute:
            found = execute(
                "SELECT shown, state FROM ttgraph_answers WHERE owner = ? AND id = ?", (user, id)
            ).fetchone()
        return found and (json.loads(found[0]), json.loads(found[1]))

    def exchanges(self, user: str, thread: str, last: int) -> list[tuple[str, str, Data | None]]:
        """The `last` messages of the user, each with its reply and what a page shows of that."""
        with self._transaction(write=False) as execute:
            rows = execute(
                "SELECT text, shown FROM ttgraph_messages"
                " LEFT JOIN ttgraph_answers USING (owner, thread, position)"
                " WHERE owner = ? AND thread = ? ORDER BY position DESC LIMIT ?",
                (user, thread, 2 * last),
            ).fetchall()[::-1]
        pairs = zip(rows[::2], rows[1::2], strict=True)
        return [(asked, reply, shown and json.loads(shown)) for (asked, _), (reply, shown) in pairs]

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._connection.close()
                self._connection = None

    def _transaction(self, *, write: bool = True) -> AbstractContextManager[_Execute]:
        return self._on_postgres(self._url) if self._url else self._on_sqlite(write)

    @contextmanager
    def _on_sqlite(self, write: bool) -> Iterator[_Execute]:
        with self._lock, writing(self._file):
            if self._connection is None:
                self._connection = open_store(self._file, _MIGRATIONS)
            self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with self._connection:
                yield self._connection.execute

    @contextmanager
    def _on_postgres(self, url: str) -> Iterator[_Execute]:
        try:
            import psycopg
        except ImportError:
            raise InputError(
                "Threads in PostgreSQL need its driver.", "Install ttgraph's `postgres` extra."
            ) from None
        with self._lock:
            try:
                if self._connection is None or self._connection.closed:
                    plain_url = "postgresql://" + url.partition("://")[2]
                    connection = psycopg.connect(plain_url, autocommit=True, connect_timeout=10)
                    _migrate_postgres(connection)
                    self._connection = connection
                with self._connection.transaction():
                    yield lambda sql, args: self._connection.execute(sql.replace("?", "%s"), args)
            except psycopg.Error as error:
                cause = redact(str(error).strip().partition("\n")[0])
                raise StoreError(
                    f"The threads' database failed: {cause}.", "Check it and the `threads` setting."
                ) from None


def _delete(execute: _Execute, user: str, thread: str) -> None:
    for table in ("ttgraph_threads", "ttgraph_messages", "ttgraph_answers"):
        execute(f"DELETE FROM {table} WHERE owner = ? AND thread = ?", (user, thread))


def _migrate_postgres(connection: Any) -> None:
    with connection.transaction():
        connection.execute("SELECT pg_advisory_xact_lock(hashtext('ttgraph_threads'))")
        connection.execute("CREATE TABLE IF NOT EXISTS ttgraph_format (version INTEGER NOT NULL)")
        [version] = connection.execute(
            "SELECT COALESCE(MAX(version), 0) FROM ttgraph_format"
        ).fetchone()
        check_version(Path("ttgraph_threads"), version, len(_MIGRATIONS))
        for number, script in enumerate(_MIGRATIONS[version:], version + 1):
            connection.execute(script)
            connection.execute("INSERT INTO ttgraph_format VALUES (%s)", (number,))
