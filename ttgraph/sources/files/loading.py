"""From a CSV file or a workbook to typed Parquet files."""

from collections.abc import Callable, Iterator
from pathlib import Path

import duckdb

from ttgraph.errors import InputError
from ttgraph.settings import SourceSettings
from ttgraph.sources.base import quoted
from ttgraph.sources.duck import complaint
from ttgraph.sources.files.cleaning import write_plain
from ttgraph.sources.files.delimited import TextFile
from ttgraph.sources.files.direct import copy_plain, copy_to, csv_reader, engine_writing
from ttgraph.sources.files.layout import Layout, NoTable, Sheet, find_layout

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def load(path: Path, settings: SourceSettings, target: Callable[[], Path]) -> dict[str, Path]:
    """Write each table in the file to a new `target()`. The keys are sheet names, or "" for CSV."""
    with path.open("rb") as file:
        start = file.read(4)
    if not start:
        raise InputError(f"The file {path} is empty.", "Export it again.")
    if start in WORKBOOK_STARTS:
        return dict(_load_workbook(path, settings, target))
    text, copy = TextFile.open(path, settings), target()
    layout = find_layout(text.sheet)
    if not copy_plain(text, layout, settings, copy):
        _copy_cleaned(text.sheet, layout, settings, copy)
    return {"": copy}


def _load_workbook(
    path: Path, settings: SourceSettings, target: Callable[[], Path]
) -> Iterator[tuple[str, Path]]:
    from ttgraph.sources.files.workbook import sheets

    found = False
    for sheet in sheets(path):
        try:
            layout = find_layout(sheet)
        except NoTable:
            continue
        found, copy = True, target()
        _copy_cleaned(sheet, layout, settings, copy)
        yield sheet.name, copy
    if not found:
        raise InputError(
            f"No sheet of {path} has a row of column names.", "Put one above the data."
        )


def _copy_cleaned(sheet: Sheet, layout: Layout, settings: SourceSettings, target: Path) -> None:
    plain = target.with_suffix(".csv")
    try:
        types = write_plain(sheet, layout, settings, plain)
        names = ", ".join(f"c{i} AS {quoted(name)}" for i, name in enumerate(layout.names))
        with engine_writing(target) as engine:
            copy_to(engine, f"SELECT {names} FROM {csv_reader(plain, types, header=False)}", target)
    except duckdb.Error as error:
        raise InputError(f"Cannot read {sheet.place}: {complaint(error)}.") from None
    finally:
        plain.unlink(missing_ok=True)
