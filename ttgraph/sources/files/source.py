"""Data files, and folders of them, as the tables of one database."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ttgraph.errors import InputError
from ttgraph.places import PARQUET, data_files_in
from ttgraph.settings import SourceSettings
from ttgraph.sources.base import literal, quoted
from ttgraph.sources.catalog import Catalog
from ttgraph.sources.duck import Connection, DuckSource, exact_path
from ttgraph.sources.files.cache import cleaned
from ttgraph.sources.files.names import unique
from ttgraph.sources.files.values import tidy, word

MAX_FILES = 1_000


class FileTable(NamedTuple):
    name: str
    other_name: str
    """Also accepted, and used instead when two tables would have one name."""
    parquet: Path
    file: Path

    @property
    def reader(self) -> str:
        """DuckDB's SQL for its rows."""
        return f"read_parquet({exact_path(self.parquet)}, hive_partitioning = false)"


class FileSource(DuckSource):
    """Each table is a view of a Parquet file: the user's own, or a cleaned copy."""

    def __init__(self, paths: Sequence[Path], settings: SourceSettings, cache: Path) -> None:
        self.paths = [path.absolute() for path in paths]
        self.cache = cache.absolute()
        self._file_tables: list[FileTable] = []
        super().__init__(paths[0], settings)
        self.label = " + ".join(map(str, paths))

    @property
    def tables(self) -> list[FileTable]:
        """Its tables as the files are now. It is the same list until a file changes."""
        with self._lock:
            self._current()
            return self._file_tables

    def _files(self) -> list[Path]:
        files: dict[Path, None] = {}
        for path in self.paths:
            found = data_files_in(path) if path.is_dir() else [path]
            if not found:
                raise InputError(
                    f"The folder {path} holds no CSV, Excel or Parquet file.",
                    "Name the folder that holds them, or the database file itself.",
                )
            files |= dict.fromkeys(found)
        if len(files) > MAX_FILES:
            raise InputError(f"{self.label} holds over {MAX_FILES:,} data files.", "Merge some.")
        return list(files)

    def _attach(self, engine: Connection, files: list[Path]) -> str:
        self._file_tables = _named_apart([t for file in files for t in self._tables_in(file)])
        return create_views(engine, self._file_tables)

    def _tables_in(self, file: Path) -> Iterator[FileTable]:
        stem = tidy(file.stem)
        whole_name = f"{stem}_{file.suffix[1:].lower()}"
        if file.suffix.lower() in PARQUET:
            yield FileTable(stem, whole_name, file, file)
            return
        sheets = cleaned(file, self.settings, self.cache)
        for place, (sheet, copy) in enumerate(sheets.items()):
            sheet = tidy(sheet)
            unnamed = not sheet or word("default_sheet").fullmatch(sheet)
            if len(sheets) > 1:
                names = (stem, sheet) if unnamed and not place else (sheet, f"{stem}_{sheet}")
            elif file in self.paths and not unnamed:
                names = sheet, stem
            else:
                names = stem, sheet or whole_name
            yield FileTable(*names, copy, file)

    def _read_catalog(self) -> Catalog:
        return Catalog(
            tuple(replace(table, is_view=False) for table in super()._read_catalog().tables),
            tuple((table.other_name, table.name) for table in self._file_tables),
        )


def _named_apart(tables: list[FileTable]) -> list[FileTable]:
    repeats = Counter(table.name.casefold() for table in tables)
    named: dict[str, FileTable] = {}
    for table in tables:
        name = table.name if repeats[table.name.casefold()] == 1 else table.other_name
        if name.casefold() == table.name.casefold() and repeats[name.casefold()] > 1:
            name = f"{name}_{table.file.suffix[1:].lower()}"
        earlier = named.get(name.casefold())
        if earlier and earlier.file.parent != table.file.parent:
            raise InputError(
                f"{earlier.file} and {table.file} would both be the table {table.name}.",
                "Rename one of them, or put their rows in one file.",
            )
        name = unique(name, set(named))
        named[name.casefold()] = table._replace(name=name)
    # Another name is of use only while it means one table.
    others = Counter(table.other_name.casefold() for table in tables) + Counter(list(named))
    return [
        table if others[table.other_name.casefold()] == 1 else table._replace(other_name=table.name)
        for table in named.values()
    ]


def create_views(engine: Connection, tables: Sequence[FileTable]) -> str:
    """Let `engine` read these tables and no other file, and say where it is to look for them."""
    engine.execute("ATTACH ':memory:' AS ttgraph_other_names")
    for table in tables:
        rows = f"AS FROM {table.reader}"
        engine.execute(f"CREATE VIEW memory.main.{quoted(table.name)} {rows}")
        engine.execute(f"CREATE VIEW ttgraph_other_names.main.{quoted(table.other_name)} {rows}")
    paths = [spell(table.parquet) for table in tables for spell in (literal, exact_path)]
    engine.execute(f"SET allowed_paths = [{', '.join(paths)}]")
    return "memory.main,ttgraph_other_names.main"
