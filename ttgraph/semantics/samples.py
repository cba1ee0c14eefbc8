"""A bounded look at the stored values."""

import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlglot import exp

from ttgraph.errors import QueryError
from ttgraph.sources import Source, Table

SAMPLE_ROWS = 20_000
LONGEST_VALUE = 100
SAMPLE_SECONDS = 5.0
SEARCH_SECONDS = 5.0


@dataclass(frozen=True)
class Sample:
    """What the first rows of a table hold in one column."""

    values: tuple[Any, ...] = ()
    """The different values, without null."""
    unique: bool = False
    whole: bool = False
    """Whether the table has no further rows."""
    has_null: bool = False
    repeats: int = 0
    """The rows whose value an earlier row has too."""


def table_node(table: Table) -> exp.Table:
    return exp.table_(table.bare_name, db=table.schema, quoted=True)


class Samples:
    """Reads each table once, when it is first needed, and never past `SAMPLE_ROWS` rows."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._tables: dict[str, dict[str, Sample]] = {}
        self._remembered: dict[str, list[list[Any]]] = {}
        self._lock = threading.Lock()

    def of(self, table: Table, column: str) -> Sample:
        with self._lock:
            if table.name not in self._tables:
                self._tables[table.name] = self._read(table)
        return self._tables[table.name].get(column, Sample())

    def _read(self, table: Table) -> dict[str, Sample]:
        columns = [c for c in table.columns if c.kind in ("text", "integer")]
        if not columns:
            return {}
        dialect = self._source.dialect
        names = [exp.to_identifier(c.name, quoted=True).sql(dialect) for c in columns]
        cut = [
            f"SUBSTR({_as_text(name, dialect)}, 1, {LONGEST_VALUE + 1})"
            if c.kind == "text"
            else name
            for c, name in zip(columns, names, strict=True)
        ]
        sql = f"SELECT {', '.join(cut)} FROM {table_node(table).sql(dialect)} LIMIT {SAMPLE_ROWS}"
        rows = self.rows(sql)
        samples = {}
        for index, column in enumerate(columns):
            present = [row[index] for row in rows if row[index] is not None]
            values = tuple(dict.fromkeys(present))
            repeats = len(present) - len(values)
            whole, has_null = len(rows) < SAMPLE_ROWS, len(present) < len(rows)
            samples[column.name] = Sample(values, not repeats, whole, has_null, repeats)
        return samples

    def first_values(self, table: Table, column: str) -> tuple[Any, ...]:
        """The first values of a column of any kind, without null."""
        query = exp.select(exp.column(column, quoted=True)).from_(table_node(table))
        rows = self.rows(query.limit(SAMPLE_ROWS).sql(self._source.dialect))
        return tuple({row[0] for row in rows} - {None})

    def different_rows(self, table: Table) -> int:
        """How many of the sampled rows are left without their exact copies."""
        names = [exp.column(c.name, quoted=True) for c in table.columns if c.kind != "other"]
        first = exp.select(*names).from_(table_node(table)).limit(SAMPLE_ROWS)
        different = exp.select("*").distinct().from_(first.subquery("sampled"))
        query = exp.select("COUNT(*)").from_(different.subquery("different"))
        rows = self.remembered(query.sql(self._source.dialect))
        return int(rows[0][0]) if rows else 0

    def full_names(self, table: Table, parts: Sequence[str]) -> list[str]:
        """Each sampled row's first and last name together."""
        names = [exp.column(part, quoted=True) for part in parts]
        query = exp.select(*names).from_(table_node(table)).limit(SAMPLE_ROWS)
        rows = self.rows(query.sql(self._source.dialect))
        return list(dict.fromkeys(f"{first} {last}" for first, last in rows if first and last))

    def remembered(self, sql: str) -> list[list[Any]]:
        """The rows of a query, which is run only the first time."""
        if sql not in self._remembered:
            self._remembered[sql] = self.rows(sql)
        return self._remembered[sql]

    def rows(self, sql: str) -> list[list[Any]]:
        try:
            return self._source.run(sql, max_rows=SAMPLE_ROWS, timeout=SAMPLE_SECONDS).rows
        except QueryError:
            # One slow view or forbidden table must not stop questions about the others.
            return []

    def search(
        self, columns: Iterable[tuple[Table, str]], spellings: Sequence[str]
    ) -> list[tuple[str, str, str]]:
        """Each table, column and value that has one of the lower-case spellings."""
        deadline = time.monotonic() + SEARCH_SECONDS
        dialect = self._source.dialect
        params = {f"v{number}": spelling for number, spelling in enumerate(spellings)}
        found = []
        for table, column in columns:
            left = deadline - time.monotonic()
            if left <= 0 or not params:
                break
            name = _as_text(exp.to_identifier(column, quoted=True).sql(dialect), dialect)
            sql = (
                f"SELECT DISTINCT {name} FROM {table_node(table).sql(dialect)} "
                f"WHERE LOWER({name}) IN ({', '.join(f':{key}' for key in params)})"
            )
            try:
                rows = self._source.run(sql, params, timeout=left).rows
            except QueryError:
                continue
            found += [(table.name, column, row[0]) for row in rows]
        return found


def _as_text(name: str, dialect: str) -> str:
    """Enumerations and UUIDs are text to a reader, but not to these engines' text functions."""
    return f"CAST({name} AS TEXT)" if dialect in ("postgres", "duckdb") else name
