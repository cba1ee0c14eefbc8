"""A SQLite file, read through the standard library."""

import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import date
from datetime import time as time_of_day
from decimal import Decimal
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from ttgraph.errors import InputError, QueryError, SourceUnavailable
from ttgraph.settings import SourceSettings
from ttgraph.sources import guard
from ttgraph.sources.affinity import is_number, marks_for
from ttgraph.sources.base import (
    Fetched,
    Overtime,
    Source,
    failed,
    first_rows,
    one_line,
    quoted,
    refused,
)
from ttgraph.sources.catalog import Catalog, Column, ColumnKind, ForeignKey, Table
from ttgraph.sources.guard import Statement
from ttgraph.sources.snapshot import Hold, holding
from ttgraph.stopping import is_stopped

MAX_VALUE_BYTES = 64_000_000
SAMPLE_ROWS = 200
SAMPLE_SECONDS = 0.5
BLOCKING_IDLE_SECONDS = 0.5
"""How long an idle snapshot is held on a file with no write-ahead log, whose writers must wait."""

_READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}
_READING_PRAGMAS = {"table_info", "table_xinfo", "foreign_key_list", "data_version"}
_UNREADABLE = {
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_NOTADB,
}
_ISO_DATE = re.compile(r"\d{4}-[01]\d-[0-3]\d([ T]\d\d:\d\d.*)?")


class SqliteSource(Source):
    """Each snapshot has a connection of its own, so a file that was replaced is read afresh."""

    dialect = "sqlite"

    def __init__(self, path: Path, settings: SourceSettings) -> None:
        super().__init__(str(path), settings)
        self._path = path.resolve()
        self._uri = f"{path.resolve().as_uri()}?mode=ro"
        try:
            self._probe(path)
        except sqlite3.Error as error:
            raise InputError(
                f"Cannot read the SQLite file {path}: {one_line(error)}.",
                "Check that it is whole and that no program has locked it.",
            ) from None

    def _probe(self, path: Path) -> None:
        try:
            with self._connection(self.settings.connect_timeout) as connection:
                connection.execute("SELECT COUNT(*) FROM sqlite_master").fetchone()
        except sqlite3.OperationalError as error:
            # In a read-only folder a WAL file has no room for its index, and no writer either.
            blocked = _code(error) in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)
            if not blocked or "immutable=1" in self._uri or Path(f"{path}-wal").exists():
                raise
            self._uri += "&immutable=1"
            self._probe(path)

    @contextmanager
    def _connection(self, seconds: float) -> Iterator[sqlite3.Connection]:
        opened = sqlite3.connect(self._uri, seconds, uri=True, check_same_thread=False)
        with closing(opened) as connection:
            connection.text_factory = lambda data: data.decode(errors="replace")
            self._prepare(connection)
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
            connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
            connection.execute("PRAGMA query_only = ON")
            connection.set_authorizer(_authorize)
            yield connection

    def _prepare(self, connection: sqlite3.Connection) -> None:
        """What a subclass does to each new connection, before it is sealed."""

    def _begin(self, seconds: float) -> Hold[sqlite3.Connection]:
        with ExitStack() as stack:
            connection = stack.enter_context(self._connection(seconds))
            connection.set_authorizer(None)
            connection.execute("BEGIN")
            # A transaction takes its state at its first read.
            connection.execute("SELECT COUNT(*) FROM sqlite_master").fetchall()
            [(journal,)] = connection.execute("PRAGMA main.journal_mode")
            connection.set_authorizer(_authorize)
            hold = Hold(connection, stack.pop_all().close)
        if journal != "wal":
            hold.idle_seconds = BLOCKING_IDLE_SECONDS
            with suppress(OSError):
                file = self._path.stat()
                hold.version = file.st_ino, file.st_size, file.st_mtime_ns, file.st_ctime_ns
        return hold

    def _fetch(self, query: Statement, values: list[Any], rows: int, seconds: float) -> Fetched:
        numbers = any(map(is_number, values))
        sql = query.joined(
            marks_for(query, values, self.catalog) if numbers else ["?"] * len(values)
        )
        values = [_storable(value) for value in values]
        deadline, interrupts = time.monotonic() + seconds, self._interrupts

        def must_stop() -> bool:
            return time.monotonic() > deadline or self._interrupts != interrupts or is_stopped()

        try:
            with (
                holding(self, lambda: self._begin(seconds)) as hold,
                closing(hold.connection.cursor()) as cursor,
            ):
                hold.connection.set_progress_handler(must_stop, 20_000)
                if '"' in sql:
                    _check_names(hold.connection, sql, values)
                cursor.execute(sql, values)

                def fetch(count: int) -> list[Any]:
                    # The handler counts steps, and a row of long values takes few, slow ones.
                    if must_stop():
                        raise Overtime
                    return cursor.fetchmany(count)

                return [column[0] for column in cursor.description], first_rows(fetch, rows, 8)
        except (sqlite3.Error, OverflowError, UnicodeError) as error:
            if _code(error) != sqlite3.SQLITE_INTERRUPT:
                raise self._explained(error) from None
            # sqlite3 swallows whatever a progress handler raises, and so Ctrl-C.
            raise (Overtime if must_stop() else KeyboardInterrupt) from None

    def _explained(self, error: Exception) -> Exception:
        code = _code(error)
        if code in (sqlite3.SQLITE_AUTH, sqlite3.SQLITE_READONLY):
            return refused(error)
        if code == sqlite3.SQLITE_BUSY:
            return SourceUnavailable(
                f"Another program has locked {self.label}.", "Try again later."
            )
        if code in _UNREADABLE:
            return SourceUnavailable(
                f"Cannot read {self.label}: {one_line(error)}.", "Check that the file is whole."
            )
        return failed(error)

    def _read_catalog(self) -> Catalog:
        try:
            with self._connection(self.settings.timeout) as connection:
                listed = connection.execute(
                    "SELECT name, type = 'view' FROM sqlite_master WHERE type IN ('table', 'view')"
                    " AND substr(name, 1, 7) <> 'sqlite_' ORDER BY name"
                ).fetchall()
                names = {name.casefold(): name for name, _ in listed}
                tables = []
                for name, is_view in listed:
                    # A broken view, or a table of a missing extension, must not hide the others.
                    with suppress(sqlite3.OperationalError):
                        tables.append(_table(connection, name, bool(is_view), names))
        except sqlite3.Error as error:
            raise self._explained(error) from None
        return Catalog(tuple(tables))


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _authorize(action: int, first: str | None, *_: str | None) -> int:
    allowed = (
        action in _READING
        or (action == sqlite3.SQLITE_PRAGMA and first in _READING_PRAGMAS)
        # Asked when json_each and its like are first used, though nothing is written.
        or (action == sqlite3.SQLITE_UPDATE and first == "sqlite_master")
    )
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _storable(value: Any) -> Any:
    # A bare ISO day sorts before each of its own timestamps, with a space or a T in them.
    if isinstance(value, date | time_of_day):
        return str(value)
    return float(value) if isinstance(value, Decimal) else value


def _check_names(connection: sqlite3.Connection, sql: str, values: list[Any]) -> None:
    """SQLite takes an unknown "name" for a string, whose sum is 0. It never does with `name`."""
    try:
        connection.execute(f"EXPLAIN {_with_backticks(sql)}", values).close()
    except sqlite3.OperationalError as error:
        name = str(error).removeprefix("no such column: ")
        if name != str(error) and quoted(name) in sql:
            # A subquery's unnamed column is called by its own text, quotes and all.
            if '"' in name:
                return
            raise QueryError(
                failed(error).cause, "Check the name; if it is text, put it in single quotes."
            ) from None
        raise


@lru_cache(maxsize=2048)
def _with_backticks(sql: str) -> str:
    parts, done = [], 0
    for token in guard.tokens(sql, "sqlite"):
        if sql[token.start] == '"':
            parts += [sql[done : token.start], "`", token.text.replace("`", "``"), "`"]
            done = token.end + 1
    return "".join([*parts, sql[done:]])


def _table(
    connection: sqlite3.Connection, name: str, is_view: bool, names: dict[str, str]
) -> Table:
    declared = _declared(connection, name)
    samples = _samples(connection, name, [row[1] for row in declared], is_view)
    columns = tuple(
        Column(row[1], _kind(row[2], values), row[2])
        for row, values in zip(declared, samples, strict=True)
    )
    keys = tuple(_foreign_keys(connection, name, names))
    return Table(name, columns, _primary_key(declared), keys, is_view=is_view)


def _declared(connection: sqlite3.Connection, table: str) -> list[Any]:
    rows = connection.execute(f"PRAGMA table_xinfo({quoted(table)})")
    return [row for row in rows if row[6] != 1]  # 1 marks a virtual table's hidden columns


def _primary_key(declared: list[Any]) -> tuple[str, ...]:
    return tuple(name for _, name in sorted((row[5], row[1]) for row in declared if row[5]))


def _foreign_keys(
    connection: sqlite3.Connection, table: str, names: dict[str, str]
) -> Iterator[ForeignKey]:
    rows = sorted(connection.execute(f"PRAGMA foreign_key_list({quoted(table)})"))
    for _, group in groupby(rows, key=lambda row: row[0]):
        _, _, targets, columns, references, *_ = zip(*group, strict=True)
        if target := names.get(targets[0].casefold()):
            declared = _declared(connection, target)
            spelt = {row[1].casefold(): row[1] for row in declared}
            # SQLite keeps a key as it was typed, even one that points at nothing.
            found = tuple(spelt.get(name.casefold(), "") for name in references if name)
            found = found or _primary_key(declared)
            if len(found) == len(columns) and all(found):
                yield ForeignKey(columns, target, found)


def _samples(
    connection: sqlite3.Connection, table: str, columns: list[str], is_view: bool
) -> list[list[Any]]:
    """Each column's values in the first and last rows, since a declared type promises nothing."""
    shortened = ", ".join(
        f"CASE WHEN length({name}) > 40 THEN '?' ELSE {name} END" for name in map(quoted, columns)
    )
    rows = []
    deadline = time.monotonic() + SAMPLE_SECONDS
    connection.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)
    for order in ("",) if is_view else ("", "ORDER BY rowid DESC"):
        with suppress(sqlite3.OperationalError, sqlite3.DataError):
            sql = f"SELECT {shortened} FROM {quoted(table)} {order} LIMIT {SAMPLE_ROWS}"
            rows += connection.execute(sql).fetchall()
    connection.set_progress_handler(None, 0)
    return [[row[i] for row in rows if row[i] not in (None, "")] for i in range(len(columns))]


def _kind(declared: str, values: list[Any]) -> ColumnKind:
    declared, kinds = declared.upper(), set(map(type, values))
    if kinds == {str}:
        if all(_ISO_DATE.fullmatch(value) for value in values):
            return "date" if all(len(value) == 10 for value in values) else "timestamp"
        return "boolean" if "BOOL" in declared and set(values) <= {"0", "1"} else "text"
    if "BOOL" in declared:
        return "boolean"
    if "DATE" in declared or "TIMESTAMP" in declared:
        # Seconds since 1970 and day numbers would compare wrongly with an ISO date, and silently.
        return "other" if kinds else "date" if declared == "DATE" else "timestamp"
    if "INT" in declared:
        return "number" if float in kinds else "integer"
    if re.search("REAL|FLOA|DOUB|NUM|DEC|MONEY", declared):
        return "number"
    if kinds and kinds <= {int, float}:
        return "number" if float in kinds else "integer"
    return "other" if bytes in kinds or "BLOB" in declared else "text"
