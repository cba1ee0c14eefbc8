"""Files beside a DuckDB file: the same engine reads both."""

from pathlib import Path

from ttgraph.sources.beside.base import WithFiles
from ttgraph.sources.duck import Connection, DuckSource
from ttgraph.sources.files.source import create_views


class DuckWithFiles(WithFiles, DuckSource):
    def _files(self) -> list[Path]:
        return [*super()._files(), *(table.parquet for table in self._beside.tables)]

    def _attach(self, engine: Connection, files: list[Path]) -> str:
        return f"{super()._attach(engine, files)},{create_views(engine, self._beside.tables)}"
