"""Opens a URL, a file or a folder as the right kind of source."""

import re
from pathlib import Path
from urllib.parse import unquote

from ttgraph.errors import InputError
from ttgraph.logs import redact
from ttgraph.settings import SourceSettings
from ttgraph.sources.base import Source

_FILE_URL = re.compile(r"(?:sqlite|duckdb)(?:\+\w+)?://(?:/(?:file:)?([^?]*).*)?", re.IGNORECASE)
_PASSWORD = re.compile(r"(\w:)(?![/\\]).*@")
_KINDS = "Give a SQLite, DuckDB, CSV, Excel or Parquet file, a folder of them, or a database URL."


def open_source(data: str, settings: SourceSettings, cache: Path) -> Source:
    """Open a URL, file or folder. Cleaned copies of data files are kept under `cache`."""
    data = str(data).strip()
    if url := _FILE_URL.fullmatch(data):
        data = url[1] or ""
        data = data if Path(data).exists() else unquote(data)
    elif "://" in data:
        from ttgraph.sources.server import open_server

        return open_server(data, settings)
    if not data:
        raise InputError("No data was named.", _KINDS)
    try:
        return _open_path(Path(data).expanduser(), settings, cache)
    except FileNotFoundError:
        # A mistyped URL ends up here too, and so does one that was passed as a Path.
        shown = _PASSWORD.sub(r"\1***@", redact(data))
        raise InputError(f"The data {shown} does not exist.", "Check the path.") from None
    except OSError as error:
        raise InputError(
            f"Cannot read {redact(str(error.filename or data))}: {error.strerror}.",
            "Check the path and its rights.",
        ) from None


def _open_path(path: Path, settings: SourceSettings, cache: Path) -> Source:
    path.stat()
    if path.is_file():
        with path.open("rb") as file:
            head = file.read(16)
        if not head:
            raise InputError(f"The file {path} is empty.", _KINDS)
        if head == b"SQLite format 3\0":
            from ttgraph.sources.sqlite import SqliteSource

            return SqliteSource(path, settings)
        if head[8:12] == b"DUCK":
            from ttgraph.sources.duck import DuckSource

            return DuckSource(path, settings)
    from ttgraph.sources.files.source import FileSource, is_data_file

    if not path.is_dir() and not is_data_file(path):
        raise InputError(f"{path} is not a database or a data file.", _KINDS)
    return FileSource(path, settings, cache)
