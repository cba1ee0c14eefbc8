"""What every source does around its engine: the guard, the limits and the totals."""

import json
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from datetime import time as time_of_day
from decimal import Decimal
from typing import Any, Self

from ttgraph.errors import QueryError, QueryFailed, QueryRefused, QueryTimeout
from ttgraph.settings import SourceSettings
from ttgraph.sources import guard
from ttgraph.sources.catalog import Catalog
from ttgraph.sources.guard import Statement
from ttgraph.sources.result import Result
from ttgraph.sources.snapshot import one_at_a_time
from ttgraph.stopping import on_stop, raise_if_stopped

MAX_RESULT_BYTES = 500_000_000

_PLAIN = {type(None), bool, float, Decimal, str, bytes, date, datetime, time_of_day}

Fetched = tuple[list[str], Sequence[Sequence[Any]]]


class Overtime(Exception):
    """The engine stopped a query, because its time was up or because it was told to."""


class Source(ABC):
    """Data that can only be read. Any number of threads may share one."""

    dialect: str
    """sqlglot's name for its SQL."""

    def __init__(self, label: str, settings: SourceSettings) -> None:
        self.label = label
        """Its path, or its URL without the password."""
        self.settings = settings
        self._catalog: Catalog | None = None
        self._lock = threading.RLock()
        self._stoppers: list[Callable[[], object]] = []
        self._interrupts = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def catalog(self) -> Catalog:
        """Its tables, read on first use."""
        with self._lock:
            if self._catalog is None:
                self._catalog = self._read_catalog()
            return self._catalog

    def run(
        self,
        sql: str,
        params: Mapping[str, Any] | None = None,
        *,
        max_rows: int | None = None,
        timeout: float | None = None,
    ) -> Result:
        """Run one query with `:name` parameters. The limits default to the settings."""
        statement = guard.statement(sql, self.dialect)
        values = _values(statement, params or {})
        limit = self.settings.max_rows if max_rows is None else max_rows
        with one_at_a_time():
            raise_if_stopped()
            return self._result(statement, values, limit, timeout or self.settings.timeout)

    def _result(
        self, statement: Statement, values: list[Any], limit: int, seconds: float
    ) -> Result:
        deadline, interrupts = time.monotonic() + seconds, self._interrupts
        try:
            columns, found = self._fetch(statement, values, limit + 1, seconds)
        except Overtime:
            raise_if_stopped()
            if self._interrupts != interrupts:
                raise QueryError("The query was interrupted.", "Run it again.") from None
            raise QueryTimeout(
                f"The query ran past its time limit of {seconds:g} s.",
                "Narrow it, or raise the setting source.timeout.",
            ) from None
        rows = [[v if type(v) in _PLAIN else _plain(v) for v in row] for row in found[:limit]]
        if len(found) <= limit:
            return Result(columns, rows)
        count, totals = self._totals(statement, values, found, deadline - time.monotonic())
        return Result(columns, rows, True, count, totals)

    def interrupt(self) -> None:
        """Stop the queries that are running now. Safe in any thread, and in a signal handler."""
        self._interrupts += 1
        for stop in list(self._stoppers):
            stop()

    def close(self) -> None:
        """Stop its queries and let go of its connections."""
        self.interrupt()

    @contextmanager
    def _stoppable(self, stop: Callable[[], object]) -> Iterator[None]:
        self._stoppers.append(stop)
        try:
            with on_stop(stop):
                yield
        finally:
            self._stoppers.remove(stop)

    def _totals(
        self, query: Statement, values: list[Any], head: Sequence[Sequence[Any]], seconds: float
    ) -> tuple[int | None, list[float | None]]:
        """Have the engine count and add up the rows that the limit cut off."""
        summed = [_is_numeric(column) for column in zip(*head, strict=True)]
        names = ", ".join(f"c{i}" for i in range(len(summed)))
        sums = ", ".join(f"SUM(c{i})" if wanted else "NULL" for i, wanted in enumerate(summed))
        pieces = list(query.pieces)
        pieces[0] = f"WITH ttgraph_all({names}) AS ({pieces[0]}"
        pieces[-1] += f") SELECT COUNT(*), {sums} FROM ttgraph_all"
        try:
            whole = Statement(tuple(pieces), query.names)
            count, *totals = self._fetch(whole, values, 1, max(seconds, 0.01))[1][0]
        except (Overtime, QueryError):
            return None, [None] * len(summed)
        return count, [None if total is None else float(total) for total in totals]

    @abstractmethod
    def _fetch(self, query: Statement, values: list[Any], rows: int, seconds: float) -> Fetched:
        """The column names and the first `rows` rows. `values` follow `query.names`."""

    @abstractmethod
    def _read_catalog(self) -> Catalog: ...


def first_rows(
    fetch: Callable[[int], Sequence[Sequence[Any]]], rows: int, step: int = 200
) -> list[Sequence[Any]]:
    """The first `rows` rows of a cursor, in steps, so that long values cannot fill the memory."""
    found: list[Sequence[Any]] = []
    size = 0
    while len(found) < rows and (more := fetch(min(step, rows - len(found)))):
        found += more
        size += sum(len(v) for row in more for v in row if type(v) in (str, bytes))
        if size > MAX_RESULT_BYTES:
            raise QueryError(
                f"The query's result is over {MAX_RESULT_BYTES:,} bytes.",
                "Leave out its long columns, or ask for fewer rows.",
            )
    return found


def _values(statement: Statement, params: Mapping[str, Any]) -> list[Any]:
    for name in statement.names:
        if name not in params:
            raise QueryError(
                f"The query needs the parameter {name}.", f"Give --param {name}=VALUE."
            )
        if isinstance(params[name], list | tuple | set | dict):
            raise QueryError(f"The parameter {name} holds several values.", "Give it one.")
    return [params[name] for name in statement.names]


def _plain(value: object) -> object:
    """A UUID, an interval, a list or a JSON value as text, since results are kept as plain data."""
    if isinstance(value, int):
        # A checkpointer cannot store a whole number of more than 64 bits.
        return value if value.bit_length() < 64 else Decimal(value)
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    return str(value)


def _is_numeric(column: Sequence[Any]) -> bool:
    kinds = set(map(type, column)) - {type(None)}
    return bool(kinds) and kinds <= {int, float, Decimal}


def failed(cause: object) -> QueryError:
    """An engine's complaint about a query, on one line."""
    return QueryFailed(f"The query failed: {one_line(cause)}.")


def one_line(cause: object) -> str:
    return " ".join(str(cause).split())[:400].rstrip(".!")


def quoted(name: str) -> str:
    """`name` as an identifier of standard SQL."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: object) -> str:
    """`text` as a string of standard SQL."""
    return "'" + str(text).replace("'", "''") + "'"


def refused(cause: object) -> QueryRefused:
    """An engine's refusal of something that the guard let by."""
    return QueryRefused(f"The query is refused: {one_line(cause)}.", guard.READ_ONLY_FIX)
