"""Files beside a server: the columns that a query names travel with it, as parameters.

So the account needs no right but SELECT, and nothing is left on the server.
"""

import json
from collections.abc import Sequence
from typing import Any

from sqlglot import exp

from ttgraph.errors import InputError, QueryError
from ttgraph.sources.base import Fetched
from ttgraph.sources.beside.base import WithFiles, is_long_number
from ttgraph.sources.beside.mentions import Mentions, mentions, stand_in, with_parts
from ttgraph.sources.catalog import Catalog, Column
from ttgraph.sources.files.source import FileTable
from ttgraph.sources.guard import Statement
from ttgraph.sources.server import ServerSource

MAX_ROWS = 100_000
MAX_QUERY_BYTES = 12_000_000
"""With its escapes, this stays under the 16 MB that MariaDB takes by default."""

_LONGEST_VARCHAR = 500
"""MySQL indexes no longer text for a join."""
_TYPES = {
    "postgres": {
        "integer": "BIGINT",
        "number": "NUMERIC",
        "date": "DATE",
        "timestamp": "TIMESTAMP",
        "boolean": "BOOLEAN",
    },
    "mysql": {
        "integer": "BIGINT",
        "number": "DOUBLE",
        "date": "DATE",
        "timestamp": "DATETIME(6)",
        "boolean": "TINYINT",
    },
}

Values = dict[Column, Sequence[Any]]
"""A table's values, by column."""


class ServerWithFiles(WithFiles, ServerSource):
    _tables: dict[str, tuple[FileTable, Values]]
    """By each of their names, in lower case."""

    def _type_of(self, column: Column) -> str:
        if is_long_number(column):
            return column.declared_type if column.kind == "number" else "DECIMAL(40, 0)"
        return _TYPES[self.dialect].get(column.kind, "TEXT")

    def _merge(self, own: Catalog, files: Catalog) -> Catalog:
        merged = super()._merge(own, files)
        loaded = [(table, self._values_of(table)) for table in self._beside.tables]
        self._tables = {
            name.casefold(): (table, values)
            for table, values in loaded
            for name in (table.other_name, table.name)
            if not own.table(name)
        }
        return merged

    def _values_of(self, table: FileTable) -> Values:
        columns, rows = self._columns_of(table), []
        for block in self._rows_of(table, columns):
            rows += block
            if len(rows) > MAX_ROWS:
                raise InputError(
                    f"The table {table.name} in {table.file} has over {MAX_ROWS:,} rows, the most "
                    "for a file beside a database server.",
                    "Load it into the database, or add it up to fewer rows.",
                )
        return {column: [row[i] for row in rows] for i, column in enumerate(columns)}

    def _fetch(self, query: Statement, values: list[Any], rows: int, seconds: float) -> Fetched:
        _ = self.catalog  # reads the files again if they have changed
        tables = self._tables
        found = mentions(query, self.dialect, frozenset(tables))
        if found is None:
            return super()._fetch(query, values, rows, seconds)
        parts = [self._part(tables[name][1], found) for name in found.tables]
        if sum(len(text.encode()) for _, text, _ in parts) > MAX_QUERY_BYTES:
            raise QueryError(
                f"The query would send over {MAX_QUERY_BYTES:,} bytes of files to the server.",
                "Name fewer of their columns, or load them into the database.",
            )
        pieces = [""]
        for number, (before, _, after) in enumerate(parts):
            pieces[-1] += f"{', ' if number else ''}{stand_in(number)} AS ({before}"
            pieces.append(f"{after})")
        whole = with_parts(found.query, Statement(tuple(pieces), ("rows",) * len(parts)))
        return super()._fetch(whole, [*(text for _, text, _ in parts), *values], rows, seconds)

    def _part(self, table: Values, found: Mentions) -> tuple[str, str, str]:
        """The rows as JSON, and the SQL before and after it that makes them a table again."""
        named = {name.casefold() for name, _ in found.names}
        columns = [c for c in table if found.whole_rows or c.name.casefold() in named]
        columns = columns or [next(iter(table))]
        rows = list(zip(*(table[column] for column in columns), strict=True))
        text = json.dumps(rows, ensure_ascii=False, separators=(",", ":"))
        if self.dialect == "postgres":
            selected = ", ".join(
                f"CAST(r ->> {i} AS {self._type_of(column)}) AS {self._quoted(name)}"
                for i, column in enumerate(columns)
                for name in _folded_spellings(column.name, found)
            )
            # The planner takes a function for 100 rows, and would then loop over a large join.
            # A series tells it the count, and the LIMIT has each row converted only once.
            return (
                f"SELECT {selected} FROM (SELECT CAST(",
                text,
                f" AS JSONB) -> i AS r FROM generate_series(0, {len(rows) - 1}) AS i OFFSET 0)"
                f" AS t LIMIT {len(rows)}",
            )
        declared = ", ".join(
            f"c{i} {self._mysql_type(column, table[column])} PATH '$[{i}]'"
            for i, column in enumerate(columns)
        )
        selected = ", ".join(f"c{i} AS {self._quoted(c.name)}" for i, c in enumerate(columns))
        # With a LIMIT the rows are unpacked once, and indexed for a join.
        return (
            f"SELECT {selected} FROM JSON_TABLE(",
            text,
            f", '$[*]' COLUMNS ({declared})) AS t LIMIT {len(rows)}",
        )

    def _mysql_type(self, column: Column, values: Sequence[Any]) -> str:
        if (declared := self._type_of(column)) != "TEXT":
            return declared
        longest = max(map(len, filter(None, values)), default=1)
        declared = f"VARCHAR({longest})" if longest <= _LONGEST_VARCHAR else "LONGTEXT"
        # The one collation that may be compared with any other.
        return f"{declared} CHARACTER SET utf8mb4 COLLATE utf8mb4_bin"

    def _quoted(self, name: str) -> str:
        return exp.to_identifier(name, quoted=True).sql(self.dialect)


def _folded_spellings(name: str, found: Mentions) -> list[str]:
    """PostgreSQL reads an unquoted Amount as amount, which the file's column must answer to."""
    spellings = {
        written if quoted else "".join(c.lower() if c.isascii() else c for c in written)
        for written, quoted in found.names
        if written.casefold() == name.casefold()
    }
    return sorted(spellings) or [name]
