"""Small questions put to the data, each asked once."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from sqlglot import exp

from ttgraph.errors import QueryError
from ttgraph.sources import Table

if TYPE_CHECKING:
    from ttgraph.sources import Source

SECONDS = 5.0
"""A probe that takes longer gives no answer, and the check that asked must do without."""


class Probes:
    def __init__(self, source: "Source") -> None:
        self._source = source
        self._remembered = lru_cache(maxsize=1024)(self.rows)

    def rows(self, sql: str, value: Any = None) -> list[list[Any]] | None:
        """The first rows of `sql`, which may use `:value`. None if it did not run."""
        try:
            return self._source.run(sql, {"value": value}, max_rows=20, timeout=SECONDS).rows
        except QueryError:
            return None

    def is_unique(self, table: Table, columns: frozenset[str]) -> bool:
        """Whether no two rows agree in all of `columns`."""
        if table.primary_key and columns >= set(table.primary_key):
            return True
        names = [self._name(column) for column in sorted(columns)]
        known = " AND ".join(f"{name} IS NOT NULL" for name in names)
        repeats = (
            f"SELECT 1 FROM {self._table(table)} WHERE {known} "
            f"GROUP BY {', '.join(names)} HAVING COUNT(*) > 1 LIMIT 1"
        )
        return bool(columns) and self._remembered(repeats) == []

    def spellings(self, table: Table, column: str, text: str) -> list[str] | None:
        """The stored values that are `text`, or else that differ from it in case or padding."""
        name, where = self._name(column), self._table(table)
        if self.rows(f"SELECT 1 FROM {where} WHERE {name} = :value LIMIT 1", text) != []:
            return [text]
        like = f"SELECT DISTINCT {name} FROM {where} WHERE LOWER(TRIM({name})) = :value LIMIT 3"
        rows = self.rows(like, text.strip().lower())
        return None if rows is None else [row[0] for row in rows]

    def few_values(self, table: Table, column: str) -> list[Any]:
        """All the values of a column that has only a few."""
        sql = f"SELECT DISTINCT {self._name(column)} FROM {self._table(table)} LIMIT 13"
        rows = self._remembered(sql) or []
        return [row[0] for row in rows if row[0] is not None] if len(rows) < 13 else []

    def _name(self, name: str) -> str:
        return exp.to_identifier(name, quoted=True).sql(self._source.dialect)

    def _table(self, table: Table) -> str:
        return ".".join(map(self._name, filter(None, (table.schema, table.bare_name))))
