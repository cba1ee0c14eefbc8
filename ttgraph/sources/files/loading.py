"""From a CSV file or a workbook to typed Parquet files, or to its text."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import duckdb

from ttgraph.errors import InputError
from ttgraph.settings import SourceSettings
from ttgraph.sources.base import quoted
from ttgraph.sources.duck import complaint
from ttgraph.sources.files.cleaning import Suspects, converted, survey, write_plain
from ttgraph.sources.files.delimited import TextFile
from ttgraph.sources.files.direct import copy_plain, copy_to, csv_reader, engine_writing
from ttgraph.sources.files.layout import Layout, NoTable, find_layout
from ttgraph.sources.files.rows import data_rows
from ttgraph.sources.files.totals import Totals
from ttgraph.sources.files.values import tidy

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def load(path: Path, settings: SourceSettings, target: Callable[[], Path]) -> dict[str, Path]:
    """Write each table in the file to a new `target()`. The keys are sheet names, or "" for CSV."""
    copies = {}
    for layout, text in _tables(path, settings):
        copy = copies[layout.sheet.name if layout.sheet.in_workbook else ""] = target()
        if not (text and copy_plain(text, layout, settings, copy)):
            _copy_cleaned(layout, settings, copy)
    return copies


def text_tables(path: Path, settings: SourceSettings, most: int) -> list[list[dict[str, str]]]:
    """Each table in the file, with every cell as it was typed. Reading stops after `most` rows."""
    tables = []
    for layout, _ in _tables(path, settings, as_shown=True):
        left_out = _totals_in(layout, settings) if layout.is_short else ()
        rows = (cells for number, cells in data_rows(layout) if number not in left_out)
        tables.append(
            [dict(zip(layout.names, map(tidy, cells), strict=True)) for cells in islice(rows, most)]
        )
    return tables


def _totals_in(layout: Layout, settings: SourceSettings) -> list[int]:
    # Columns that cannot be read as numbers have no totals, and are still good as text.
    with suppress(InputError):
        columns, suspects = survey(layout, data_rows(layout), settings)
        totals = Totals(layout.sheet.place, [column.sql_type for column in columns])
        labelled: Suspects = {n: label for n, label in suspects.items() if label is not None}
        for _ in converted(layout, columns, labelled, totals):
            pass
        return totals.found()
    return []


def _tables(
    path: Path, settings: SourceSettings, *, as_shown: bool = False
) -> Iterator[tuple[Layout, TextFile | None]]:
    with path.open("rb") as file:
        start = file.read(4)
    if not start:
        raise InputError(f"The file {path} is empty.", "Export it again.")
    if start not in WORKBOOK_STARTS:
        text = TextFile.open(path, settings)
        if text.is_markup:
            from ttgraph.sources.files.web_page import page_sheet

            yield find_layout(page_sheet(path, text.encoding), settings), None
        else:
            yield find_layout(text.sheet, settings), text
        return
    from ttgraph.sources.files.workbook import sheets

    found, fix = False, ""
    for sheet in sheets(path, as_shown=as_shown):
        try:
            layout = find_layout(sheet, settings)
        except NoTable as error:
            fix = fix or error.fix
            continue
        found = True
        yield layout, None
    if not found:
        raise InputError(f"No sheet of {path} has a row of column names.", fix)


def _copy_cleaned(layout: Layout, settings: SourceSettings, target: Path) -> None:
    plain = target.with_suffix(".csv")
    try:
        types, totals = write_plain(layout, settings, plain)
        names = ", ".join(f"c{i} AS {quoted(name)}" for i, name in enumerate(layout.names))
        rows = csv_reader(plain, types if totals is None else [*types, "BIGINT"], header=False)
        if totals:
            # A bit for each row, since a join would lose the rows' order and a list is slow.
            bits = bytearray(b"0" * (totals[-1] + 2))
            for number in totals:
                bits[number] = ord("1")
            at = f"least(r.c{len(types)}, {totals[-1] + 1})::INTEGER"
            rows += f" AS r WHERE get_bit('{bits.decode()}'::BIT, {at}) = 0"
        with engine_writing(target) as engine:
            copy_to(engine, f"SELECT {names} FROM {rows}", target)
    except duckdb.Error as error:
        raise InputError(f"Cannot read {layout.sheet.place}: {complaint(error)}.") from None
    finally:
        plain.unlink(missing_ok=True)
