"""The small queries with which a run looks at the data, each asked once."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from functools import lru_cache
from typing import Any

from sqlglot import exp

from ttgraph.errors import QueryError
from ttgraph.semantics import as_text
from ttgraph.sources import Source, Table

MOST_ROWS = 50_000
"""Of one look at the data."""
LONGEST_CARRIED = 10_000
"""The characters of a look that may travel with each job of a batch."""

Found = list[list[Any]]

_batch: ContextVar["CheckedOnce | None"] = ContextVar("batch", default=None)


class CheckedOnce:
    """What a batch has seen of the data, so that its reports need not look again."""

    def __init__(self) -> None:
        self.found: dict[str, Found] = {}

    def carried(self) -> dict[str, Found]:
        """The part that is small enough to send to other processes, as JSON data."""
        kept = {}
        for sql, rows in self.found.items():
            is_plain = all(type(v) in (str, int, bool, type(None)) for row in rows for v in row)
            if is_plain and len(json.dumps(rows)) <= LONGEST_CARRIED:
                kept[sql] = rows
        return kept

    @contextmanager
    def entered(self) -> Iterator[None]:
        token = _batch.set(self)
        try:
            yield
        finally:
            _batch.reset(token)


def in_a_batch() -> bool:
    return _batch.get() is not None


class Probe:
    """Writes and runs SQL on one source. Equal values get one name, so equal SQL means the same."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.dialect = source.dialect
        self.values: dict[str, Any] = {}
        self.window_tests: dict[tuple[Any, ...], str] = {}
        """By a test's text and its days: its SQL for a look at the table."""
        self._names: dict[tuple[type, str], str] = {}
        self._found = batch.found if (batch := _batch.get()) else {}
        self._failed: dict[str, QueryError] = {}

    def parameter(self, value: Any) -> str:
        """`value` as it stands in SQL. A day's name is the same in every run."""
        fresh = f"d{value.isoformat().replace('-', '')}" if type(value) is date else ""
        name = self._names.setdefault((type(value), repr(value)), fresh or f"v{len(self._names)}")
        self.values[name] = value
        return f":{name}"

    def rows(self, sql: str) -> Found:
        """`sql` may take days, but no other parameter, whose name means another value elsewhere."""
        if sql in self._failed:
            raise self._failed[sql]
        if sql not in self._found:
            try:
                self._found[sql] = self.source.run(sql, self.values, max_rows=MOST_ROWS).rows
            except QueryError as error:
                self._failed[sql] = error
                raise
        return self._found[sql]

    def name(self, name: str, table: str = "") -> str:
        return ".".join(_quoted(part, self.dialect) for part in (table, name) if part)

    def table(self, table: Table, alias: str) -> str:
        return f"{self.name(table.bare_name, table.schema or '')} AS {self.name(alias)}"

    def text(self, value: str) -> str:
        """Enumerations and UUIDs are text to a reader. A cast on MySQL would lose the collation."""
        return value if self.dialect in ("sqlite", "mysql") else as_text(value, self.dialect)


@lru_cache(maxsize=4096)
def _quoted(name: str, dialect: str) -> str:
    return exp.to_identifier(name, quoted=True).sql(dialect)


def flag(test: str) -> str:
    return f"CASE WHEN {test} THEN 1 ELSE 0 END"
