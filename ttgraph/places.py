"""What a name in `data` stands for: a server, a database file, a data file or a folder."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, TypeAlias
from urllib.parse import unquote

Places: TypeAlias = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

PARQUET = (".parquet", ".pq")
_ROWS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", *PARQUET)
_DATABASES = (".sqlite", ".sqlite3", ".db", ".db3", ".s3db", ".duckdb", ".ddb")
_FILE_URL = re.compile(r"(?:sqlite|duckdb)(?:\+\w+)?://(?:/(?:file:)?([^?]*).*)?", re.IGNORECASE)


def names_in(data: Places | None) -> list[str]:
    """Each name in `data`, once."""
    names = [data] if isinstance(data, str | os.PathLike) else data or []
    return list(dict.fromkeys(os.fspath(name).strip() for name in names))


def path_of(name: str) -> Path | None:
    """The file or folder that `name` stands for, or None for a server or for no name."""
    if url := _FILE_URL.fullmatch(name):
        name = url[1] or ""
        name = name if Path(name).exists() else unquote(name)
    elif "://" in name:
        return None
    return Path(name).expanduser() if name else None


def engine_of(file: Path) -> Literal["sqlite", "duckdb"] | None:
    """The kind of database that `file` is, by its first bytes."""
    with file.open("rb") as opened:
        head = opened.read(16)
    return "sqlite" if head == b"SQLite format 3\0" else "duckdb" if head[8:12] == b"DUCK" else None


def is_data_file(path: Path) -> bool:
    """Whether `path`, named by itself, is a file of rows. In a folder, .txt files are not."""
    return path.is_file() and path.suffix.lower() in (*_ROWS, ".txt", ".tab")


def data_files_in(folder: Path) -> list[Path]:
    return _files_in(folder, _ROWS)


def databases_in(folder: Path) -> list[Path]:
    return [file for file in _files_in(folder, _DATABASES) if engine_of(file)]


def _files_in(folder: Path, suffixes: Sequence[str]) -> list[Path]:
    return sorted(p for p in folder.iterdir() if _is_listed(p, suffixes) and p.is_file())


def _is_listed(path: Path, suffixes: Sequence[str]) -> bool:
    return path.suffix.lower() in suffixes and path.name[0] not in ".~"


def would_change(data: Places | None, out: Path) -> bool:
    """Whether writing `out` would replace some of `data`, or add a table to it."""
    for path in filter(None, map(path_of, names_in(data))):
        if not path.is_dir():
            if _is_same(out, path):
                return True
            continue
        there = any(_is_same(place.parent, path) for place in (out.absolute(), out.resolve()))
        if there and _is_listed(out, (*_ROWS, *_DATABASES)):
            return True
        if out.exists() and any(_is_same(out, f) for f in _files_in(path, (*_ROWS, *_DATABASES))):
            return True
    return False


def _is_same(a: Path, b: Path) -> bool:
    return a.samefile(b) if a.exists() and b.exists() else a.resolve() == b.resolve()
