"""One database, with files beside it as more tables.

The files' rows always go to the database's engine, and never the other way. So a query is in one
dialect, and the database's tables are read where they are.
"""

from contextlib import ExitStack
from pathlib import Path

from ttgraph.places import engine_of
from ttgraph.sources.beside.base import WithFiles
from ttgraph.sources.files.source import FileSource


def open_beside(database: Path | str, files: FileSource) -> WithFiles:
    """The database at this path or URL, with the tables of `files`, which it closes."""
    with ExitStack() as on_failure:
        on_failure.enter_context(files)
        source = on_failure.enter_context(_open(database, files))
        source.label = f"{source.label} + {files.label}"
        _ = source.catalog  # names that clash are a mistake in what was given
        on_failure.pop_all()
    return source


def _open(database: Path | str, files: FileSource) -> WithFiles:
    if isinstance(database, str):
        from ttgraph.sources.beside.server import ServerWithFiles
        from ttgraph.sources.server import read_url

        return ServerWithFiles(files, *read_url(database))
    if engine_of(database) == "sqlite":
        from ttgraph.sources.beside.sqlite import SqliteWithFiles

        return SqliteWithFiles(files, database)
    from ttgraph.sources.beside.duck import DuckWithFiles

    return DuckWithFiles(files, database)
