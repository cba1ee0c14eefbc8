"""What every database with files beside it does: one catalog, and the files' rows as plain data."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import duckdb

from ttgraph.errors import InputError, SourceUnavailable
from ttgraph.sources.base import Fetched, Source, literal, quoted
from ttgraph.sources.catalog import Catalog, Column, Table
from ttgraph.sources.duck import complaint, new_engine, stamp, used_once
from ttgraph.sources.files.source import FileSource, FileTable
from ttgraph.sources.guard import Statement
from ttgraph.sources.snapshot import current_snapshot, saw

_BLOCK_ROWS = 20_000


class WithFiles(Source):
    """Stands before an engine's own class among the bases of a source."""

    def __init__(self, files: FileSource, *database: Any) -> None:
        """`database` is what the engine's class takes before its settings."""
        self._beside = files
        self._merged: tuple[Catalog, Catalog, Catalog] | None = None
        super().__init__(*database, files.settings)  # type: ignore[call-arg]

    @property
    def catalog(self) -> Catalog:
        own, files = super().catalog, self._beside.catalog
        merged = self._merged
        if merged is None or merged[0] is not own or merged[1] is not files:
            merged = self._merged = own, files, self._merge(own, files)
        return merged[2]

    def _merge(self, own: Catalog, files: Catalog) -> Catalog:
        for table in self._beside.tables:
            if own.table(table.name):
                raise InputError(
                    f"The database and {table.file} both have a table called {table.name}.",
                    "Rename the file or its sheet, or leave it out of the data.",
                )
        return Catalog((*own.tables, *map(self._as_seen, files.tables)), files.other_names)

    def _as_seen(self, table: Table) -> Table:
        columns = (replace(c, declared_type=self._type_of(c)) for c in table.columns)
        return replace(table, columns=tuple(columns))

    def _type_of(self, column: Column) -> str:
        """The engine's type for a column of a file."""
        return column.declared_type

    def _columns_of(self, table: FileTable) -> tuple[Column, ...]:
        found = self._beside.catalog.table(table.name)
        return found.columns if found else ()

    def _rows_of(self, table: FileTable, columns: Sequence[Column]) -> Iterator[list[Any]]:
        """The table's rows, a block at a time, as numbers, truth values and text."""
        engine = new_engine()
        try:
            with used_once(engine):
                engine.execute(f"SET TimeZone = {literal(self.settings.time_zone or 'UTC')}")
                engine.execute(f"SELECT {', '.join(map(_plain, columns))} FROM {table.reader}")
                while block := engine.fetchmany(_BLOCK_ROWS):
                    yield block
        except duckdb.Error as error:
            raise SourceUnavailable(f"Cannot read {table.file}: {complaint(error)}.") from None

    def _fetch(self, query: Statement, values: list[Any], rows: int, seconds: float) -> Fetched:
        # No transaction holds a file still, so the snapshot must know when one has changed.
        if snapshot := current_snapshot():
            before = snapshot.state
            saw(self._beside, [stamp(table.parquet) for table in self._beside.tables])
            if snapshot.state != before:
                snapshot.release()
        return super()._fetch(query, values, rows, seconds)  # type: ignore[safe-super]

    def close(self) -> None:
        super().close()
        self._beside.close()


def is_long_number(column: Column) -> bool:
    """Whether the column is exact, and may not fit a whole number of 64 bits."""
    return column.declared_type.startswith(("DECIMAL", "HUGEINT", "UHUGEINT", "UBIGINT"))


def _plain(column: Column) -> str:
    name = quoted(column.name)
    if column.kind in ("integer", "number", "boolean") and not is_long_number(column):
        return name
    return f"CAST({name}{'::TIMESTAMP' if column.kind == 'timestamp' else ''} AS VARCHAR)"
