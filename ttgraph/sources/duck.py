"""A DuckDB file, and the sealed DuckDB engine that also serves data files."""

import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from ttgraph.errors import InputError, SourceUnavailable
from ttgraph.settings import SourceSettings
from ttgraph.sources.base import (
    Fetched,
    Overtime,
    Source,
    failed,
    first_rows,
    literal,
    one_line,
    quoted,
    refused,
)
from ttgraph.sources.catalog import Catalog, Column, ColumnKind, ForeignKey, Table
from ttgraph.sources.guard import Statement
from ttgraph.sources.snapshot import saw
from ttgraph.stopping import raise_if_stopped

_POLL_SECONDS = 0.1
_TRIES = 3

Connection = duckdb.DuckDBPyConnection
Stamp = tuple[str, int, int, int]

_NO_PROGRESS_BAR = "SET enable_progress_bar = false"  # it would go to standard output
_KINDS: tuple[tuple[str, ColumnKind], ...] = (
    (r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER", "integer"),
    (r"DOUBLE|FLOAT|DECIMAL\(.*\)", "number"),
    (r"VARCHAR|UUID|ENUM\(.*\)", "text"),
    (r"DATE", "date"),
    (r"TIMESTAMP[\w ]*", "timestamp"),
    (r"BOOLEAN", "boolean"),
)


def new_engine() -> Connection:
    """An empty engine that downloads nothing, writes nothing aside and sees no Python variable."""
    engine = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": "",
        }
    )
    return engine.execute(_NO_PROGRESS_BAR)


def stamp(path: Path) -> Stamp:
    """What changes when a file does, even if a copy keeps its size and time."""
    status = path.stat()
    return str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns


def exact_path(path: Path) -> str:
    """`path` as an SQL string in which DuckDB sees no wildcard."""
    return literal(re.sub(r"[*?\[]", r"[\g<0>]", str(path)))


def complaint(error: Exception) -> str:
    """DuckDB's message without its copy of the query."""
    return one_line(re.split(r"\n+LINE \d|\n\s*Candidate functions", str(error))[0])


@contextmanager
def used_once(connection: Connection) -> Iterator[None]:
    """Close `connection` afterwards. DuckDB reports Ctrl-C as a RuntimeError, and works on."""
    try:
        yield
    except RuntimeError as error:
        if "interrupted" in str(error):
            raise KeyboardInterrupt from None
        raise
    finally:
        connection.interrupt()
        connection.close()


class DuckSource(Source):
    """The data is attached to an engine of our own, which is opened again when a file changes."""

    dialect = "duckdb"

    def __init__(self, path: Path, settings: SourceSettings) -> None:
        super().__init__(str(path), settings)
        self._path = path.absolute()
        self._engine: Connection | None = None
        self._search_path = ""
        self._stamps: list[Stamp] = []
        self._refresh()

    def _files(self) -> list[Path]:
        return [self._path]

    def _attach(self, engine: Connection, files: list[Path]) -> str:
        """Give `engine` the data, and say where it is to look for tables."""
        name = self._path.name.split(".")[0]
        name = "data" if name.lower() in ("", "main", "memory", "system", "temp") else name
        engine.execute(f"ATTACH {literal(files[0])} AS {quoted(name)} (READ_ONLY)")
        return f"{quoted(name)}.main"

    def _refresh(self) -> Connection:
        files = self._files()
        stamps = [stamp(file) for file in files]
        if self._engine is None or stamps != self._stamps:
            engine = new_engine()
            try:
                self._search_path = self._attach(engine, files)
            except duckdb.Error as error:
                engine.close()
                raise InputError(
                    f"Cannot read {self.label}: {complaint(error)}.",
                    "Check that it is whole, and that no program has it open for writing.",
                ) from None
            engine.execute(
                f"SET GLOBAL TimeZone = {literal(self.settings.time_zone or 'UTC')};"
                "SET ieee_floating_point_ops = false; SET enable_external_access = false;"
                "SET allowed_configs = ['max_execution_time']; SET lock_configuration = true"
            )
            # The old engine goes when the last query on it ends.
            self._engine, self._stamps, self._catalog = engine, stamps, None
        return self._engine

    def _current(self) -> Connection:
        try:
            return self._refresh()
        except (OSError, InputError) as error:
            raise SourceUnavailable(
                f"{self.label} can no longer be read: {one_line(error)}."
            ) from None

    @property
    def catalog(self) -> Catalog:
        with self._lock:
            self._current()
            return super().catalog

    @contextmanager
    def _cursor(self, seconds: float) -> Iterator[Connection]:
        with self._lock:
            engine, search_path = self._current(), self._search_path
            cursor = engine.cursor()
        try:
            with used_once(cursor), self._stoppable(partial(_interrupt, cursor)):
                cursor.execute(
                    f"SET search_path = {literal(search_path)};"
                    f"SET max_execution_time = {max(round(seconds * 1000), 1)}"
                )
                raise_if_stopped()
                yield cursor
        except duckdb.PermissionException as error:
            raise refused(complaint(error)) from None
        except duckdb.Error as error:
            # One that comes while rows are streamed is wrapped in another error.
            if isinstance(error, duckdb.InterruptException) or "INTERRUPT Error" in str(error):
                raise Overtime from None
            raise failed(complaint(error)) from None

    def _fetch(self, query: Statement, values: list[Any], rows: int, seconds: float) -> Fetched:
        """Files cannot be held still, so a query under which they changed is run again."""
        for _ in range(_TRIES):
            before = self._version()
            fetched = self._fetch_once(query, values, rows, seconds)
            if self._version() == before:
                saw(self, before)
                return fetched
        raise SourceUnavailable(f"{self.label} keeps changing.", "Run again once it is written.")

    def _version(self) -> list[Stamp]:
        with self._lock:
            self._current()
            return self._stamps

    def _fetch_once(
        self, query: Statement, values: list[Any], rows: int, seconds: float
    ) -> Fetched:
        # One number for each name, so that a parameter may stand in both SELECT and GROUP BY.
        named = dict(zip(query.names, values, strict=True))
        sql = query.joined([f"${list(named).index(name) + 1}" for name in query.names])
        with self._cursor(seconds) as cursor:
            kinds = [statement.type for statement in cursor.extract_statements(sql)]
            if kinds not in ([duckdb.StatementType.SELECT], [duckdb.StatementType.MULTI]):
                raise refused("it is not one statement that reads")

            def fetch() -> Fetched:
                cursor.execute(sql, list(named.values()))
                names = [column[0] for column in cursor.description]
                return names, first_rows(cursor.fetchmany, rows)

            on_main = threading.current_thread() is threading.main_thread()
            return _heeding_ctrl_c(cursor, fetch) if on_main else fetch()

    def _read_catalog(self) -> Catalog:
        here = "WHERE database_name = current_database()"
        with self._cursor(max(self.settings.timeout, 30)) as cursor:
            listed, columns, keys = (
                cursor.execute(sql).fetchall()
                for sql in (
                    f"SELECT schema_name, table_name, false, comment FROM duckdb_tables {here}"
                    f" UNION ALL SELECT schema_name, view_name, true, comment FROM duckdb_views"
                    f" {here} ORDER BY 1, 2",
                    "SELECT schema_name, table_name, column_name, data_type, comment"
                    f" FROM duckdb_columns {here} ORDER BY column_index",
                    "SELECT schema_name, table_name, constraint_type, constraint_column_names,"
                    f" referenced_table, referenced_column_names FROM duckdb_constraints() {here}",
                )
            )
        return Catalog(tuple(self._tables(listed, columns, keys)))

    def _tables(self, listed: list[Any], columns: list[Any], keys: list[Any]) -> Iterator[Table]:
        columns_of: dict[str, list[Column]] = defaultdict(list)
        for schema, table, name, declared, comment in columns:
            kind = next((k for form, k in _KINDS if re.fullmatch(form, declared)), None)
            columns_of[_name(schema, table)].append(
                Column(name, kind or "other", declared, comment or "")
            )
        primary: dict[str, tuple[str, ...]] = {}
        foreign: dict[str, list[ForeignKey]] = defaultdict(list)
        for schema, table, constraint, own, target, references in keys:
            if constraint == "PRIMARY KEY":
                primary[_name(schema, table)] = tuple(own)
            elif constraint == "FOREIGN KEY":
                key = ForeignKey(tuple(own), _name(schema, target), tuple(references))
                foreign[_name(schema, table)].append(key)
        for schema, table, is_view, comment in listed:
            name = _name(schema, table)
            if schema == "main" or schema in (self.settings.schemas or [schema]):
                yield Table(
                    name,
                    tuple(columns_of[name]),
                    primary.get(name, ()),
                    tuple(foreign[name]),
                    None if schema == "main" else schema,
                    is_view,
                    comment or "",
                )

    def close(self) -> None:
        super().close()
        with self._lock:
            self._engine = None


def _heeding_ctrl_c(cursor: Connection, fetch: Callable[[], Fetched]) -> Fetched:
    """Inside a long task DuckDB sees no signal, so the main thread only waits for another."""
    running: Future[Fetched] = Future()

    def work() -> None:
        if running.set_running_or_notify_cancel():
            try:
                running.set_result(fetch())
            except Exception as error:
                running.set_exception(error)

    try:
        threading.Thread(target=work, daemon=True).start()
        while not running.done():
            wait([running], _POLL_SECONDS)
    finally:
        running.cancel()
        while not running.done():
            _interrupt(cursor)
            wait([running], _POLL_SECONDS)
    return running.result()


def _interrupt(cursor: Connection) -> None:
    with suppress(duckdb.ConnectionException):  # it has just ended
        cursor.interrupt()


def _name(schema: str, table: str) -> str:
    return table if schema == "main" else f"{schema}.{table}"
