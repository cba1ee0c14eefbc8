"""Cleaned copies of data files, shared by processes and renewed when a file changes."""

import hashlib
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ttgraph.errors import InputError, StoreError
from ttgraph.settings import SourceSettings
from ttgraph.sources.duck import stamp
from ttgraph.storage import locked, write_atomically, writing

VERSION = 2
"""Raised whenever files are read differently. A copy of another version is simply made again."""

_READING_SETTINGS = {"encoding", "date_order", "decimal", "text_columns", "null_values", "ranges"}


def cleaned(path: Path, settings: SourceSettings, cache: Path) -> dict[str, Path]:
    """The Parquet copy of each table in `path`, by sheet name."""
    how = settings.model_dump_json(include=_READING_SETTINGS) + (settings.time_zone or "")
    key = os.fsencode(path) + how.encode()
    folder = cache.absolute() / "files" / hashlib.sha256(key).hexdigest()[:20]
    if tables := _recorded(folder, path):
        return tables
    with held(folder):
        return _recorded(folder, path) or _renew(folder, path, settings)


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """Wait for our turn to write in `folder`, however long that takes."""
    with ExitStack() as stack:
        while True:
            try:
                stack.enter_context(locked(folder / "lock"))
                break
            except StoreError as error:
                # Another process may need minutes for a large file, and a dead one lets go.
                if not isinstance(error.__context__, TimeoutError):
                    raise
        yield


def _recorded(folder: Path, path: Path) -> dict[str, Path]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        record = json.loads((folder / "tables.json").read_bytes())
        if record["version"] == VERSION and tuple(record["file"]) == stamp(path):
            tables = {sheet: folder / name for sheet, name, _ in record["tables"]}
            if all(tables[sheet].stat().st_size == size for sheet, _, size in record["tables"]):
                return tables
    return {}


def _renew(folder: Path, path: Path, settings: SourceSettings) -> dict[str, Path]:
    from ttgraph.sources.files.loading import load

    before = stamp(path)
    path.open("rb").close()  # so that a file we may not read is not blamed on the cache
    with writing(folder):
        for old in [*folder.glob("*.parquet"), *folder.glob("*.csv")]:
            with suppress(OSError):
                old.unlink()
        tables = load(path, settings, lambda: folder / f"{secrets.token_hex(8)}.parquet")
        listed = [[sheet, copy.name, copy.stat().st_size] for sheet, copy in tables.items()]
    if stamp(path) != before:
        raise InputError(f"{path} changed while it was read.", "Run again once it is written.")
    record = {"version": VERSION, "file": before, "tables": listed}
    write_atomically(folder / "tables.json", json.dumps(record))
    return tables
