"""A data file, or a folder of them, as the tables of one database."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ttgraph.errors import InputError
from ttgraph.settings import SourceSettings
from ttgraph.sources.base import literal, quoted
from ttgraph.sources.catalog import Catalog
from ttgraph.sources.duck import Connection, DuckSource, exact_path
from ttgraph.sources.files.cache import cleaned
from ttgraph.sources.files.layout import unique
from ttgraph.sources.files.values import tidy, word

MAX_FILES = 1_000
_PARQUET = (".parquet", ".pq")
_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", *_PARQUET)


class _Named(NamedTuple):
    name: str
    other_name: str
    """Also accepted in SQL, and used instead when two tables would have one name."""
    parquet: Path


def is_data_file(path: Path) -> bool:
    """Whether `path`, named by itself, is a file of rows. In a folder, .txt files are not."""
    return path.is_file() and path.suffix.lower() in (*_SUFFIXES, ".txt", ".tab")


class FileSource(DuckSource):
    """Each table is a view of a Parquet file: the user's own, or a cleaned copy."""

    def __init__(self, path: Path, settings: SourceSettings, cache: Path) -> None:
        self._cache = cache.absolute()
        super().__init__(path, settings)

    def _files(self) -> list[Path]:
        if not self._path.is_dir():
            return [self._path]
        files = sorted(
            path
            for path in self._path.iterdir()
            if path.suffix.lower() in _SUFFIXES and path.name[0] not in ".~" and path.is_file()
        )
        if not files:
            raise InputError(
                f"The folder {self.label} holds no CSV, Excel or Parquet file.",
                "Name the folder that holds them, or the database file itself.",
            )
        if len(files) > MAX_FILES:
            raise InputError(f"{self.label} holds over {MAX_FILES:,} data files.", "Merge some.")
        return files

    def _attach(self, engine: Connection, files: list[Path]) -> str:
        tables = [table for file in files for table in self._tables_in(file)]
        repeats = Counter(table.name.casefold() for table in tables)
        taken: set[str] = set()
        engine.execute("ATTACH ':memory:' AS other_names")
        for name, other_name, parquet in tables:
            name = unique(name if repeats[name.casefold()] == 1 else other_name, taken)
            view = f"AS FROM read_parquet({exact_path(parquet)}, hive_partitioning = false)"
            engine.execute(f"CREATE VIEW {quoted(name)} {view}")
            engine.execute(f"CREATE VIEW IF NOT EXISTS other_names.{quoted(other_name)} {view}")
        paths = [spell(table.parquet) for table in tables for spell in (literal, exact_path)]
        engine.execute(f"SET allowed_paths = [{', '.join(paths)}]")
        return "memory.main,other_names.main"

    def _tables_in(self, file: Path) -> Iterator[_Named]:
        stem = tidy(file.stem)
        whole_name = f"{stem}_{file.suffix[1:].lower()}"
        if file.suffix.lower() in _PARQUET:
            yield _Named(stem, whole_name, file)
            return
        sheets = cleaned(file, self.settings, self._cache)
        for sheet, copy in sheets.items():
            sheet = tidy(sheet)
            if len(sheets) > 1:
                first = word("default_sheet").fullmatch(sheet) and sheet == next(iter(sheets))
                yield _Named(stem if first else sheet, sheet if first else f"{stem}_{sheet}", copy)
            elif sheet and file == self._path and not word("default_sheet").fullmatch(sheet):
                yield _Named(sheet, stem, copy)
            else:
                yield _Named(stem, sheet or whole_name, copy)

    def _read_catalog(self) -> Catalog:
        tables = super()._read_catalog().tables
        return Catalog(tuple(replace(table, is_view=False) for table in tables))
