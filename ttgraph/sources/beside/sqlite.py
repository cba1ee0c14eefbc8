"""Files beside a SQLite file: their rows are kept in the cache as a second SQLite file."""

import hashlib
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from ttgraph.sources.base import quoted
from ttgraph.sources.beside.base import WithFiles
from ttgraph.sources.catalog import Column
from ttgraph.sources.duck import stamp
from ttgraph.sources.files.cache import VERSION, held
from ttgraph.sources.files.source import FileTable
from ttgraph.sources.sqlite import SqliteSource
from ttgraph.storage import writing

_TYPES = {
    "integer": "INTEGER",
    "number": "REAL",
    "date": "DATE",
    "timestamp": "TIMESTAMP",
    "boolean": "BOOLEAN",
}


class SqliteWithFiles(WithFiles, SqliteSource):
    def _type_of(self, column: Column) -> str:
        return _TYPES.get(column.kind, "TEXT")

    def _prepare(self, connection: sqlite3.Connection) -> None:
        connection.execute("ATTACH ? AS ttgraph_files", [f"{self._copy().as_uri()}?immutable=1"])

    def _copy(self) -> Path:
        tables = self._beside.tables
        state = [(table.name, table.other_name, stamp(table.parquet)) for table in tables]
        about = self._beside.paths, self.settings.model_dump_json()
        folder = self._beside.cache / "files" / _digest(about)
        copy = folder / f"{_digest((VERSION, state, self.settings.time_zone))}.sqlite"
        if not copy.exists():
            with held(folder), writing(folder):
                if not copy.exists():
                    for old in folder.glob("*.sqlite*"):
                        with suppress(OSError):
                            old.unlink()
                    draft = copy.with_suffix(".sqlite-part")
                    self._write(tables, draft)
                    draft.replace(copy)
        return copy

    def _write(self, tables: list[FileTable], path: Path) -> None:
        with closing(sqlite3.connect(path)) as connection:
            for table in tables:
                name, columns = quoted(table.name), self._columns_of(table)
                declared = ", ".join(f"{quoted(c.name)} {self._type_of(c)}" for c in columns)
                connection.execute(f"CREATE TABLE {name} ({declared})")
                marks = ", ".join("?" * len(columns))
                for block in self._rows_of(table, columns):
                    connection.executemany(f"INSERT INTO {name} VALUES ({marks})", block)
                connection.execute(
                    f"CREATE VIEW IF NOT EXISTS {quoted(table.other_name)} AS SELECT * FROM {name}"
                )
            # Knowing which table is small, SQLite indexes that one for a join.
            connection.execute("ANALYZE")
            connection.commit()


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:20]
