"""Opens URLs, files and folders as one source of the right kind."""

import re
from pathlib import Path

from ttgraph.errors import InputError
from ttgraph.logs import redact
from ttgraph.places import (
    Places,
    data_files_in,
    databases_in,
    engine_of,
    is_data_file,
    names_in,
    path_of,
)
from ttgraph.settings import SourceSettings
from ttgraph.sources.base import Source

_PASSWORD = re.compile(r"(\w:)(?![/\\]).*@")
_KINDS = "Give a SQLite, DuckDB, CSV, Excel or Parquet file, a folder of them, or a database URL."


def open_source(data: Places, settings: SourceSettings, cache: Path) -> Source:
    """Open a URL, file or folder, or a list with at most one database among them.

    Cleaned copies of data files are kept under `cache`.
    """
    databases: dict[object, Path | str] = {}
    files: dict[Path, Path] = {}
    try:
        for name in names_in(data) or [""]:
            if path := path_of(name):
                found, has_rows = _look_at(path, name, cache)
                databases |= {database.resolve(): database for database in found}
                files |= {path.resolve(): path} if has_rows else {}
            elif "://" in name and not name.lower().startswith(("sqlite", "duckdb")):
                databases[name] = name
            else:
                raise InputError("No data was named.", _KINDS)
        if len(databases) > 1:
            first, second, *_ = (_shown(str(each)) for each in databases.values())
            raise InputError(
                f"The data hold two databases, {first} and {second}, and a query can read one.",
                "Name one database and the files beside it. Put the other under `sources`.",
            )
        return _open(next(iter(databases.values()), None), [*files.values()], settings, cache)
    except OSError as error:
        raise InputError(
            f"Cannot read {_shown(str(error.filename or 'the data'))}: {error.strerror}.",
            "Check the path and its rights.",
        ) from None


def _shown(name: str) -> str:
    return _PASSWORD.sub(r"\1***@", redact(name))


def _look_at(path: Path, name: str, cache: Path) -> tuple[list[Path], bool]:
    """The databases at `path`, and whether it is to be read as data files too."""
    try:
        size = path.stat().st_size
    except FileNotFoundError:
        # A mistyped URL ends up here too, and so does one that was passed as a Path.
        shown = _shown(str(path) if "://" in name else name)
        raise InputError(f"The data {shown} does not exist.", "Check the path.") from None
    if path.is_dir():
        # The databases in `home` are our own.
        databases = [] if path.resolve() == cache.resolve().parent else databases_in(path)
        return databases, not databases or bool(data_files_in(path))
    if path.is_file() and not size:
        raise InputError(f"The file {path} is empty.", _KINDS)
    if path.is_file() and engine_of(path):
        return [path], False
    if not is_data_file(path):
        raise InputError(f"{path} is not a database or a data file.", _KINDS)
    return [], True


def _open(
    database: Path | str | None, paths: list[Path], settings: SourceSettings, cache: Path
) -> Source:
    """Each engine is imported only when it is needed, since DuckDB and SQLAlchemy load slowly."""
    if database and not paths:
        return _open_database(database, settings)
    from ttgraph.sources.files.source import FileSource

    files = FileSource(paths, settings, cache)
    if database is None:
        return files
    from ttgraph.sources.beside import open_beside

    return open_beside(database, files)


def _open_database(database: Path | str, settings: SourceSettings) -> Source:
    if isinstance(database, str):
        from ttgraph.sources.server import open_server

        return open_server(database, settings)
    if engine_of(database) == "sqlite":
        from ttgraph.sources.sqlite import SqliteSource

        return SqliteSource(database, settings)
    from ttgraph.sources.duck import DuckSource

    return DuckSource(database, settings)
